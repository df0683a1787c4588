//go:build linux

package x11

import (
	"fmt"
	"image"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func TestPointer(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	at := center(app.window().Surface)
	expectPress := func(button string) {
		t.Helper()
		got, _ := app.Until("press ")
		equal(t, "press", got, fmt.Sprint(button, " ", at.X, at.Y))
	}
	for button, number := range map[desktop.Button]string{desktop.Left: "1", desktop.Middle: "2", desktop.Back: "8", desktop.Forward: "9"} {
		r.click(button, at)
		expectPress(number)
	}
	position, err := r.Pointer.Position()
	r.ok(err)
	equal(t, "position", position, at)

	release := r.hold("ctrl+shift")
	r.click(desktop.Left, at)
	r.ok(release())
	expectPress("ctrl+shift+1")

	r.ok(r.Pointer.Scroll(-1, 2))
	r.ok(r.Pointer.Scroll(1, -1))
	equal(t, "wheel", app.reports("scroll"), "down, down, left, up, right")

	r.host.Output("xmodmap", "-e", "pointer = 3 2 1 4 5 6 7 8 9 10")
	other := r.another()
	r.ok(other.Pointer.Button(desktop.Left, true))
	expectPress("1")
	other.Close()
	app.Until("release 1")

	mentions(t, r.Pointer.Move(image.Pt(1024, 0)), "1024x768")
	mentions(t, r.Pointer.Button("fourth", true), "left, middle")
}
