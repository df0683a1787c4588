//go:build linux

package atspi

import (
	"context"
	"errors"
	"image"

	"github.com/cuscript/cuscript/internal/desktop"
)

// qtView is the layout of a Qt list, tree or table. Its items claim room under
// its headers and beyond its edges, and its scroll bars are not in the tree.
type qtView struct {
	frame                            image.Rectangle
	firstCell, lastCell              image.Rectangle
	firstTitle, lastTitle, rowHeader image.Rectangle
	// isComboList marks a view that never scrolls sideways.
	isComboList bool
	// end is app.qtEnd.
	end image.Rectangle
}

func isQtItem(node *desktop.Node) bool {
	return node.Parent != nil && elementOf(node).app.toolkit == qt && elementOf(node.Parent).states.has(stateManagesDescendants)
}

// readQtView returns a view that is valid once the batch has run.
func readQtView(b *batch, node *desktop.Node) *qtView {
	e := elementOf(node)
	v := &qtView{isComboList: parentRole(node) == nativeComboBox, end: e.app.qtEnd}
	store(b, e.extents(), &v.frame)
	var count, columns int
	measure := func(index int, into *image.Rectangle) {
		if index < 0 || index >= count {
			return
		}
		get(b, e.call(accessible, "GetChildAtIndex", int32(index)), func(child object) {
			if child.exists() {
				store(b, child.call(component, "GetExtents", screenCoordinates), into)
			}
		})
	}
	counted := countdown(2, func() {
		measure(count-1, &v.lastCell)
		switch node.Role {
		case desktop.RoleTable: // Each row begins with a header, and the titles with a corner.
			measure(1, &v.firstTitle)
			measure(columns, &v.lastTitle)
			measure(columns+1, &v.rowHeader)
			measure(columns+2, &v.firstCell)
		case desktop.RoleTree:
			measure(0, &v.firstTitle)
			measure(columns-1, &v.lastTitle)
			measure(columns, &v.firstCell)
		default:
			measure(0, &v.firstCell)
		}
	})
	get(b, e.property(accessible, "ChildCount"), func(n int) { count = n; counted() })
	get(b, e.property(table, "NColumns"), func(n int) { columns = n; counted() })
	return v
}

// locate returns where an item really is, and the area that it scrolls in.
func (v *qtView) locate(item *desktop.Node, claimed image.Rectangle) (box, area image.Rectangle) {
	const scrollBar = 16
	area = v.frame
	area.Min.Y = max(area.Min.Y, v.firstTitle.Max.Y, v.lastTitle.Max.Y)
	area.Min.X = max(area.Min.X, v.rowHeader.Max.X)
	if content := v.firstCell.Union(v.lastCell); !content.Empty() {
		isTall := content.Min.Y < area.Min.Y || content.Max.Y > area.Max.Y
		isWide := content.Min.X < area.Min.X || content.Max.X > area.Max.X
		if isWide && !v.isComboList && v.lastCell != v.end {
			area.Max.Y -= scrollBar
		}
		if isTall {
			area.Max.X -= scrollBar
		}
	}
	// Headers claim the places that they have before any scrolling.
	switch box = claimed; item.Role {
	case desktop.RoleColumnHeader:
		area.Min.Y, area.Max.Y = box.Min.Y, box.Max.Y
		if !v.lastCell.Empty() && !v.lastTitle.Empty() {
			box = box.Add(image.Pt(min(v.lastCell.Max.X+1-v.lastTitle.Max.X, 0), 0))
		}
	case desktop.RoleRowHeader:
		area.Min.X, area.Max.X = box.Min.X, box.Max.X
		if !v.firstCell.Empty() && !v.rowHeader.Empty() {
			box = box.Add(image.Pt(0, v.firstCell.Min.Y-v.rowHeader.Min.Y))
		}
	}
	return box, area
}

// visible returns the part of an item that is in view. A sliver does not count,
// since a scroll bar's thickness is only a guess.
func (v *qtView) visible(item *desktop.Node, claimed image.Rectangle) image.Rectangle {
	box, area := v.locate(item, claimed)
	if shortfall(box, area) != (image.Point{}) {
		return image.Rectangle{}
	}
	return box.Intersect(area)
}

// shortfall is how far box is from the middle of area, along each axis on which
// too little of it is inside.
func shortfall(box, area image.Rectangle) (way image.Point) {
	const enough = 12
	off := centre(box).Sub(centre(area))
	if min(box.Max.X, area.Max.X)-max(box.Min.X, area.Min.X) < min(enough, box.Dx(), area.Dx()) {
		way.X = off.X
	}
	if min(box.Max.Y, area.Max.Y)-max(box.Min.Y, area.Min.Y) < min(enough, box.Dy(), area.Dy()) {
		way.Y = off.Y
	}
	return way
}

func revealQtItem(ctx context.Context, item *desktop.Node) error {
	var claimed image.Rectangle
	b := elementOf(item).app.batch()
	view := readQtView(b, item.Parent)
	store(b, elementOf(item).extents(), &claimed)
	if err := b.run(ctx); err != nil {
		return err
	}
	if claimed.Empty() {
		return errCannotScroll
	}
	e, way := elementOf(item), shortfall(view.locate(item, claimed))
	if way.Y > 0 && way == e.lastWay && view.lastCell.Max.Y <= view.frame.Max.Y {
		// The wheel did nothing, so the last row is not under a scroll bar.
		e.app.qtEnd, view.end = view.lastCell, view.lastCell
		way = shortfall(view.locate(item, claimed))
	}
	e.lastWay = way
	if way == (image.Point{}) {
		return ignoreUnsupported(moveScrollBars(ctx, item, desktop.Anywhere))
	}
	if err := ignoreUnsupported(moveScrollBars(ctx, item.Parent, desktop.Anywhere)); err != nil {
		return err
	}
	return &desktop.NeedsWheel{View: item.Parent, Distance: way}
}

func ignoreUnsupported(err error) error {
	if errors.Is(err, desktop.ErrUnsupported) {
		return nil
	}
	return err
}
