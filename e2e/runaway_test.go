//go:build linux

package e2e

import (
	"testing"
)

const tightLimits = "limits: {run_time: 0.7, memory_mb: 64, steps: 1000, output_mb: 1, write_mb: 5}"

var runaways = []string{
	`string.find(string.rep("a", 200), string.rep("a*", 8) .. "b")`,
	`string.rep("x", 2^33)`,
	`local t = {} t[60000000] = 1 while true do end`,
	`while true do end`,
	`repeat pcall(function() while true do end end) until false`,
	`local function again() return again() end again()`,
	`::top:: goto top`,
	`while true do xpcall(error, function() while true do end end) end`,
	`coroutine.wrap(function() while true do end end)()`,
	`local t = {} while true do t[#t + 1] = coroutine.create(print) end`,
	`local s = "x" while true do s = s .. s end`,
	`local t = {} while true do t = {t, t} end`,
	`local t = {} for i = 1, 1e9 do t[tostring(i)] = i end`,
	`("x"):rep(2^31):len()`,
	`pcall(string.rep, "x", 2^40)`,
	`string.gsub(("x"):rep(1e6), ".", ("y"):rep(1e4))`,
	`for _ in string.gmatch(("a"):rep(300), ("a-"):rep(9) .. "b") do end`,
	`local t = {} for i = 1, 1e4 do t[i] = ("x"):rep(10) end table.concat(t, ("y"):rep(1e6))`,
	`table.sort({3, 2, 1}, function() while true do end end)`,
	`print(setmetatable({}, {__tostring = function() while true do end end}))`,
	`local t = {} for _ = 1, 60 do t = {t, t} end json.encode(t)`,
	`local t = {} for _ = 1, 60 do t = {t, t} end click(t)`,
	`local t = {} for _ = 1, 60 do t = {t, t} end error(t)`,
	`json.decode("[" .. ("[],"):rep(1e7) .. "[]]")`,
	`loadstring(("x = 1 "):rep(5e6))`,
	`load(function() return "x = 1 " end)`,
	`while true do print(("x"):rep(1e4)) end`,
	`while true do pcall(print, "x") end`,
	`while true do pcall(sleep, 0) end`,
	`while true do pcall(require, "nothing") end`,
	`while true do step(("x"):rep(1e4), function() end) end`,
	`while true do fs.write{"cuscript-out/big", ("x"):rep(1e6), append = true} end`,
	`sleep(59)`,
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	for _, source := range runaways {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			withoutDesktop(t).under(tightLimits, source).exits(3, "limits.", "hint: ")
		})
	}
}

func TestOneMessageHasALimit(t *testing.T) {
	withoutDesktop(t).under("limits: {memory_mb: 2000}", `pcall(fs.read, ("x"):rep(9e7))`).exits(3, "in one call")
}

func TestDeepNestingIsAnError(t *testing.T) {
	for _, source := range []string{
		`local function deeper() return 1 + deeper() end deeper()`,
		`json.decode(("["):rep(1e6))`,
		`local t = {} t[1] = t json.encode(t)`,
		`print(setmetatable({}, {__index = function(t, k) return t[k] + 1 end}).x)`,
	} {
		withoutDesktop(t).lua(source).exits(1, "recipe.lua:1: ")
	}
}

func TestScriptsReachNothingButPrimitives(t *testing.T) {
	u := withoutDesktop(t)
	for _, name := range []string{"os.getenv", "io.open", "debug.getinfo", "package.loadlib", "dofile", "loadfile"} {
		u.lua(name+`("x")`).exits(2, "recipe.lua:1: ", "is not available")
	}
	u.lua(`
		for _, name in ipairs{"os", "io", "debug", "package", "channel"} do
			assert(not pcall(require, name), name)
			assert(getfenv(0)[name] == nil and loadstring("return " .. name)() == nil, name)
		end`).exits(0)
}
