package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
)

// uncover checks that nothing inside a control's own window lies over the spot.
// If something does, it moves the spot to a free part of the control, or else
// uses up one of places in scrolling the control clear.
func (v *view) uncover(spot *Spot, places *[]desktop.Place) error {
	f := spot.Found
	if f.node == nil || !spot.Point.In(spot.Visible) {
		return nil
	}
	cover, err := v.coverAt(f, spot.Point)
	// In a drag, what is dragged lies over everything.
	if cover == nil || err != nil || v.c.IsDragging() {
		return err
	}
	if cover.ScrolledAway {
		return v.scrollTo(f)
	}
	if moved, err := v.moveAside(spot, cover); moved || err != nil {
		return err
	}
	isAncestor := isAround(f.node)(cover.Node)
	if !cover.Certain {
		if !isAncestor {
			v.c.Note("%s may be covered by %s", describeNode(f.node), v.describeCover(f.tree, cover.Node))
		}
		return nil
	}
	covered := Unmetf("found, but covered by %s", v.describeCover(f.tree, cover.Node)).WithHint("close or answer that first")
	if isAncestor {
		covered = Unmetf("found, but a click there would go to the %s around it", cover.Node.Role).WithHint("click what shows it, or use uia.invoke")
	}
	// No scrolling gets out from under what fills the window.
	frame, _ := v.stack.byID(f.node.Window)
	if len(*places) == 0 || !isAncestor && 3*cover.Node.Box.Dy() > 2*frame.Box.Dy() {
		return covered
	}
	place := (*places)[0]
	*places = (*places)[1:]
	switch err := v.reveal(f, place); {
	case errors.Is(err, desktop.ErrUnsupported):
		*places = nil
	case err != nil:
		return err
	default:
		const scrollDelay = 150 * time.Millisecond // A page reports its new layout late.
		covered.retryAt = time.Now().Add(scrollDelay)
	}
	return covered
}

func (v *view) coverAt(f *Found, point image.Point) (*desktop.Cover, error) {
	ctx, cancel := v.c.bounded()
	defer cancel()
	cover, err := v.c.s.desk.Accessibility.Cover(ctx, f.tree.windows, f.node, point)
	if cover == nil || err != nil {
		return nil, err
	}
	// An item of a page's drop-down list is in a popup, above all of the page.
	if top, err := v.windowAt(point); err != nil || top.isTransient() && top.ID != f.node.Window {
		return nil, err
	}
	return cover, nil
}

// moveAside looks for a point of the control that is free, and where a click
// means the same as in its middle.
func (v *view) moveAside(spot *Spot, cover *desktop.Cover) (moved bool, err error) {
	f := spot.Found
	if f.offset != (image.Point{}) || f.node.Role == desktop.RoleSlider || f.node.Role == desktop.RoleScrollBar || f.node.Role == desktop.RoleSpinButton {
		return false, nil
	}
	taken := keep(slices.Collect(desktop.Walk(f.node.Children...)), func(n *desktop.Node) bool {
		return n.Role.IsField() || slices.Contains([]desktop.Role{desktop.RoleButton, desktop.RoleLink, desktop.RoleCheckBox, desktop.RoleRadioButton, desktop.RoleSwitch}, n.Role)
	})
	if err := v.describe(f.tree, taken, desktop.Geometry); err != nil {
		return false, err
	}
	// Away from a certain cover, a point that is only perhaps covered will do.
	isCertain := cover.Certain
	for _, eighths := range []image.Point{{4, 1}, {4, 7}, {1, 4}, {7, 4}, {1, 1}, {1, 7}, {7, 1}, {7, 7}} {
		if !isAround(f.node)(cover.Node) {
			taken = append(taken, cover.Node)
		}
		point := spot.Visible.Min.Add(image.Pt(spot.Visible.Dx()*eighths.X, spot.Visible.Dy()*eighths.Y).Div(8))
		if slices.ContainsFunc(taken, func(n *desktop.Node) bool { return !n.Box.Empty() && point.In(n.Box.Inset(-2)) }) || !v.isExposed(f, point) {
			continue
		}
		if cover, err = v.coverAt(f, point); err != nil {
			return false, err
		}
		if cover == nil || isCertain && !cover.Certain && !isAround(f.node)(cover.Node) {
			spot.Point = point
			return true, nil
		}
	}
	return false, nil
}

// isExposed reports whether input at a point may, and would, go to f's window.
func (v *view) isExposed(f *Found, point image.Point) bool {
	top, err := v.windowAt(point)
	return cmp.Or(err, v.c.onScreen(point), v.mayPoint(point, top)) == nil && v.shows(top, f)
}

// describeCover names a cover by itself, or else by the first text in it.
func (v *view) describeCover(t *appTree, cover *desktop.Node) string {
	for node := range desktop.Walk(cover) {
		switch v.c.s.withhold(t, node); {
		case node.Name == "":
		case node == cover:
			return describeNode(node)
		default:
			return fmt.Sprintf("a %s with %s", cover.Role, describeNode(node))
		}
	}
	return fmt.Sprintf("a %s at %v", cover.Role, BoxOf(cover.Box))
}
