//go:build linux

package x11

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/jezek/xgb/xproto"
	"go.uber.org/goleak"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func TestPersonStopsAnIdleDesktop(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	p, stops := r.person(), r.watchPerson()
	p.fakeKey(escapeCode)
	stops.expect("faked key", pressedEscape)
	p.realKey(escapeCode)
	stops.expect("real key", pressedEscape)
	p.warp(1023, 0)
	stops.expect("warp", reachedCorner)
	p.realMove(-5000, 5000)
	stops.expect("real mouse", reachedCorner)
	r.xdotool("key shift+Escape")
	stops.expect("xdotool key", pressedEscape)
	r.xdotool("mousemove 1023 767")
	stops.expect("xdotool mousemove", reachedCorner)
	r.xdotool("mousemove_relative -- -5000 -5000")
	stops.expect("xdotool mousemove_relative", reachedCorner)

	r.xdotool("key a Return mousemove 500 0 click 1 mousemove 0 400")
	p.realKey(escapeCode + 1)
	stops.expectNone("other input", p)
}

func TestOwnInputNeverStops(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	p, stops := r.person(), r.watchPerson()
	release := r.hold("escape")
	for range 3 {
		app.Until("key Escape")
	}
	stops.expectNone("auto-repeat", p)
	r.ok(release())

	for name, press := range map[string]func(byte){"faked": p.fakeKey, "real": p.realKey} {
		release = r.hold("escape")
		press(escapeCode)
		stops.expect(name+" key during ours", pressedEscape)
		r.ok(release())
	}

	random := rand.New(rand.NewPCG(1, 2))
	places := []image.Point{{0, 0}, {1023, 0}, {0, 767}, {1023, 767}, {9, 9}}
	for round := range 30 {
		for range random.IntN(8) {
			if random.IntN(2) == 0 {
				r.press("escape")
			} else {
				r.ok(r.Pointer.Move(places[random.IntN(len(places))]))
			}
		}
		stops.expectNone(fmt.Sprint("round ", round), p)
	}

	// The person's Escape races with ours.
	for range 30 {
		p.fakeKey(escapeCode)
		r.press("escape")
		stops.expect("a race", pressedEscape)
	}
	stops.expectNone("the races", p)
}

func TestPointerHasToArrive(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	r.xdotool("mousemove 0 0")
	p, stops := r.person(), r.watchPerson()
	r.xdotool("mousemove 0 0 mousemove 1 1 mousemove 6 4 mousemove 0 0")
	stops.expectNone("a jiggle", p)

	r.ok(r.Pointer.Move(image.Pt(1023, 767)))
	p.realMove(3, 3)
	stops.expectNone("a jiggle where we left it", p)

	for range 2 {
		r.ok(r.Pointer.Move(image.Pt(9, 9)))
	}
	p.realMove(-50, -50)
	stops.expect("a short way, right after our move to the same place", reachedCorner)
}

func TestOnlyOuterCornersStop(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	r.host.Output("xrandr", "--setmonitor", "left", "600/1x768/1+0+0", "screen")
	r.host.Output("xrandr", "--setmonitor", "right", "424/1x500/1+600+0", "none")
	p, stops := r.person(), r.watchPerson()
	r.xdotool("mousemove 599 0 mousemove 600 0 mousemove 600 499")
	stops.expectNone("corners between monitors", p)
	for _, corner := range []string{"0 0", "1023 0", "1023 499", "599 767", "0 767"} {
		r.xdotool("mousemove " + corner)
		stops.expect(corner, reachedCorner)
	}
}

func TestEscapeUnderEveryLayout(t *testing.T) {
	t.Parallel()
	const capsLockCode = 66
	r := start(t, headless.Options{NoWindowManager: true})
	p := r.person()
	for layout, code := range map[string]byte{"ru": escapeCode, "de -variant neo": escapeCode, "fr -option caps:swapescape": capsLockCode} {
		r.setLayout(layout)
		stops := r.watchPerson()
		r.press("escape")
		r.ok(errorOf(r.Keyboard.Type(r.ctx, "a語", nil)))
		r.xdotool("key x")
		stops.expectNone(layout, p)
		p.realKey(code)
		stops.expect(layout, pressedEscape)
		r.xdotool("key Escape")
		stops.expect(layout+", xdotool", pressedEscape)
		stops.cancel()
	}
}

func TestPersonStopsDuringAGrab(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	p, stops := r.person(), r.watchPerson()
	r.xdotool("key Escape")
	stops.expect("no grab", pressedEscape)
	app.Until("key Escape")

	r.click(desktop.Right, center(app.window().Surface))
	r.waitFor(func(w desktop.Window) bool { return w.Kind == desktop.Popup })
	p.warp(0, 0)
	stops.expect("corner with a menu open", reachedCorner)
	p.realKey(escapeCode)
	stops.expect("Escape with a menu open", pressedEscape)

	// A synchronous grab freezes the devices, and a server grab every other client.
	desktoptest.Eventually(t, func() error {
		grab, err := await(p.conn, xproto.GrabKeyboard(p.x, false, p.root, 0, xproto.GrabModeSync, xproto.GrabModeSync))
		if err == nil && grab.Status != xproto.GrabStatusSuccess {
			return fmt.Errorf("the menu is still open: grab status %d", grab.Status)
		}
		return err
	})
	r.ok(r.Pointer.Move(image.Pt(1023, 0)))
	r.ok(r.Pointer.Move(image.Pt(400, 400)))
	p.fakeKey(escapeCode)
	stops.expect("faked key while frozen", pressedEscape)
	p.realMove(5000, 5000)
	stops.expect("corner while frozen", reachedCorner)
	xproto.GrabServer(p.x)
	p.realKey(escapeCode)
	stops.expect("real key while all is frozen", pressedEscape)
	xproto.UngrabServer(p.x)
	xproto.UngrabKeyboard(p.x, 0)
	stops.expectNone("the thaw", p)
}

func TestWatchNeedsRecord(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	delete(r.conn().x.Extensions, "RECORD")
	isMissing(t, errorOf(r.Sharing.WatchPerson(func(string) {})), "RECORD")
}

func TestWatchLeavesNothing(t *testing.T) {
	r := start(t, headless.Options{NoWindowManager: true, ServerArgs: []string{"-maxclients", "64"}})
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	// More than the server has room for, if it kept their connections.
	for range 100 {
		r.watchPerson().cancel()
	}
	other := r.another()
	stops := other.watchPerson()
	other.Close()
	t.Cleanup(stops.cancel)
}

func FuzzParseRecorded(f *testing.F) {
	f.Add(append([]byte{0: replyPacket, 1: 1, 31: 0}, encodeRequest(warpPointer, 0, 0, 0, 0, 0, 0)...))
	f.Add([]byte{0: replyPacket, 63: 0})
	f.Fuzz(func(t *testing.T, packet []byte) {
		if len(packet) >= packetHeaderSize && len(parseRecorded(packet)) > len(packet)/4 {
			t.Error("more items than words")
		}
	})
}
