package runtime

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime/trace"
)

// stillFor is how long a target that has just appeared or been repainted must
// keep its place. An animation shows no movement between two frames, and may
// run at 30 a second.
const stillFor = 35 * time.Millisecond

// Spot is a target that the pointer can reach.
type Spot struct {
	*Found
	// Point is where to put the pointer.
	Point image.Point
	// Visible is the part of the target that is in view.
	Visible image.Rectangle
}

// Reach waits until the target is unique, in view, still and not covered, and,
// if it is to be operated, enabled.
func (c *Call) Reach(t Target, operate bool) (spot Spot, err error) {
	var lastBox image.Rectangle
	var lastSeen time.Time
	err = c.Until(t.Timeout, t, func() error {
		began := time.Now()
		v, err := c.view()
		if err != nil {
			return err
		}
		f, err := v.findOne(t)
		if err != nil {
			return err
		}
		if operate {
			if err := f.operable(); err != nil {
				return err
			}
		}
		if spot, err = v.spot(f); err != nil {
			return err
		}
		if f.Box.Rect() != lastBox {
			lastBox, lastSeen = f.Box.Rect(), time.Now()
		}
		if began.Sub(lastSeen) < stillFor && c.mayBeMoving(spot) {
			moving := Unmetf("found, but moving")
			moving.retryAt = lastSeen.Add(stillFor)
			return moving
		}
		return v.complete(f)
	})
	if err == nil {
		c.end.Target = new(trace.BoxOf(spot.Box.Rect()))
	}
	return spot, err
}

func (c *Call) mayBeMoving(spot Spot) bool {
	if spot.method == byPoint || spot.method == byBox {
		return false
	}
	recently := time.Now().Add(-stillFor)
	if spot.node != nil && c.s.sightings[spot.tree.app.pid][spot.node.Key].After(recently) {
		return true
	}
	return len(c.s.paints.since(recently, pixelAt(Center(spot.Visible)))) > 0
}

// operable fails for a control that would ignore a click.
func (f *Found) operable() error {
	switch {
	case f.node == nil:
		return nil
	case !f.node.States.Has(desktop.Enabled):
		return Unmetf("found, but disabled").WithHint("do first whatever enables it")
	case f.blocker() != nil:
		return Unmetf("found, but behind the modal %s", describeNode(f.blocker())).WithHint("answer or close that dialog first")
	}
	return nil
}

// blocker returns the modal dialog that keeps a control from being used, if any.
func (f *Found) blocker() *desktop.Node {
	if f.node == nil {
		return nil
	}
	// The windows are topmost first, and only what is above can block.
	for _, w := range f.tree.windows {
		if w.ID == f.node.Window {
			break
		}
		i := slices.IndexFunc(f.tree.roots, func(root *desktop.Node) bool { return root.Window == w.ID && root.States.Has(desktop.Modal) })
		if i >= 0 && w.Showing && w.Kind != desktop.Popup && f.node.Window != 0 {
			return f.tree.roots[i]
		}
	}
	return nil
}

// unblocked prefers the matches that no modal dialog blocks.
func unblocked(found []*Found) []*Found {
	if free := slices.DeleteFunc(slices.Clone(found), func(f *Found) bool { return f.blocker() != nil }); len(free) > 0 {
		return free
	}
	return found
}

// spot decides where to point at f, and checks that a click there reaches it.
func (v *view) spot(f *Found) (Spot, error) {
	c := v.c
	spot := Spot{Found: f, Visible: f.Box.Rect()}
	if f.node != nil {
		var err error
		if spot.Visible, err = v.bringIntoView(f); err != nil {
			return spot, err
		}
	}
	screen, err := c.Screen()
	if err != nil {
		return spot, err
	}
	if spot.Visible = spot.Visible.Intersect(screen); spot.Visible.Empty() && f.method != byPoint && f.method != byBox {
		return spot, Unmetf("found, but off the screen").WithHint("move its window into view with windows.move")
	}
	if spot.Point = Center(spot.Visible); f.offset != (image.Point{}) || spot.Visible.Empty() {
		spot.Point = f.Center.Pt().Add(f.offset)
	}
	if err := c.onScreen(spot.Point); err != nil {
		return spot, err
	}
	top, err := v.windowAt(spot.Point)
	if err != nil {
		return spot, err
	}
	if !v.shows(top, f) {
		covered := Unmetf("found, but covered by %s", top).WithHint("close that, or raise the target's window with windows.focus")
		if denied := AsError(top.refusal()); denied != nil {
			covered.Seen, covered.code = "found, but covered: "+denied.Message, Denied
		}
		return spot, covered
	}
	if err := v.mayPoint(spot.Point, top); err != nil {
		return spot, err
	}
	return spot, c.ready(top.ID)
}

// shows reports whether top, the window at a target's point, is the one that shows it.
func (v *view) shows(top window, f *Found) bool {
	switch {
	case f.node == nil:
		return f.area.anyWindow || f.area.windows.has(top.ID)
	case !f.tree.app.owns(top):
		return false
	case top.ID == f.node.Window:
		return true
	case !top.isTransient():
		return f.node.Window == 0
	}
	return inPopup(f.node, top.Window)
}

// inView returns the part of a control that its scrolled ancestors and its window leave visible.
func (v *view) inView(f *Found) (image.Rectangle, error) {
	ancestors := ancestors(f.node)
	popup, _ := v.stack.first(func(w window) bool {
		return w.Kind == desktop.Popup && f.tree.app.owns(w) && f.Center.Pt().In(w.Surface)
	})
	clips := func(n *desktop.Node) bool {
		return n.Role == desktop.RoleScrollArea || n.Role == desktop.RoleDocument || n.Role == desktop.RoleTable ||
			n.Role == desktop.RoleList || n.Role == desktop.RoleTree
	}
	if popup.ID == 0 {
		ancestors = keep(ancestors, clips)
	}
	if err := v.describe(f.tree, ancestors, desktop.Geometry); err != nil {
		return image.Rectangle{}, err
	}
	frame, known := v.stack.byID(f.node.Window)
	if popup.ID != 0 && inPopup(f.node, popup.Window) {
		// What lies behind the popup does not clip it.
		ancestors, frame, known = keep(ancestors, func(n *desktop.Node) bool { return n.Box.In(popup.Surface) }), popup, true
	}
	visible := f.Box.Rect()
	if known && !frame.Showing {
		return image.Rectangle{}, absent("found, but %s is minimised or on another workspace", frame).WithHint("show it with windows.focus")
	} else if known {
		visible = visible.Intersect(frame.Box)
	}
	for _, n := range keep(ancestors, clips) {
		if !n.Box.Empty() {
			visible = visible.Intersect(n.Box)
		}
	}
	return visible, nil
}

// bringIntoView is inView, scrolling if too little is visible to click safely.
func (v *view) bringIntoView(f *Found) (image.Rectangle, error) {
	const enough = 12
	visible, err := v.inView(f)
	box := f.Box.Rect()
	if err != nil || !visible.Empty() && visible.Dx() >= min(enough, box.Dx()) && visible.Dy() >= min(enough, box.Dy()) {
		return visible, err
	}
	if err := v.c.act(box, v.stack.ofApp(f.tree.app).bounds()); err != nil {
		return visible, err
	}
	ctx, cancel := v.c.bounded()
	defer cancel()
	err = v.c.s.desk.Accessibility.Reveal(ctx, f.node)
	if errors.Is(err, desktop.ErrUnsupported) {
		return visible, Unmetf("found, but out of view, and the application cannot scroll to it").WithHint("scroll to it first, or make the window larger")
	} else if err != nil {
		return visible, fmt.Errorf("scrolling to it: %w", err)
	}
	return visible, Unmetf("found, but out of view")
}

// Control waits until the target is one enabled control. It need not be in view.
func (c *Call) Control(t Target, hiddenToo bool) (found *Found, err error) {
	if !t.IsControl() && !t.IsEmpty() {
		return nil, Errorf(BadInput, "this works through accessibility, so the target must be a control").WithHint("give role, name, id or ref")
	}
	err = c.Until(t.Timeout, t, func() (err error) {
		if found, err = c.find(t, hiddenToo); err != nil {
			return err
		}
		return found.operable()
	})
	return found, err
}
