package vision

import (
	"cmp"
	"image"
	"slices"
)

// The second step of reading: keep the marks that may be letters, and join
// neighbours into lines.

const maxTextHeight = 160

// findLines returns a box for each run of text.
func findLines(edges plane) []image.Rectangle {
	var boxes []image.Rectangle
	for _, m := range findMarks(edges) {
		if m.box.Dy() <= maxTextHeight && !m.isFrame(edges) {
			boxes = append(boxes, m.box)
		}
	}
	// Each round sees the taller boxes of the last, which reach further.
	for count := 0; count != len(boxes); {
		count = len(boxes)
		boxes = joinNeighbours(boxes)
	}
	return boxes
}

// isFrame reports whether a mark is a control's border, or what the rules left of one.
func (m mark) isFrame(edges plane) bool {
	w, h := m.box.Dx(), m.box.Dy()
	// A line that only bends has about two edge pixels for each step along it.
	simple := m.pixels <= 3*(w+h)
	switch {
	case simple && m.ruleAbove && m.ruleBelow:
		return true
	case simple && m.ruleUpright && (m.ruleAbove || m.ruleBelow || w <= 8):
		return true
	case h >= 24 && w >= 24 && m.pixels*7 < w*h:
		return true
	case h >= 20 && w <= 3 && (m.ruleAbove || m.ruleBelow):
		return true
	}
	return w >= 12 && h >= 12 && m.pixels <= 7*(w+h) && hasStraightSides(edges, m.box)
}

// hasStraightSides reports whether edges run along the middle of all four sides of a box.
func hasStraightSides(edges plane, box image.Rectangle) bool {
	inset := min(box.Dx(), box.Dy()) / 5
	along := func(from, step image.Point, length int, flags uint8) bool {
		for i := inset; i < length-inset; i++ {
			if p := from.Add(step.Mul(i)); edges.row(p.Y)[p.X]&flags == 0 {
				return false
			}
		}
		return true
	}
	level := func(y int) bool { return along(image.Pt(box.Min.X, y), image.Pt(1, 0), box.Dx(), topEdge|levelRule) }
	upright := func(x int) bool { return along(image.Pt(x, box.Min.Y), image.Pt(0, 1), box.Dy(), sideEdge|uprightRule) }
	return (level(box.Min.Y) || level(box.Min.Y+1)) && (level(box.Max.Y-1) || level(box.Max.Y-2)) &&
		(upright(box.Min.X) || upright(box.Min.X+1)) && (upright(box.Max.X-1) || upright(box.Max.X-2))
}

func joinNeighbours(boxes []image.Rectangle) []image.Rectangle {
	slices.SortFunc(boxes, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	var sets disjointSets
	for range boxes {
		sets.add()
	}
	for i, a := range boxes {
		for j := i + 1; j < len(boxes) && boxes[j].Min.Y <= a.Max.Y+a.Dy(); j++ {
			if b := boxes[j]; b.Min.X < a.Max.X+maxTextHeight && a.Min.X < b.Max.X+maxTextHeight && sameLine(a, b) {
				sets.join(i, j)
			}
		}
	}
	var joined []image.Rectangle
	for i := len(boxes) - 1; i >= 0; i-- {
		if root := sets.root(i); root != i {
			boxes[root] = boxes[root].Union(boxes[i])
		} else {
			joined = append(joined, boxes[i])
		}
	}
	return joined
}

func sameLine(a, b image.Rectangle) bool {
	if a.Dy() < b.Dy() {
		a, b = b, a
	}
	tall, short := a.Dy(), b.Dy()
	gap := max(a.Min.X, b.Min.X) - min(a.Max.X, b.Max.X)
	shared := min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y)
	switch {
	case gap < 0 && shared == short:
		return true // one lies within the other
	case 2*shared >= short && 2*short >= tall:
		return 10*gap <= 7*tall // letters and words
	case shared > 0 && 2*short < tall && b.Dx() <= 2*tall:
		return 10*gap <= 6*tall && short <= 6+tall/8 || gap <= tall/4 // punctuation
	case gap < 0 && b.Dx() <= tall && 2*short <= tall && b.Min.Y < a.Min.Y:
		return -shared <= tall/5 // a dot or an accent
	case gap < 0 && 2*tall <= max(a.Dx(), b.Dx()) && tall <= 6:
		return -shared <= 4 && max(a.Dx(), b.Dx()) < levelRuleLength // the parts of = and ÷
	}
	return false
}
