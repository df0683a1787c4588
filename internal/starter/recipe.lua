-- Opens an application, lists its controls, and saves a picture of it.
-- Choose another with: cuscript run recipe.lua --arg app=mousepad
local window = apps.launch(args.app or "galculator")
print(observe{screenshot = false}.outline)

-- `cuscript inspect` prints the target under the pointer. Then add steps such as:
--   click{role = "button", name = "7"}
--   fill{name = "City", with = "Oslo"}
--   expect{role = "text"}:to_have_text("7")

expect(window):to_be_visible()
print(screenshot{window = window}.path)
