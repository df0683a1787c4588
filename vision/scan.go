package vision

import (
	"context"
	"image"
)

// scoringBudget is how many pixels a scan compares in matching places before it
// settles for the first of each group of twins. Only a nearly featureless
// template, which matches at every pixel of an area, spends it.
const scoringBudget = 4 << 20

// scan finds the places that score at least DefaultThreshold at the template's
// own size. It gives the answers that scoring every place would give.
type scan struct {
	template *Template
	screen   *Image
	options  MatchOptions

	found   []Match
	settled int // how many matches nothing later can replace
	spent   int
	// takenUntil holds for each column the row above which a place is the twin of a settled match.
	takenUntil []int
	// culprit is the point of the screen that spoiled the last place, and is likely to spoil the next.
	culprit image.Point
}

func (t *Template) scan(ctx context.Context, in *scene, o MatchOptions) []Match {
	last := in.image.Rect.Size().Sub(t.Size())
	s := scan{template: t, screen: in.image, options: o, takenUntil: make([]int, last.X+1)}
	sieve, quarter := t.sieve(), in.shrunk(block)
	var columns []int
	for y := 0; y <= last.Y && ctx.Err() == nil; y++ {
		if y%block == 0 {
			columns = sieve.columns(columns[:0], quarter, y/block, last.X/block+1)
		}
		for _, column := range columns {
			for x := column * block; x < (column+1)*block && x <= last.X; x++ {
				if at := image.Pt(x, y); y >= s.takenUntil[x] && sieve.admits(s.screen, at) {
					s.try(at)
					if s.settled >= o.Limit || ctx.Err() != nil {
						return s.found
					}
				}
			}
		}
	}
	return s.found
}

func (s *scan) try(at image.Point) {
	t := s.template
	box := image.Rectangle{Min: at, Max: at.Add(t.Size())}
	if in := s.culprit.Sub(at); s.culprit.In(box) && t.blockFault(s.screen, at, in.X/block, in.Y/block) > 1 {
		return
	}
	var score float64
	if score, s.culprit = t.scoreAt(s.screen, at, 1); score < max(s.options.Threshold, DefaultThreshold) {
		return
	}
	s.found = append(s.found, Match{Score: score, Scale: 1, Box: box})
	s.spent += area(box)
	if score == 1 || s.spent > max(scoringBudget, 16*area(box)) {
		s.settled++
		reach := t.twinReach(box.Size())
		for x := max(0, at.X-reach.X+1); x < min(len(s.takenUntil), at.X+reach.X); x++ {
			s.takenUntil[x] = at.Y + reach.Y
		}
	}
}
