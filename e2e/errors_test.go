//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestBadRecipesExplainThemselves(t *testing.T) {
	for _, test := range []struct {
		source string
		code   int
		want   string
	}{
		{"local a = 1\nlocal b = = 2", 2, "recipe.lua:2: "},
		{"click(“OK”)", 2, "curly quote"},
		{"if true then\n  print(1)", 2, "`end` is missing"},
		{"\n\nerror('my own')", 1, "recipe.lua:3: my own"},
		{"local t\nprint(t.x)", 1, "recipe.lua:2: "},
		{`clik{name = "OK"}`, 2, `closest is "click"`},
		{`uia.fnid("OK")`, 2, `closest is "uia.find"`},
		{`expect("OK"):to_be_visibl()`, 2, `closest is "expect.to_be_visible"`},
		{`expect("OK").to_be_visible()`, 2, "colon"},
		{`click{name = "OK", timout = 1}`, 2, `no option "timout"; closest is "timeout"`},
		{`click{role = "buton"}`, 2, `closest is "button"`},
		{`click{name = "OK", text = "OK"}`, 2, "found in one way"},
		{`click{x = 1}`, 2, "both x and y"},
		{`sleep("long")`, 2, "seconds"},
		{`click("OK")`, 4, "DISPLAY"},
		{`ocr("shot.png")`, 2, "closest is shots.png"},
		{`ocr("recipe.lua")`, 2, "recipe.lua: "},
		{`ocr{"shots.png", language = "kat"}`, 4, "tesseract-ocr-kat"},
		{`require("nothing")`, 2, "there is no file"},
		{strings.Repeat("-- padding\n", 1<<20), 2, "8 MB"},
	} {
		u := withoutDesktop(t)
		picture, _ := os.ReadFile(inRepo("vision/testdata/labels.png"))
		u.write("shots.png", string(picture))
		u.lua(test.source).exits(test.code, test.want)
	}
}

func TestBadCommandsExplainThemselves(t *testing.T) {
	u := withoutDesktop(t)
	u.cuscript("clik").exits(2, `closest is "click"`)
	u.cuscript("uia", "fnid").exits(2, `closest is "find"`)
	u.cuscript("click", "--nam", "OK").exits(2, `"code":"bad_input"`, `closest is \"--name\"`)
	u.cuscript("run", "nothing.lua").exits(2, "there is no file nothing.lua")
	u.cuscript("screenshot").exits(4, `{"ok":false,"op":"screenshot","error":{"code":"missing"`, "--headless")

	u.under("base: guarded\nlimts: {clicks: 1}", `print("ran")`).exits(2, "policy.yaml:2", `closest is "limits"`).lacks("ran")
	u.lua(`print("ran")`, "--policy", "gaurded").exits(2, "guarded").lacks("ran\n")
	u.lua(`print("ran")`, "--policy", "").exits(2).lacks("ran")

	u.env = append(u.env, "WAYLAND_DISPLAY=wayland-0", "XDG_SESSION_TYPE=wayland")
	u.cuscript("screenshot").exits(4, "Wayland", "--headless")
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	u := withoutDesktop(t)
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	u.write("lib/greet.lua", windows("return function(name)\n  return [[Hello,\n]] .. name\nend\n"))
	u.write("people.csv", windows("Staff list;\n\nName;City\nAda;\"Oslo; Norway\"\n;\n"))
	u.under(windows("base: guarded\nlimits:\n  sleep: 1\n"), windows(`
local rows = csv.read("people.csv")
print(#rows, require("lib.greet")(rows[1].name), rows[1].city)
sleep(2)`)).exits(3, "1\tHello,\nAda\tOslo; Norway\n", "recipe.lua:4: sleep", "limits.sleep: 1")
}

func TestDoctor(t *testing.T) {
	atDesktop(t).cuscript("doctor").exits(0)
	u := withoutDesktop(t)
	u.binary, u.env = inRepo("bin/cuscript-plain"), []string{"PATH=" + u.dir}
	u.cuscript("doctor").exits(4, "apt-get install xvfb", "apt-get install tesseract-ocr", "DISPLAY")
}
