//go:build linux

package e2e

import (
	"strings"
	"testing"
)

// city returns the text that the pad's field has changed to since it was last asked.
func (p pad) city() string {
	p.t.Helper()
	lines := append([]string{""}, p.received("city")...)
	return strings.TrimPrefix(lines[len(lines)-1], "city ")
}

func TestKeyboard(t *testing.T) {
	u := atDesktop(t)
	pad := u.openPad("Pad", 100, 100)
	const text = `ÀÉÑ àéñ Привет 日本語 😀 <>^~"'|\ azerty QWERTY 123`
	for _, layout := range []string{"fr", "de", "ru,us", "us"} {
		u.Output("setxkbmap", layout)
		u.cuscript("fill", "--name", "City", "--with", text+layout).exits(0)
		same(t, []string{pad.city()}, text+layout)
	}
	u.lua(`fill{name = "City", with = ""} type_text("a") type_text(42) press("b")`).exits(0)
	same(t, []string{pad.city()}, "a42b")

	u.lua(`for _, keys in ipairs{"ctrl+l", "Control_L+l", "mod+L", "Return", "enter", "F5", "shift+Left"} do press(keys) end`).exits(0)
	same(t, pad.received("key"), "key Control_L", "key ctrl+l", "key Control_L", "key ctrl+l", "key Control_L", "key ctrl+l",
		"key Return", "key Return", "key F5", "key Shift_L", "key shift+Left")
	u.lua(`hold{"F6", duration = 0.05} press{"F7", count = 2}`).exits(0)
	same(t, pad.received("key", "keyup"), "key F6", "keyup F6", "key F7", "keyup F7", "key F7", "keyup F7")

	u.lua(`press("ctrl+entre")`).exits(2, `closest is "enter"`)
	u.lua(`fill{name = "City", with = "two\nlines"}`).exits(2, "holds one line")
	same(t, pad.received("key", "city"))
	u.nothingIsHeld()
}

func TestTypingStopsWhenTheFocusIsTaken(t *testing.T) {
	u := atDesktop(t)
	thief, pad := u.openPad("Thief", 700, 100), u.openPad("Pad", 100, 100)
	typing := u.lua(`type_text{string.rep("x", 1000), interval = 0.05}`)
	pad.Until("city xx")
	u.Output("xdotool", "search", "--name", "^Thief$", "windowactivate", "--sync")
	typing.exits(1, "stopped after ", " of 1000 characters", "focus")
	// X11 cannot tie a key to a window, so one that is on its way may follow the focus.
	if stolen := thief.city(); len(stolen) > 1 {
		t.Errorf("the other window received %q", stolen)
	}
	u.nothingIsHeld()
}

func TestClipboardOutlivesTheCommand(t *testing.T) {
	u := atDesktop(t)
	pad := u.openPad("Pad", 100, 100)
	u.cuscript("clipboard", "set", "Grüße 😀").exits(0)
	u.Output("xdotool", "key", "ctrl+v")
	pad.Until("city Grüße 😀")
	u.lua(`fill("City", "copied") press("mod+a") press("mod+c") print(clipboard.get())`).exits(0, "copied")
}
