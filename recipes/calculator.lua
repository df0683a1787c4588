-- Checks a few sums in GNOME Calculator (GTK 4), by pointer and by keyboard.
--   cuscript run recipes/calculator.lua --headless
local window = apps.launch("gnome-calculator")
local display = {role = "text", nth = 1}

step("multiply with the buttons", function()
  for _, key in ipairs{"1", "2", "×", "1", "2", "="} do
    click{role = "button", name = key}
  end
  expect(display):to_have_text("144")
end)

step("type a whole sum", function()
  fill{role = "text", nth = 1, with = "(2+3)^3"}
  press("enter")
  expect(display):to_have_text("125")
end)

print(screenshot{output = "cuscript-out/calculator.png", window = window}.path)
