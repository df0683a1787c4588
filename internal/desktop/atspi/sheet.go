//go:build linux

package atspi

import (
	"context"
	"fmt"
	"image"

	"github.com/cuscript/cuscript/internal/desktop"
)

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
