//go:build linux

package x11

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func (r *rig) capture(area image.Rectangle) *desktop.Frame {
	r.t.Helper()
	frame, err := r.Screen.Capture(area)
	r.ok(err)
	return frame
}

func colorAt(frame *desktop.Frame, x, y int) color.RGBA {
	pixel := frame.Pix[(y-frame.Rect.Min.Y)*frame.Stride+(x-frame.Rect.Min.X)*4:]
	return color.RGBA{R: pixel[2], G: pixel[1], B: pixel[0]}
}

func TestCapture(t *testing.T) {
	for name, c := range map[string]struct {
		options   headless.Options
		red, cyan uint32
		shared    bool
	}{
		"shared":    {headless.Options{}, 0xff0000, 0x00ffff, true},
		"no SHM":    {headless.Options{ServerArgs: []string{"-extension", "MIT-SHM"}}, 0xff0000, 0x00ffff, false},
		"16 bits":   {headless.Options{Depth: 16}, 0xf800, 0x07ff, true},
		"16 no SHM": {headless.Options{Depth: 16, ServerArgs: []string{"-extension", "MIT-SHM"}}, 0xf800, 0x07ff, false},
		"30 bits":   {headless.Options{Depth: 30}, 0x3ff00000, 0x000fffff, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.options.NoWindowManager = true
			r := start(t, c.options)
			r.plainWindow(image.Rect(0, 0, 1024, 768), c.cyan)
			r.plainWindow(image.Rect(100, 50, 110, 60), c.red)
			for _, area := range []image.Rectangle{image.Rect(99, 49, 112, 62), image.Rect(0, 0, 1024, 768)} {
				frame := r.capture(area)
				equal(t, "area", frame.Rect, area)
				equal(t, "first red", colorAt(frame, 100, 50), color.RGBA{R: 255})
				equal(t, "last red", colorAt(frame, 109, 59), color.RGBA{R: 255})
				equal(t, "beside", colorAt(frame, 110, 59), color.RGBA{G: 255, B: 255})
				equal(t, "corner", colorAt(frame, area.Max.X-1, area.Max.Y-1), color.RGBA{G: 255, B: 255})
			}
			equal(t, "shares memory", r.Screen.(*screen).shared != nil, c.shared)
			for _, area := range []image.Rectangle{{}, image.Rect(-1, 0, 9, 9), image.Rect(0, 0, 1025, 9), image.Rect(0, 0, 30000, 30000)} {
				_, err := r.Screen.Capture(area)
				mentions(t, err, "1024x768")
			}
			r.capture(image.Rect(0, 0, 1, 1))
		})
	}
}

func TestMonitorsAndScreenSize(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	monitors := func() string {
		monitors, err := r.Screen.Monitors()
		r.ok(err)
		return fmt.Sprint(monitors)
	}
	equal(t, "one monitor", monitors(), "[{screen (0,0)-(1024,768) true}]")

	r.host.Output("xrandr", "--newmode", "small", "0", "640", "0", "0", "0", "480", "0", "0", "0")
	r.host.Output("xrandr", "--addmode", "screen", "small")
	r.host.Output("xrandr", "--output", "screen", "--mode", "small")
	small := r.another()
	bounds, err := r.Screen.Bounds()
	r.ok(err)
	equal(t, "bounds after shrinking", bounds, image.Rect(0, 0, 640, 480))
	small.capture(bounds)
	r.host.Output("xrandr", "--output", "screen", "--mode", "1024x768")
	r.plainWindow(image.Rect(1000, 700, 1024, 768), 0xff)
	equal(t, "corner after growing", colorAt(small.capture(image.Rect(0, 0, 1024, 768)), 1023, 767), color.RGBA{B: 255})

	r.host.Output("xrandr", "--setmonitor", "left", "600/1x768/1+0+0", "screen")
	r.host.Output("xrandr", "--setmonitor", "*right", "424/1x500/1+600+0", "none")
	equal(t, "two monitors", monitors(), "[{right (600,0)-(1024,500) true} {left (0,0)-(600,768) false}]")
}

func TestWatch(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	painter := r.another()
	watch := func() desktop.Watcher {
		watcher, err := r.Screen.Watch()
		r.ok(err)
		t.Cleanup(watcher.Close)
		return watcher
	}
	expect := func(watcher desktop.Watcher, want ...image.Rectangle) {
		t.Helper()
		areas, err := watcher.Next(r.ctx)
		r.ok(err)
		equal(t, "painted", fmt.Sprint(areas), fmt.Sprint(want))
	}
	a, b := image.Rect(10, 10, 20, 20), image.Rect(100, 100, 150, 130)

	eager, idle := watch(), watch()
	window := painter.plainWindow(a, 0xff)
	expect(eager, a)

	r.capture(image.Rect(0, 0, 1024, 768))
	ctx, cancel := context.WithTimeout(r.ctx, 50*time.Millisecond)
	defer cancel()
	_, err := eager.Next(ctx)
	equal(t, "error on a still screen", err, context.DeadlineExceeded)

	painter.plainWindow(b, 0xff)
	_, err = eager.Next(ctx)
	equal(t, "error after the deadline", err, context.DeadlineExceeded)
	expect(eager, b)

	time.AfterFunc(20*time.Millisecond, func() {
		for range 10000 {
			xproto.ClearArea(painter.conn().x, false, window, 0, 0, 0, 0)
		}
		_ = painter.conn().sync()
	})
	expect(eager, a)
	equal(t, "an unread watcher stays small", len(idle.(*watcher).notices.events) <= 2, true)
	expect(idle, a, b)
}

func TestOutline(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	below := r.plainWindow(image.Rect(0, 0, 300, 300), 0xff)
	remove, err := r.Screen.Outline(image.Rect(50, 50, 100, 100))
	r.ok(err)
	area := image.Rect(0, 0, 300, 300)
	equal(t, "edge", colorAt(r.capture(area), 49, 70), color.RGBA{R: 255})
	equal(t, "inside", colorAt(r.capture(area), 50, 70), color.RGBA{B: 255})
	equal(t, "at the edge", r.at(image.Pt(49, 70)), desktop.WindowID(below))
	equal(t, "windows", len(r.another().list()), 1)
	remove()
	equal(t, "edge afterwards", colorAt(r.capture(area), 49, 70), color.RGBA{B: 255})
}
