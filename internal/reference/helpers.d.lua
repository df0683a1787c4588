---@meta
-- cuscript's Lua API, for the Lua language server.

---The values given with --arg name=value.
---@type table<string, string>
args = {}

---Returns seconds on a clock that never goes back.
---@return number
function now() end

---Runs body under a title, which the progress lines and the trace show.
---@generic T
---@param title string
---@param body fun(): T?
---@return T
function step(title, body) end

json = {}

---@param value any
---@return string
function json.encode(value) end

---@param text string
---@return any
function json.decode(text) end

---@class Expectation
local Expectation = {}

---Returns the checks for a target.
---@param target Target|Found|Window|string
---@return Expectation
function expect(target) end
