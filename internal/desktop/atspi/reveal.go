//go:build linux

package atspi

import (
	"context"
	"fmt"
	"image"

	"github.com/cuscript/cuscript/internal/desktop"
)

var errCannotScroll = fmt.Errorf("%w: the application cannot be asked to scroll to it; use the wheel", desktop.ErrUnsupported)

// Reveal implements desktop.Accessibility.
func (d *Driver) Reveal(ctx context.Context, node *desktop.Node, place desktop.Place) error {
	switch e := elementOf(node); {
	case isSheet(node.Parent):
		return revealSheetCell(ctx, node)
	case isQtItem(node):
		return revealQtItem(ctx, node)
	case e.app.toolkit == atk || e.app.toolkit == chromium:
		if e.scrollSelf(ctx, pageOf(node), place) {
			return nil
		}
	}
	return moveScrollBars(ctx, node, place)
}

// scrollSelf reports whether the element took a request to scroll. page may be nil.
func (e *element) scrollSelf(ctx context.Context, page *desktop.Node, place desktop.Place) (done bool) {
	const topEdge, bottomEdge, anywhere uint32 = 2, 3, 6
	b := e.app.batch()
	switch {
	case place == desktop.AtTop:
		store(b, e.call(component, "ScrollTo", topEdge), &done)
	case place == desktop.AtBottom:
		store(b, e.call(component, "ScrollTo", bottomEdge), &done)
	case place == desktop.AtMiddle && page != nil:
		var view image.Rectangle
		store(b, elementOf(page).extents(), &view)
		get(b, e.extents(), func(box image.Rectangle) { // Answers come in order.
			store(b, e.call(component, "ScrollToPoint", screenCoordinates, int32(box.Min.X), int32(centre(view).Y-box.Dy()/2)), &done)
		})
	default:
		store(b, e.call(component, "ScrollTo", anywhere), &done)
	}
	return b.run(ctx) == nil && done
}

// moveScrollBars serves GTK and Qt, which have no ScrollTo, but whose scroll
// bars count in pixels.
func moveScrollBars(ctx context.Context, node *desktop.Node, place desktop.Place) error {
	scrolled := false
	for area := node.Parent; area != nil; area = area.Parent {
		for _, bar := range scrollBars(area) {
			if err := scrollTo(ctx, node, elementOf(area), elementOf(bar), place); err != nil {
				return err
			}
			scrolled = true
		}
	}
	if !scrolled {
		return errCannotScroll
	}
	return nil
}

// scrollBars returns the nodes that hold an area's scroll positions. Qt wraps
// each bar, and GTK 4 keeps the number in a child of it.
func scrollBars(area *desktop.Node) (bars []*desktop.Node) {
	if area.Role != desktop.RoleScrollArea {
		return nil
	}
	for _, bar := range area.Children {
		if elementOf(area).app.toolkit == qt && len(bar.Children) == 1 {
			bar = bar.Children[0]
		}
		switch {
		case bar.Role != desktop.RoleScrollBar:
		case elementOf(area).app.toolkit == gtk4 && len(bar.Children) == 1:
			bars = append(bars, bar.Children[0])
		default:
			bars = append(bars, bar)
		}
	}
	return bars
}

// scrollTo moves one bar so that node lies in the middle of area.
func scrollTo(ctx context.Context, node *desktop.Node, area, bar *element, place desktop.Place) error {
	var view, track, box image.Rectangle
	var position, end float64
	var index, siblings int
	e, b := elementOf(node), area.app.batch()
	store(b, area.extents(), &view)
	store(b, bar.extents(), &track)
	store(b, e.extents(), &box)
	store(b, bar.property(numeric, "CurrentValue"), &position)
	store(b, bar.property(numeric, "MaximumValue"), &end)
	store(b, e.call(accessible, "GetIndexInParent"), &index)
	store(b, elementOf(node.Parent).property(accessible, "ChildCount"), &siblings)
	if err := b.run(ctx); err != nil || view.Empty() {
		return err
	}
	isVertical := track.Dy() > track.Dx()
	along := func(p image.Point) float64 {
		if isVertical {
			return float64(p.Y)
		}
		return float64(p.X)
	}
	if box.Empty() && node.Role == desktop.RoleCell && elementOf(node.Parent).states.has(stateManagesDescendants) {
		return seekCell(ctx, elementOf(node.Parent), bar, index, isVertical, end)
	}
	// GTK 3 gives no place for what is out of view, so look for it page by
	// page, outwards from where its index suggests.
	guess, page := end*float64(index)/float64(max(siblings, 1)), max(along(view.Size())/2, 1)
	for step, start := 0, position; box.Empty(); step++ {
		reach := page * float64((step+1)/2)
		if reach > end+page {
			_, err := ask[any](ctx, b.link, bar.setNumber(start))
			return err
		}
		if step%2 == 1 {
			reach = -reach
		}
		position = min(max(guess+reach, 0), end)
		get(b, bar.setNumber(position), func(any) {})
		store(b, e.extents(), &box)
		if err := b.run(ctx); err != nil {
			return err
		}
	}
	if place == desktop.Anywhere && along(box.Min) >= along(view.Min) && along(box.Max) <= along(view.Max) {
		return nil
	}
	_, err := ask[any](ctx, b.link, bar.setNumber(min(max(position+along(centre(box))-along(centre(view)), 0), end)))
	return err
}

// seekCell moves one bar by halves, until the row or the column of the cell at
// index crosses the middle of a GTK 3 list, or the bar is at an end.
func seekCell(ctx context.Context, list, bar *element, index int, isVertical bool, end float64) error {
	var view image.Rectangle
	var columns int
	b := list.app.batch()
	store(b, list.extents(), &view)
	store(b, list.property(table, "NColumns"), &columns)
	if err := b.run(ctx); err != nil || columns <= 0 {
		return err
	}
	line := func(index int) int {
		if isVertical {
			return index / columns
		}
		return index % columns
	}
	for low, high := 0.0, end; high-low >= 1; {
		middle, seen := (low+high)/2, -1
		get(b, bar.setNumber(middle), func(any) {})
		get(b, list.childAt(centre(view)), func(cell object) {
			if cell.exists() {
				store(b, cell.call(accessible, "GetIndexInParent"), &seen)
			}
		})
		switch err := b.run(ctx); {
		case err != nil, seen >= 0 && line(seen) == line(index):
			return err
		case seen >= 0 && line(seen) < line(index):
			low = middle
		default:
			high = middle
		}
	}
	return nil
}
