package vision

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"
)

// sketch is a pattern shrunk to a few cells, to rank the places on a screen shrunk alike.
type sketch struct {
	factor int
	size   image.Point
	cells  []cell // the darkest and the lightest in turn
}

type cell struct {
	x, y, level int
	// bound is the sum of squared differences, up to this cell, that a likely
	// place stays under. A plain area of any shade does not.
	bound int
}

// newSketch shrinks as far as leaves the given number of cells.
func newSketch(grey, mask plane, leastCells int) *sketch {
	s := &sketch{factor: 1}
	for min(grey.w, grey.h) >= 2 {
		half := mask.halved()
		needed := leastCells
		if s.factor < block {
			needed = min(needed, 12) // searching above quarter size is slow
		}
		if countOpaque(half) < needed {
			break
		}
		grey, mask, s.factor = grey.halved(), half, 2*s.factor
	}
	s.size = grey.bounds().Size()

	var cells []cell
	for i, level := range grey.pix {
		if mask.pix[i] == 0xff {
			cells = append(cells, cell{x: i % grey.w, y: i / grey.w, level: int(level)})
		}
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return a.level - b.level })
	cells = withoutRim(cells, grey.bounds())
	const maxCells, noise = 256, 4
	var sum, squares int
	for i := range min(len(cells), maxCells) {
		c := cells[i/2]
		if i%2 == 1 {
			c = cells[len(cells)-1-i/2]
		}
		sum, squares = sum+c.level, squares+c.level*c.level
		c.bound = (squares-sum*sum/(i+1))*9/10 + (i+1)*noise*noise
		s.cells = append(s.cells, c)
	}
	return s
}

// withoutRim drops the outer cells, which on the screen take in some of the
// surroundings, unless the inner ones show nothing. Cells are sorted by level.
func withoutRim(cells []cell, bounds image.Rectangle) []cell {
	const leastCells, leastRange = 8, 12
	inner := slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return !image.Pt(c.x, c.y).In(bounds.Inset(1)) })
	if len(inner) < leastCells || inner[len(inner)-1].level-inner[0].level < leastRange {
		return cells
	}
	return inner
}

func countOpaque(mask plane) int {
	count := 0
	for _, opacity := range mask.pix {
		count += int(opacity / 0xff)
	}
	return count
}

type guess struct{ x, y, distance int }

// guesses returns up to count corners, the most alike first and none beside a
// better one. With onlyLikely, it drops places as soon as they pass a bound.
func (s *sketch) guesses(in *scene, onlyLikely bool, count int) []image.Point {
	screen := in.shrunk(s.factor)
	// Of each square of neighbours, only the best is kept.
	const square = 2
	columns, rows := screen.w-s.size.X+1, screen.h-s.size.Y+1
	var all []guess
	row := make([]guess, 0, columns)
	bestOfSquare := make([]int, columns/square+1) // as an index into all, plus 1
	for y := range rows {
		if y%square == 0 {
			clear(bestOfSquare)
		}
		for _, g := range s.measureRow(row[:columns], screen, y, onlyLikely) {
			if best := &bestOfSquare[g.x/square]; *best == 0 {
				all = append(all, g)
				*best = len(all)
			} else if g.distance < all[*best-1].distance {
				all[*best-1] = g
			}
		}
	}
	slices.SortFunc(all, func(a, b guess) int { return cmp.Or(a.distance-b.distance, a.y-b.y, a.x-b.x) })

	var corners []image.Point
	reach := image.Pt(max(2, s.size.X/4)*s.factor, max(2, s.size.Y/4)*s.factor)
	for _, g := range all {
		if len(corners) == count {
			break
		}
		at := image.Pt(g.x, g.y).Mul(s.factor)
		beside := func(p image.Point) bool { return abs(p.X-at.X) < reach.X && abs(p.Y-at.Y) < reach.Y }
		if !slices.ContainsFunc(corners, beside) {
			corners = append(corners, at)
		}
	}
	return corners
}

// cellsPerCheck is how many cells are added to a distance before it is held against the bound.
const cellsPerCheck = 4

// measureRow fills row with the distance of each place in it.
func (s *sketch) measureRow(row []guess, screen plane, y int, onlyLikely bool) []guess {
	row = s.placesInRow(row, screen, y, onlyLikely)
	cells := s.cells
	for ; len(cells) >= cellsPerCheck && len(row) > 0; cells = cells[cellsPerCheck:] {
		bound := math.MaxInt
		if onlyLikely {
			bound = cells[cellsPerCheck-1].bound
		}
		row = addCells(row, screen, y, (*[cellsPerCheck]cell)(cells), bound)
	}
	for _, c := range cells {
		for i := range row {
			gap := int(screen.row(y + c.y)[c.x+row[i].x]) - c.level
			row[i].distance += gap * gap
		}
	}
	return row
}

// placesInRow fills row with its places. With onlyLikely it leaves out the plain
// stretches that fail the first check, eight places at a time.
func (s *sketch) placesInRow(row []guess, screen plane, y int, onlyLikely bool) []guess {
	count, kept := len(row), row[:0]
	var under [cellsPerCheck][]uint8
	skips := onlyLikely && len(s.cells) >= cellsPerCheck
	for i := 0; skips && i < cellsPerCheck; i++ {
		under[i] = screen.row(y + s.cells[i].y)[s.cells[i].x:]
	}
	for start := 0; start < count; start += 8 {
		if skips && start+8 <= count {
			distance, uneven := 0, uint64(0)
			for i := range under {
				levels := word(under[i], start)
				gap := int(uint8(levels)) - s.cells[i].level
				distance, uneven = distance+gap*gap, uneven|(levels^bits.RotateLeft64(levels, 8))
			}
			if uneven == 0 && distance > s.cells[cellsPerCheck-1].bound {
				continue
			}
		}
		for x := start; x < min(start+8, count); x++ {
			kept = append(kept, guess{x: x, y: y})
		}
	}
	return kept
}

// addCells adds to each place's distance, and keeps the places that stay within the bound.
func addCells(row []guess, screen plane, y int, cells *[cellsPerCheck]cell, bound int) []guess {
	under := func(c cell) []uint8 { return screen.row(y + c.y)[c.x:] }
	first, second, third, fourth := under(cells[0]), under(cells[1]), under(cells[2]), under(cells[3])
	kept := 0
	for _, g := range row {
		a, b := int(first[g.x])-cells[0].level, int(second[g.x])-cells[1].level
		c, d := int(third[g.x])-cells[2].level, int(fourth[g.x])-cells[3].level
		if g.distance += a*a + b*b + c*c + d*d; g.distance <= bound {
			row[kept] = g
			kept++
		}
	}
	return row[:kept]
}
