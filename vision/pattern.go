package vision

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"sync"
)

// pattern is a template at one scale, ready for the search by likeness: rank
// places on a shrunken screen, align the best by correlation, and score those.
// It serves where the sieve cannot: other scales, low thresholds and misses.
type pattern struct {
	template   *Template
	scale      float64
	grey, mask plane
	sketch     *sketch
	rough      func() *sketch
	redrawn    func() *redrawn
}

func (t *Template) patternAt(scale float64) *pattern {
	if known, ok := t.patterns.Load(scale); ok {
		return known.(*pattern)
	}
	size := t.sizeAt(scale)
	p := &pattern{template: t, scale: scale, grey: t.grey.resized(size.X, size.Y), mask: t.mask.resized(size.X, size.Y)}
	for i, opacity := range p.mask.pix {
		p.mask.pix[i] = opacity / 0xff * 0xff
	}
	p.sketch = newSketch(p.grey, p.mask, 64)
	p.rough = sync.OnceValue(func() *sketch { return newSketch(p.grey, p.mask, 8) })
	p.redrawn = sync.OnceValue(func() *redrawn { return newRedrawn(t, scale) })
	t.patterns.Store(scale, p)
	return p
}

// likely scores the places that look enough like the pattern to be a match.
func (p *pattern) likely(ctx context.Context, in *scene, o MatchOptions) []Match {
	// Rows of like controls cannot be ranked when shrunk, so the search goes
	// on until this many places in a row have missed.
	const patience = 48
	limit := math.Inf(1)
	if o.Threshold >= DefaultThreshold {
		limit = nearMiss
	}
	var places []Match
	misses := 0
	for _, guess := range p.sketch.guesses(in, true, o.Limit+2*patience) {
		if misses == patience || ctx.Err() != nil {
			break
		}
		misses++
		if p.scale != 1 && limit == nearMiss && p.redrawn().rulesOut(in.image, p.boxAt(in.image, guess), slackOf(p.sketch.factor), limit) {
			continue
		}
		place := p.score(in.image, p.align(in.image, guess, p.sketch.factor), limit)
		if o.accepts(place) {
			misses = 0
		}
		places = append(places, place)
	}
	slices.SortFunc(places, func(a, b Match) int {
		return cmp.Or(a.Box.Min.Y-b.Box.Min.Y, a.Box.Min.X-b.Box.Min.X)
	})
	return slices.DeleteFunc(places, func(m Match) bool { return m.Score == 0 })
}

// nearMiss is the fault up to which a place at another scale is scored in full.
const nearMiss = 1.5

// closest scores the few places most like the pattern, however unlike it they are.
func (p *pattern) closest(ctx context.Context, in *scene) []Match {
	const count = 4
	sketch := p.sketch
	guesses := sketch.guesses(in, true, count)
	if len(guesses) == 0 {
		sketch = p.rough()
		guesses = sketch.guesses(in, false, count)
	}
	var places []Match
	for _, guess := range guesses {
		if ctx.Err() == nil {
			places = append(places, p.score(in.image, p.align(in.image, guess, sketch.factor), math.Inf(1)))
		}
	}
	return places
}

// boxAt returns the pattern's box at a guess, moved onto the screen.
func (p *pattern) boxAt(screen *Image, guess image.Point) image.Rectangle {
	last := screen.Rect.Max.Sub(p.grey.bounds().Size())
	return p.grey.bounds().Add(image.Pt(min(guess.X, last.X), min(guess.Y, last.Y)))
}

// slackOf is how far off a guess may be when made on a screen shrunk by factor.
func slackOf(factor int) int { return factor/2 + 1 }

// align returns the box near a guess where the pattern fits best.
func (p *pattern) align(screen *Image, guess image.Point, factor int) image.Rectangle {
	window := p.boxAt(screen, guess).Inset(-slackOf(factor)).Intersect(screen.Rect)
	var mask plane
	if p.template.masked {
		mask = p.mask
	}
	at := window.Min.Add(bestFit(greyOf(screen.Sub(window)), p.grey, mask))
	return p.grey.bounds().Add(at)
}

// score gives 0 as soon as it meets a fault over the limit.
func (p *pattern) score(screen *Image, box image.Rectangle, limit float64) Match {
	place := Match{Scale: p.scale, Box: box}
	if p.scale == 1 {
		place.Score, _ = p.template.scoreAt(screen, box.Min, limit)
	} else if p.template.outlineShows(screen, box) {
		place.Score = p.redrawn().score(screen, box, limit)
	}
	return place
}
