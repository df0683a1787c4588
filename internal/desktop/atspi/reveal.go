//go:build linux

package atspi

import (
	"context"
	"fmt"
	"image"

	"github.com/cuscript/cuscript/internal/desktop"
)

// Reveal implements desktop.Accessibility.
func (d *Driver) Reveal(ctx context.Context, node *desktop.Node) error {
	e := elementOf(node)
	if isSheet(node.Parent) {
		return revealSheetCell(ctx, node)
	}
	if e.app.toolkit == atk || e.app.toolkit == chromium {
		const anywhere uint32 = 6
		if done, _ := ask[bool](ctx, e.app.link(), e.call(component, "ScrollTo", anywhere)); done {
			return nil
		}
	}
	// GTK and Qt have no ScrollTo, but their scroll bars count in pixels.
	scrolled := false
	for area := node.Parent; area != nil; area = area.Parent {
		for _, bar := range scrollBars(area) {
			if err := scrollTo(ctx, node, elementOf(area), elementOf(bar)); err != nil {
				return err
			}
			scrolled = true
		}
	}
	if !scrolled {
		return fmt.Errorf("%w: the application cannot be asked to scroll to it; use the wheel", desktop.ErrUnsupported)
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
func scrollTo(ctx context.Context, node *desktop.Node, area, bar *element) error {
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
	along := func(p image.Point) float64 {
		if track.Dy() > track.Dx() {
			return float64(p.Y)
		}
		return float64(p.X)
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
	if along(box.Min) >= along(view.Min) && along(box.Max) <= along(view.Max) {
		return nil
	}
	_, err := ask[any](ctx, b.link, bar.setNumber(min(max(position+along(centre(box))-along(centre(view)), 0), end)))
	return err
}

// revealSheetCell uses Calc's scroll bars, which count rows and columns.
func revealSheetCell(ctx context.Context, cell *desktop.Node) error {
	area := nearest(cell, func(n *desktop.Node) bool { return n.Role == desktop.RoleScrollArea })
	if area == nil {
		return fmt.Errorf("%w: the sheet has no scroll bars", desktop.ErrUnsupported)
	}
	row, column := sheetPosition(cell.Name)
	b := elementOf(cell).app.batch()
	for _, node := range scrollBars(area) {
		bar := elementOf(node)
		get(b, bar.extents(), func(track image.Rectangle) {
			target := float64(column)
			if track.Dy() > track.Dx() {
				target = float64(row)
			}
			// Going past the target and then back leaves it on the page in view.
			turnPages(b, bar, pageForward, func(at float64) bool { return at < target }, func() {
				turnPages(b, bar, pageBack, func(at float64) bool { return at > target }, func() {})
			})
		})
	}
	return b.run(ctx)
}

// The actions of LibreOffice's scroll bars, which ignore a new value.
const (
	pageBack    int32 = 2
	pageForward int32 = 3
)

// turnPages repeats an action while the bar moves and its position passes more.
func turnPages(b *batch, bar *element, turn int32, more func(at float64) bool, done func()) {
	last := -1.0
	var look func()
	look = func() {
		get(b, bar.property(numeric, "CurrentValue"), func(at float64) {
			if at == last || !more(at) {
				done()
				return
			}
			last = at
			get(b, bar.call(action, "DoAction", turn), func(bool) { look() })
		})
	}
	look()
}

// sheetPosition counts the row and column of an address such as "AB12" from 0.
func sheetPosition(address string) (row, column int) {
	for _, c := range address {
		switch {
		case c >= 'A' && c <= 'Z':
			column = column*26 + int(c-'A') + 1
		case c >= '0' && c <= '9':
			row = row*10 + int(c-'0')
		default:
			return row - 1, column - 1
		}
	}
	return row - 1, column - 1
}
