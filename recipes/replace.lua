-- Opens a file in FeatherPad (Qt), replaces a word, and saves a copy.
--   cuscript run recipes/replace.lua --headless
apps.launch{"featherpad", new = true}
local page = {role = "text", nth = 1}

menu{"File", "Open"}
dialog.open("people.csv")
expect(page):to_have_text{contains = "Oslo"}

click{role = "button", name = "Replace"}
fill{name = "Find", with = "Oslo"}
fill{name = "Replace with", with = "Tromsø"}
click{role = "button", name_contains = "Replace all"}
expect(page):to_have_text{contains = "Tromsø"}

menu{"File", "Save As"}
local path = dialog.save{"cuscript-out/moved.csv", overwrite = true}
wait_for{window = "moved.csv"}
assert(apps.close().closed, "the editor still has unsaved text")
print(path)
