package vision

import (
	"image"
	"math"
)

// A score is set by the worst spot of a place, not by its average: one wrong
// digit on a wide button must be enough to refuse it. The fault of a spot is its
// difference from the template, in units of what is allowed there.

// scoreOf is at least DefaultThreshold exactly when the worst fault is at most
// 1. Below that, it also falls with the share of the picture that is wrong.
func scoreOf(worst float64, wrong, detail int) float64 {
	const hopeless = 5
	return (1 - (1-DefaultThreshold)*min(worst, hopeless)) * max(0, 1-float64(wrong)/float64(detail+1))
}

// allowance is by how many grey levels a spot in the given block may differ.
// Compression leaves its noise near edges, in proportion to their contrast.
func (t *Template) allowance(blockX, blockY int) int {
	return 3 + (8*t.contrast+8*int(t.relief.pix[blockY*t.relief.w+blockX]))/100
}

// spot returns the steps to the far corner of the spot at (x, y): a square of
// 2 by 2 pixels, or less where that would leave the opaque part.
func (t *Template) spot(x, y int) (dx, dy int) {
	if t.opaque(x+1, y) {
		dx = 1
	}
	if t.opaque(x, y+1) && t.opaque(x+dx, y+1) {
		dy = 1
	}
	return dx, dy
}

// colourGaps returns how much brighter p is than q and, that aside, how much bluer and redder.
func colourGaps(p, q uint32) (light, blue, red int) {
	light = brightness(p) - brightness(q)
	return light, int(p&0xff) - int(q&0xff) - light, int(p>>16&0xff) - int(q>>16&0xff) - light
}

// blockFault is the worst fault in one block, with the template's corner at a point of the screen.
func (t *Template) blockFault(screen *Image, at image.Point, blockX, blockY int) float64 {
	left, top := blockX*block, blockY*block
	// One more row and column, for the spots on the block's edge.
	w, h := min(block+1, t.grey.w-left), min(block+1, t.grey.h-top)
	var gaps [block + 1][block + 1]int
	var blue, red, count int
	changed := false
	for y := range h {
		seen, wanted := screen.Pix[screen.offset(at.X+left, at.Y+top+y):], t.image.row(top + y)[left*pixelBytes:]
		for x, opacity := range t.mask.row(top + y)[left:][:w] {
			p, q := pixelAt(seen, x*pixelBytes), pixelAt(wanted, x*pixelBytes)
			count += int(opacity & 1)
			if opacity == 0 || (p^q)<<8 == 0 {
				continue
			}
			changed = true
			gap, blueGap, redGap := colourGaps(p, q)
			gaps[y][x], blue, red = gap, blue+blueGap, red+redGap
		}
	}
	if !changed {
		return 0
	}
	// JPEG blurs colour more than brightness, so colour is averaged over the
	// block, and a sliver of a block has less say.
	worst := 4 * max(abs(blue), abs(red)) / max(count, min(block*block, len(t.grey.pix)))
	for y := range min(block, h) {
		for x := range min(block, w) {
			if t.opaque(left+x, top+y) {
				dx, dy := t.spot(left+x, top+y)
				sum := gaps[y][x] + gaps[y][x+dx] + gaps[y+dy][x] + gaps[y+dy][x+dx]
				// A lone pixel has twice the allowance: it tells a fine pattern from its mean.
				worst = max(worst, abs(sum), 2*abs(gaps[y][x]))
			}
		}
	}
	return float64(worst) / float64(4*t.allowance(blockX, blockY))
}

// scoreAt scores the template at its own size. It gives up at the first block
// whose fault is over the limit, and returns 0 and where on the screen that is.
func (t *Template) scoreAt(screen *Image, at image.Point, limit float64) (score float64, culprit image.Point) {
	worst, wrong := 0.0, 0
	for y := range t.relief.h {
		for x := range t.relief.w {
			fault := t.blockFault(screen, at, x, y)
			if fault > limit {
				return 0, at.Add(image.Pt(x*block+block/2, y*block+block/2))
			}
			if fault > 1 {
				wrong++
			}
			worst = math.Max(worst, fault)
		}
	}
	if !t.outlineShows(screen, image.Rectangle{Min: at, Max: at.Add(t.Size())}) {
		return 0, at
	}
	return scoreOf(worst, wrong, t.detail), at
}

// outlineShows keeps a shape of one colour on a transparent ground from
// matching every patch of that colour: most of the ground must differ from it.
func (t *Template) outlineShows(screen *Image, box image.Rectangle) bool {
	if !t.masked || !t.flat() {
		return true
	}
	var shape uint32
	for i, opacity := range t.mask.pix {
		if opacity != 0 {
			shape = pixelAt(t.image.row(i/t.mask.w), i%t.mask.w*pixelBytes)
			break
		}
	}
	const visibleGap, neededPercent = 16, 85
	ground, differing := 0, 0
	for i, opacity := range t.mask.pix {
		if opacity == 0 {
			x, y := i%t.mask.w*box.Dx()/t.mask.w, i/t.mask.w*box.Dy()/t.mask.h
			ground++
			if channelGap(shape, pixelAt(screen.Pix, screen.offset(box.Min.X+x, box.Min.Y+y))) > visibleGap {
				differing++
			}
		}
	}
	return 100*differing >= neededPercent*ground
}
