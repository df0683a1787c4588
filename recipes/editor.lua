-- Writes a note in Mousepad (GTK 3), replaces a word, and saves it through the file dialog.
--   cuscript run recipes/editor.lua --headless --arg output=cuscript-out/note.txt
local output = args.output or "cuscript-out/note.txt"
apps.launch{"mousepad", new = true}
click{role = "text"}
type_text("Dear NAME,\nGrüße, привет and 你好!\n")

step("replace the placeholder", function()
  menu{"Search", "Find and Replace"}
  fill{name = "Search for", with = "NAME"}
  fill{name = "Replace with", with = "Ada"}
  click{role = "check_box", name = "Replace all in"}
  click{role = "button", name = "Replace All"}
  click{role = "button", name = "Close"}
  expect{role = "text"}:to_have_text{contains = "Dear Ada,"}
end)

menu{"File", "Save As"}
local path = dialog.save{output, overwrite = true}
wait_for{window = path:match("[^/]+$")}
assert(apps.close().closed, "the editor still has unsaved text")
print(path)
