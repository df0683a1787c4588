package vision

import (
	"cmp"
	"image"
	"slices"
)

// The second step of reading: keep the marks that may be letters, and join
// neighbours into lines.

const maxTextHeight = 160

// piece is a line in the making.
type piece struct {
	box     image.Rectangle
	tallest int // the height of its tallest mark
}

// findLines returns a box for each run of text.
func findLines(edges plane) []image.Rectangle {
	marks := findMarks(edges)
	slices.SortFunc(marks, func(a, b mark) int { return a.box.Min.Y - b.box.Min.Y })
	var pieces []piece
	for i, m := range marks {
		if m.box.Dy() <= maxTextHeight && !m.isFrame(edges) && !m.holdsWord(marks[i+1:]) {
			pieces = append(pieces, piece{box: m.box, tallest: m.box.Dy()})
		}
	}
	// Each round sees the taller boxes of the last, which reach further.
	for count := 0; count != len(pieces); {
		count = len(pieces)
		pieces = joinNeighbours(pieces)
	}
	boxes := make([]image.Rectangle, len(pieces))
	for i, p := range pieces {
		boxes[i] = p.box
	}
	return boxes
}

// holdsWord reports whether one of the later marks, sorted by their tops, is a word inside m.
func (m mark) holdsWord(later []mark) bool {
	const leastWordHeight = 7
	for _, inner := range later {
		if m.box.Dy() < 3*leastWordHeight || inner.box.Min.Y >= m.box.Max.Y {
			break
		}
		if h := inner.box.Dy(); h >= leastWordHeight && inner.box.Dx() >= 2*h && 3*h <= 2*m.box.Dy() && inner.box.In(m.box) {
			return true
		}
	}
	return false
}

// isFrame reports whether a mark is a control's border, or what the rules left of one.
func (m mark) isFrame(edges plane) bool {
	w, h := m.box.Dx(), m.box.Dy()
	// A line that only bends has about two edge pixels for each step along it.
	simple := m.pixels <= 3*(w+h)
	switch {
	case simple && m.ruleAbove && m.ruleBelow:
		return true
	case h >= 24 && m.pixels <= 5*(w+h) && (m.ruleAbove || m.ruleBelow || m.ruleUpright):
		return true
	case simple && m.ruleUpright && (m.ruleAbove || m.ruleBelow || w <= 8):
		return true
	case h >= 24 && w >= 24 && m.pixels*7 < w*h:
		return true
	case h >= 20 && w <= 3 && (m.ruleAbove || m.ruleBelow), h >= 26 && w <= 2:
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

func joinNeighbours(pieces []piece) []piece {
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(a.box.Min.Y-b.box.Min.Y, a.box.Min.X-b.box.Min.X) })
	var sets disjointSets
	for range pieces {
		sets.add()
	}
	grown := slices.Clone(pieces) // kept up to date at the roots
	for i, p := range pieces {
		a := p.box
		for j := i + 1; j < len(pieces) && pieces[j].box.Min.Y <= a.Max.Y+a.Dy()/2+4; j++ {
			if b := pieces[j].box; b.Min.X > a.Max.X+maxTextHeight || a.Min.X > b.Max.X+maxTextHeight || !sameLine(a, b) {
				continue
			}
			first, second := sets.root(i), sets.root(j)
			both := piece{grown[first].box.Union(grown[second].box), max(grown[first].tallest, grown[second].tallest)}
			// Without this limit one icon could chain a whole paragraph together.
			if both.box.Dy() <= max(14, 3*both.tallest/2+2) {
				sets.join(first, second)
				grown[min(first, second)] = both
			}
		}
	}
	var joined []piece
	for i, p := range grown {
		if sets.root(i) == i {
			joined = append(joined, p)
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
	case b.In(a) && (b.Dx() <= tall || 2*short >= tall):
		return true // the hole of a letter, or a letter that was left out
	case 3*shared >= 2*short && 2*short >= tall && (tall < 22 || 5*short >= 3*tall):
		return 6*gap <= 5*tall // letters and words
	case shared > 0 && short <= 6+tall/8 && b.Dx() <= 2*tall && tall > 6:
		return 10*gap <= 6*tall // punctuation
	case shared > 0 && b.Dx() <= short && 2*short <= tall+2:
		return gap <= tall/5 // a comma or a quotation mark
	case gap < 0 && b.Dx() <= tall && 2*short <= tall && b.Min.Y < a.Min.Y:
		return -shared <= tall/5 // a dot or an accent
	case gap < 0 && 2*tall <= max(a.Dx(), b.Dx()) && tall <= 6:
		return -shared <= 4 && max(a.Dx(), b.Dx()) < levelRuleLength // the parts of = and ÷
	}
	return false
}
