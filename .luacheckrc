-- The primitives come from the generated definitions, so a new one needs no entry here.
std = "lua51"
not_globals = {"os", "io", "debug", "package", "dofile", "loadfile"}
read_globals = {}
for line in io.lines("docs/cuscript.d.lua") do
  local name = line:match("^function ([%l_]+)%(") or line:match("^([%l_]+) = {}")
  if name then
    table.insert(read_globals, name)
  end
end

exclude_files = {"**/node_modules"}
-- Definitions set globals and use none of their parameters.
files["**/*.d.lua"] = {ignore = {"11.", "12.", "21.", "241"}, max_line_length = false}
files[".luacheckrc"] = {std = "max+luacheckrc", not_globals = {}}
