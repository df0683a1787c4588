-- Drives X File Write, which has no accessibility tree, by the words on the screen.
--   cuscript run recipes/no_tree.lua --headless
local path = fs.write("cuscript-out/list.txt", "apples\n")
apps.launch{"xfwrite", args = {path}}
wait_for{text = "apples"}

press("mod+end")
type_text("pears\n")
expect{text = "pears"}:to_be_visible()

click{text = "File"}
click{text = "Save"}
assert(apps.close().closed, "the editor still has unsaved text")
print(path)
