-- Fills in a form in Chromium, once for each row of a CSV file.
--   python3 -m http.server --bind 127.0.0.1 --directory recipes/site &
--   cuscript run recipes/web_form.lua --headless --policy recipes/web_form.yaml
-- Chromium refuses to run as root unless you add --arg sandbox=off.
local flags = {"--no-first-run", "--disable-background-networking", "--disable-component-update"}
if args.sandbox == "off" then
  table.insert(flags, "--no-sandbox")
end
table.insert(flags, "--app=" .. (args.url or "http://127.0.0.1:8000/"))
apps.launch{"chromium", args = flags}

for _, person in ipairs(csv.read(args.people or "people.csv")) do
  step("sign up " .. person.name, function()
    fill{name = "Name", with = person.name, timeout = 20}
    fill{name = "City", with = person.city}
    fill{name = "Plan", with = person.plan}
    if person.newsletter == "yes" then
      click{role = "check_box", name = "Newsletter"}
    end
    click{role = "button", name = "Send"}
    expect{role = "heading"}:to_have_text("Thank you")
    click{role = "link", name = "Add another"}
  end)
end
