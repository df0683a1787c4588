//go:build linux

package x11

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
)

// Values in EWMH messages.
const (
	// fromPager marks a request as the user's own, which is not second-guessed.
	fromPager   = 2
	removeState = 0
	addState    = 1
	allDesktops = math.MaxUint32
)

// manager says what the window manager can do.
type manager struct {
	running  bool
	features *property
}

func (m manager) supports(feature string) bool { return m.running && m.features.lists(feature) }

// manager does not trust the root's properties alone: they outlive a crash.
func (w *windows) manager() manager {
	features := w.property(w.root, "_NET_SUPPORTED")
	root, err := await(w.conn, xproto.GetWindowAttributes(w.x, w.root))
	return manager{err == nil && root.AllEventMasks&xproto.EventMaskSubstructureRedirect != 0, features}
}

func (w *windows) tellManager(window xproto.Window, kind string, data ...uint32) {
	const mask = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	xproto.SendEvent(w.x, false, w.root, mask, w.message(window, kind, data...))
}

// waitUntil lets the window manager act, then waits for the window to be as asked.
func (w *windows) waitUntil(ctx context.Context, id desktop.WindowID, failure string, done func(snapshot) bool) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	err := w.syncManager(ctx)
	if err == nil {
		err = poll(ctx, func() (bool, error) {
			window, err := w.snapshot(id)
			return err == nil && done(window), err
		})
	}
	return unanswered(ctx, err, failure)
}

func (w *windows) Focus(ctx context.Context, id desktop.WindowID) error {
	before, err := w.snapshot(id)
	if err != nil {
		return err
	}
	window := xproto.Window(id)
	if before.unmanaged {
		// A popup grabs the keyboard itself, and would close if the focus moved.
		return w.check(xproto.ConfigureWindowChecked(w.x, window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove}))
	}
	if w.manager().supports("_NET_ACTIVE_WINDOW") {
		err = w.activate(window)
	} else {
		err = w.takeFocus(ctx, window)
	}
	if err != nil {
		return err
	}
	return w.waitUntil(ctx, id, "the window did not take the focus", func(now snapshot) bool {
		return now.Showing && now.unfolded && w.holdsFocus(id)
	})
}

func (w *windows) activate(window xproto.Window) error {
	home, current := w.property(window, "_NET_WM_DESKTOP"), w.property(w.root, "_NET_CURRENT_DESKTOP")
	now, err := w.now()
	if err != nil {
		return err
	}
	if home.exists() && home.number() != allDesktops && home.number() != current.number() {
		w.tellManager(w.root, "_NET_CURRENT_DESKTOP", home.number(), uint32(now))
	}
	w.tellManager(window, "_NET_ACTIVE_WINDOW", fromPager, uint32(now))
	return nil
}

func (w *windows) takeFocus(ctx context.Context, window xproto.Window) error {
	xproto.MapWindow(w.x, window)
	xproto.ConfigureWindow(w.x, window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	err := w.waitUntil(ctx, desktop.WindowID(window), "the window did not appear", func(now snapshot) bool { return now.Showing })
	if err != nil {
		return err
	}
	return w.check(xproto.SetInputFocusChecked(w.x, xproto.InputFocusPointerRoot, window, xproto.TimeCurrentTime))
}

// holdsFocus also accepts the application's modal dialog, which a window
// manager focuses in place of the window that it blocks.
func (w *windows) holdsFocus(id desktop.WindowID) bool {
	focused, _ := w.Focused()
	if focused == id {
		return true
	}
	dialog, err := w.snapshot(focused)
	return err == nil && dialog.modal && (dialog.Owner == id || w.application(focused) == w.application(id))
}

func (w *windows) Place(ctx context.Context, id desktop.WindowID, box image.Rectangle) error {
	if box.Empty() || !box.In(image.Rect(math.MinInt16/2, math.MinInt16/2, math.MaxInt16/2, math.MaxInt16/2)) {
		return fmt.Errorf("cannot place a window at %v: give it a size, and coordinates within ±%d", box, math.MaxInt16/2)
	}
	if err := w.SetState(ctx, id, desktop.Restored); err != nil {
		return err
	}
	before, err := w.snapshot(id)
	if err != nil {
		return err
	}
	// A request gives the outermost corner, the frame's or the shadow's, and the surface's size.
	corner := box.Min.Add(before.Box.Union(before.Surface).Min.Sub(before.Box.Min))
	size := box.Size().Add(before.Surface.Size().Sub(before.Box.Size()))
	geometry := []uint32{uint32(corner.X), uint32(corner.Y), uint32(max(1, size.X)), uint32(max(1, size.Y))}
	const allFour = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
	if window := xproto.Window(id); !before.unmanaged && w.manager().supports("_NET_MOVERESIZE_WINDOW") {
		const flags = xproto.GravityNorthWest | allFour<<8 | fromPager<<12
		w.tellManager(window, "_NET_MOVERESIZE_WINDOW", append([]uint32{flags}, geometry...)...)
	} else {
		xproto.ConfigureWindow(w.x, window, allFour, geometry)
	}
	return w.waitUntil(ctx, id, "the window did not move", func(snapshot) bool { return true })
}

func (w *windows) SetState(ctx context.Context, id desktop.WindowID, state desktop.WindowState) error {
	before, err := w.snapshot(id)
	if err != nil || before.State == state {
		return err
	}
	window, manager := xproto.Window(id), w.manager()
	if before.unmanaged || !manager.running || state == desktop.Maximized && !manager.supports("_NET_WM_STATE_MAXIMIZED_VERT") {
		return fmt.Errorf("no window manager can make this window %s; move or resize it instead: %w", state, desktop.ErrUnsupported)
	}
	if before.State == desktop.Minimized {
		if err := w.Focus(ctx, id); err != nil {
			return err
		}
	}
	wide, tall := uint32(w.atom("_NET_WM_STATE_MAXIMIZED_HORZ")), uint32(w.atom("_NET_WM_STATE_MAXIMIZED_VERT"))
	switch state {
	case desktop.Minimized:
		w.tellManager(window, "WM_CHANGE_STATE", iconicState)
	case desktop.Maximized:
		w.tellManager(window, "_NET_WM_STATE", addState, wide, tall, fromPager)
	case desktop.Restored:
		w.tellManager(window, "_NET_WM_STATE", removeState, uint32(w.atom("_NET_WM_STATE_FULLSCREEN")), 0, fromPager)
		w.tellManager(window, "_NET_WM_STATE", removeState, wide, tall, fromPager)
	default:
		return fmt.Errorf("no window state %q; use normal, minimized or maximized", state)
	}
	err = w.waitUntil(ctx, id, fmt.Sprintf("the window did not become %s", state), func(now snapshot) bool { return now.State == state })
	if err != nil || state == desktop.Minimized {
		return err
	}
	// An application that draws its own shadows adds or drops them when it hears of the change.
	if err := w.Drain(ctx, id); err != nil {
		return err
	}
	return w.syncManager(ctx)
}

func (w *windows) RequestClose(id desktop.WindowID) error {
	window := xproto.Window(id)
	protocols := w.property(window, "WM_PROTOCOLS")
	if _, err := w.snapshot(id); err != nil {
		return err
	}
	now, err := w.now()
	switch {
	case err != nil:
		return err
	case protocols.lists("WM_DELETE_WINDOW"):
		request := w.message(window, "WM_PROTOCOLS", uint32(w.atom("WM_DELETE_WINDOW")), uint32(now))
		xproto.SendEvent(w.x, false, window, xproto.EventMaskNoEvent, request)
	case w.manager().supports("_NET_CLOSE_WINDOW"):
		w.tellManager(window, "_NET_CLOSE_WINDOW", uint32(now), fromPager)
	default:
		return fmt.Errorf("the window takes no request to close; use the application's own command: %w", desktop.ErrUnsupported)
	}
	return w.sync()
}
