//go:build linux

package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func TestWindows(t *testing.T) {
	u := atDesktop(t)
	first, second := u.openPad("First", 100, 100), u.openPad("Second", 700, 100)
	geometry := func() string { return u.Output("xdotool", "search", "--name", "^First$", "getwindowgeometry") }
	u.lua(`
		assert(windows.active().title == "Second")
		assert(#windows.list() == 2)
		local w = windows.focus("first")
		assert(windows.list()[1].id == w.id and w.active)
		assert(windows.move{w, x = 40, y = 50}.box.y == 50)
		local box = windows.resize{"First", w = 600, h = 500}.box
		assert(box.x == 40 and box.w == 600 and box.h == 500)
		local picture = screenshot{window = w}
		assert(picture.width == 600 and picture.height == 500)`).exits(0)
	if got := geometry(); !strings.Contains(got, "Geometry: 598x") {
		t.Errorf("after resizing: %s", got)
	}
	u.cuscript("windows", "maximize", "First").exits(0, `"state":"maximized"`)
	if got := geometry(); !strings.Contains(got, "Geometry: 1400x") {
		t.Errorf("after maximising: %s", got)
	}
	u.cuscript("windows", "restore", "First").exits(0, `"w":600`)
	u.cuscript("windows", "minimize", "First").exits(0, `"state":"minimized"`)
	u.cuscript("click", "Send", "--window", "First", "--timeout", "0").exits(1)
	u.lua(`windows.focus("First") click("Send")`).exits(0)
	same(t, first.received("clicked"), "clicked Send")

	u.cuscript("windows", "close", "Second").exits(0, `"closed":true`)
	second.Until("closed")
	u.cuscript("click", "Send", "--window", "Second", "--timeout", "0.1").exits(1, `no window has \"Second\" in its title`, "First")
}

func TestMonitorsAndEdges(t *testing.T) {
	u := atDesktop(t)
	u.Output("xrandr", "--setmonitor", "left", "700/200x1000/280+0+0", "screen")
	u.Output("xrandr", "--setmonitor", "right", "700/200x600/170+700+0", "none")
	pad := u.openPad("Pad", 800, 50)
	u.lua(`
		assert(#monitors() == 2)
		assert(screenshot{monitor = 2}.height == 600)
		click("Send")
		windows.move{"Pad", x = -60, y = 50}
		click("Send") -- what is left of it
		windows.move{"Pad", x = -250, y = 50}`).exits(0)
	same(t, pad.received("clicked"), "clicked Send", "clicked Send")
	u.lua(`click{name = "Send", timeout = 0.1}`).exits(1, "off the screen", "windows.move")
	u.lua(`click{x = 1000, y = 800}`).exits(2, "off the screen", "{700, 0, 700, 600}")
	same(t, pad.received("down"))
}

func TestWithoutAWindowManager(t *testing.T) {
	u := atDesktopWith(t, headless.Options{NoWindowManager: true, Depth: 16, ServerArgs: []string{"-extension", "MIT-SHM"}})
	pad := u.openPad("Pad", 100, 100)
	u.lua(`fill("City", "Oslo") click{text = "Send"} menu{"File", "Export"}`).exits(0)
	lines := pad.received("city", "clicked", "chose")
	same(t, lines[max(0, len(lines)-3):], "city Oslo", "clicked Send", "chose Export")
}

func TestFrozenApplication(t *testing.T) {
	u := atDesktop(t)
	live, frozen := u.openPad("Live", 700, 100), u.openPad("Frozen", 100, 100)
	if err := frozen.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	u.lua(`click{name = "Send", timeout = 0.2}`).exits(1, "not responding")
	u.lua(`wait_gone{name = "Send", timeout = 0.2}`).exits(1, "not responding")
	u.lua(`click{name = "Send", window = "Live"}`).exits(0)
	same(t, live.received("clicked"), "clicked Send")
	u.nothingIsHeld()
	if err := frozen.Process.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	same(t, frozen.received("down", "clicked"))
}

func TestLaunching(t *testing.T) {
	u := atDesktop(t)
	u.env = append(u.env, "NO_AT_BRIDGE=1") // as some distributions set it
	u.lua(`
		local first = apps.launch("galculator")
		assert(uia.find("AC"))
		assert(apps.launch("Galculator").id == first.id)
		local second = apps.launch{"galculator", new = true}
		assert(second.pid ~= first.pid)
		assert(apps.list{running = true}[1].program == "galculator")
		assert(apps.close().closed)
		assert(#windows.list() == 1)`).exits(0)

	if err := os.Chmod(u.write("crash", "#!/bin/sh\necho 'no licence file' >&2\nexit 7\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	u.lua(`apps.launch{"./crash", timeout = 600}`, "--allow-launch", "./crash").exits(1, "exit status 7", "no licence file")
	u.lua(`apps.launch("galculater")`).exits(4, `closest is "galculator"`)
}

func TestInspectWritesTargetsThatWork(t *testing.T) {
	u := atDesktop(t)
	pad := u.openPad("Pad", 100, 100)
	u.cuscript("move", "Twin", "--nth", "2").exits(0)
	target := u.cuscript("inspect").exits(0).stdout.String()
	u.lua(`assert(uia.find` + target + `.ref == uia.find{name = "Twin", nth = 2}.ref)`).exits(0)

	targets := strings.Split(strings.TrimSpace(u.cuscript("inspect", "--window", "Pad").exits(0).stdout.String()), "\n")
	u.lua(`
		local seen, count = {}, 0
		for _, target in ipairs{` + strings.Join(targets, ",\n") + `} do
			local ref = assert(uia.find(target)).ref
			assert(not seen[ref])
			seen[ref], count = true, count + 1
		end
		assert(count >= 13, count)`).exits(0)
	same(t, pad.received("down"))
}

func TestInitAndREPL(t *testing.T) {
	u := atDesktop(t)
	u.cuscript("init").exits(0)
	u.cuscript("run", "recipe.lua", "--policy", "policy.yaml").exits(0, `button "AC"`, ".png")

	repl := u.command(u.binary, "repl")
	repl.Stdin = strings.NewReader("key = '7'\nclick(key)\nuia.find{role = 'text'}.value .. '!'\nclik(key)\n")
	u.begin(repl).exits(2, `closest is "click"`, "7!")
}
