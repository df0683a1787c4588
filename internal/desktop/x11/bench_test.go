//go:build linux

package x11

import (
	"fmt"
	"image"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

// BenchmarkDriver times each call on a 1920x1080 desktop with three windows.
func BenchmarkDriver(b *testing.B) {
	r := start(b, headless.Options{Width: 1920, Height: 1080})
	var app *probe
	for i := range 3 {
		app = r.launch("qt", fmt.Sprint("probe ", i))
	}
	window := app.window()
	for _, c := range []struct {
		name string
		call func() error
	}{
		{"Open", func() error {
			driver, err := Open(r.host.Env)
			if err == nil {
				driver.Close()
			}
			return err
		}},
		{"Capture", func() error { return errorOf(r.Screen.Capture(image.Rect(0, 0, 1920, 1080))) }},
		{"List", func() error { return errorOf(r.Windows.List()) }},
		{"At", func() error { return errorOf(r.Windows.At(center(window.Surface))) }},
		{"Focused", func() error { return errorOf(r.Windows.Focused()) }},
		{"Drain", func() error { return r.Windows.Drain(r.ctx, window.ID) }},
		{"Click", func() error { r.click(desktop.Left, center(window.Surface)); return nil }},
		{"Press", func() error { r.press("ctrl+left"); return nil }},
		{"SetClipboard", func() error { return r.Clipboard.Set(r.ctx, "text") }},
		{"GetClipboard", func() error { return errorOf(r.Clipboard.Get(r.ctx)) }},
		{"Type95", func() error { return errorOf(r.Keyboard.Type(r.ctx, span(' ', 95), nil)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if err := c.call(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSharing times a claim, a watch, and the way from a person's input to the stop.
func BenchmarkSharing(b *testing.B) {
	r := start(b, headless.Options{})
	p := r.person()
	b.Run("Claim", func(b *testing.B) {
		for b.Loop() {
			release, _ := r.claim("benchmark")
			release()
		}
	})
	b.Run("Watch", func(b *testing.B) {
		for b.Loop() {
			cancel, err := r.Sharing.WatchPerson(func(string) {})
			r.ok(err)
			cancel()
		}
	})
	typeText := func(b *testing.B) {
		for b.Loop() {
			r.ok(errorOf(r.Keyboard.Type(r.ctx, span(' ', 95), nil)))
		}
	}
	b.Run("Type95", typeText)
	stops := r.watchPerson()
	b.Run("Type95Watched", typeText)
	for _, c := range []struct {
		name, reason string
		act          func()
	}{
		{"FakedEscape", pressedEscape, func() { p.fakeKey(escapeCode) }},
		{"RealEscape", pressedEscape, func() { p.realKey(escapeCode) }},
		{"WarpToCorner", reachedCorner, func() { p.warp(99, 99); p.warp(0, 0) }},
		{"RealCorner", reachedCorner, func() { p.realMove(99, 99); p.realMove(-5000, -5000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.act()
				stops.expect(c.name, c.reason)
			}
		})
	}
}
