-- Works out 7 * 6 + 58 in a calculator, finding its keys in three ways.
--   cuscript run recipes/three_ways.lua --headless
local calculator = apps.launch("galculator")
click{role = "button", name = "AC"}

-- A recipe usually keeps its pictures beside it. This one takes its own, so
-- that it passes with any theme and font.
local times = screenshot{output = "cuscript-out/times.png", region = wait_for{name = "*"}.box}

click{role = "button", name = "7"} -- by the accessibility tree
click{image = times}               -- by picture
click{text = "6"}                  -- by OCR
type_text("+58\n")

expect{role = "text"}:to_have_text("100")
wait_for{text = "100"} -- the tree changes before the picture does
print(screenshot{output = "cuscript-out/three_ways.png", window = calculator}.path)
