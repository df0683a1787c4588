package vision

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// redrawn scores a template against the same thing drawn at another scale. That
// is not an enlargement: letters and borders snap to other pixels. So both are
// blurred a little, and each tile of the template may shift on its own.
type redrawn struct {
	template *Template
	soft     plane
	// sure masks out the rim, where blur mixes in whatever lies around the template.
	sure  plane
	tiles []image.Rectangle
	// telling holds a few tiles that lie apart and have the most contrast.
	telling []image.Rectangle
}

const (
	tileSide = 8
	// Shifts are in half pixels of the template.
	maxShiftX, maxShiftY = 7, 3
	// The radius of the blur, in pixels of the template. Hinting moves strokes up and down most.
	blurX, blurY = 1.5, 2.5
	// A pixel may differ by these shares of the contrast around its tile and in the whole template.
	nearShare, wholeShare = 0.21, 0.04
)

func newRedrawn(t *Template, scale float64) *redrawn {
	coarseness := max(1, 1/scale)
	across := sampling{count: t.grey.w, step: 1, radius: blurX * coarseness}
	down := sampling{count: t.grey.h, step: 1, radius: blurY * coarseness}
	r := &redrawn{template: t, soft: t.grey.resampled(across, down), sure: t.mask.resampled(across, down)}
	inner := t.grey.bounds().Inset(min(2, t.grey.w/8, t.grey.h/8))
	for i, opacity := range r.sure.pix {
		if opacity < 0xff || !image.Pt(i%r.sure.w, i/r.sure.w).In(inner) {
			r.sure.pix[i] = 0
		}
	}
	if countOpaque(r.sure) == 0 {
		r.sure = t.mask
	}
	for y := 0; y == 0 || y+tileSide/2 < t.grey.h; y += tileSide / 2 {
		for x := 0; x == 0 || x+tileSide/2 < t.grey.w; x += tileSide / 2 {
			r.tiles = append(r.tiles, image.Rect(x, y, x+tileSide, y+tileSide).Intersect(t.grey.bounds()))
		}
	}
	// The middle, where a label is, tells soonest that a place is wrong.
	offCentre := func(tile image.Rectangle) int {
		return abs(tile.Min.X+tile.Max.X-t.grey.w) + 4*abs(tile.Min.Y+tile.Max.Y-t.grey.h)
	}
	slices.SortStableFunc(r.tiles, func(a, b image.Rectangle) int { return offCentre(a) - offCentre(b) })
	r.telling = r.tellingTiles()
	return r
}

func (r *redrawn) tellingTiles() (telling []image.Rectangle) {
	const count = 8
	tiles := slices.Clone(r.tiles[:min(len(r.tiles), 64*count)])
	slices.SortStableFunc(tiles, func(a, b image.Rectangle) int { return cmp.Compare(r.allowance(b), r.allowance(a)) })
	for _, tile := range tiles {
		if len(telling) < count && !slices.ContainsFunc(telling, tile.Overlaps) {
			telling = append(telling, tile)
		}
	}
	return telling
}

// rulesOut reports whether a telling tile has a fault over the limit wherever
// the box is moved within slack pixels. That is far cheaper than aligning it.
func (r *redrawn) rulesOut(screen *Image, box image.Rectangle, slack int, limit float64) bool {
	reach := image.Pt(maxShiftX+2*slack*r.soft.w/box.Dx()+1, maxShiftY+2*slack*r.soft.h/box.Dy()+1)
	return slices.ContainsFunc(r.telling, func(tile image.Rectangle) bool {
		most := int(limit * r.allowance(tile))
		return r.leastGap(r.sample(screen, box, tile, reach), tile, most, most+1) > most
	})
}

// score gives 0 as soon as it meets a fault over the limit.
func (r *redrawn) score(screen *Image, box image.Rectangle, limit float64) float64 {
	t := r.template
	seen := r.sample(screen, box, t.grey.bounds(), image.Pt(maxShiftX, maxShiftY))
	worst, wrong := 0.0, 0
	for _, tile := range r.tiles {
		allowance := r.allowance(tile)
		fault := float64(r.leastGap(seen, tile, int(min(worst, 1)*allowance), math.MaxInt)) / allowance
		if fault > limit {
			return 0
		}
		if fault > 1 {
			wrong++
		}
		worst = max(worst, fault)
	}
	return scoreOf(max(worst, r.colourFault(Resize(screen.Sub(box), t.grey.w, t.grey.h))), wrong, t.detail)
}

func (r *redrawn) allowance(tile image.Rectangle) float64 {
	around := tile.Inset(-tileSide / 4).Intersect(r.soft.bounds())
	darkest, lightest := uint8(0xff), uint8(0)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		row := r.soft.row(y)[around.Min.X:around.Max.X]
		darkest, lightest = min(darkest, slices.Min(row)), max(lightest, slices.Max(row))
	}
	return 2 + nearShare*float64(lightest-darkest) + wholeShare*float64(r.template.contrast)
}

// sampled is the screen, blurred, at every half pixel of a part of the template
// and as far around it as its tiles may shift.
type sampled struct {
	plane
	corner, reach image.Point
}

func (r *redrawn) sample(screen *Image, box, part image.Rectangle, reach image.Point) sampled {
	axis := func(length, pixels, origin, from, to, shift int, blur float64) sampling {
		step := float64(pixels) / float64(length)
		return sampling{
			count: 2 * (to - from + shift), step: step / 2, radius: blur * max(1, step),
			start: float64(origin) + step/4 + float64(2*from-shift)*step/2,
		}
	}
	across := axis(r.soft.w, box.Dx(), box.Min.X, part.Min.X, part.Max.X, reach.X, blurX)
	down := axis(r.soft.h, box.Dy(), box.Min.Y, part.Min.Y, part.Max.Y, reach.Y, blurY)
	left, right := across.extent()
	top, bottom := down.extent()
	window := screen.Sub(image.Rect(left, top, right, bottom))
	across.start -= float64(window.Rect.Min.X)
	down.start -= float64(window.Rect.Min.Y)
	return sampled{plane: greyOf(window).resampled(across, down), corner: part.Min, reach: reach}
}

// leastGap is a tile's worst pixel at its best shift, or at any shift that is
// good enough. It is never more than the ceiling.
func (r *redrawn) leastGap(seen sampled, tile image.Rectangle, enough, ceiling int) int {
	least := ceiling
	for i := 0; i <= 2*seen.reach.Y; i++ {
		for j := 0; j <= 2*seen.reach.X && least > enough; j++ {
			dx, dy := seen.reach.X+outwards(j)-2*seen.corner.X, seen.reach.Y+outwards(i)-2*seen.corner.Y
			gap := 0
			for y := tile.Min.Y; y < tile.Max.Y && gap < least; y++ {
				levels, wanted, opacity := seen.row(2*y+dy), r.soft.row(y), r.sure.row(y)
				for x := tile.Min.X; x < tile.Max.X; x++ {
					gap = max(gap, abs(int(levels[2*x+dx])-int(wanted[x]))&int(opacity[x]))
				}
			}
			least = min(least, gap)
		}
	}
	return least
}

// outwards counts 0, 1, -1, 2, -2 and so on.
func outwards(i int) int { return (i + 1) / 2 * (i%2*2 - 1) }

// colourFault compares the mean hue of each tile, and the mean brightness of the whole.
func (r *redrawn) colourFault(seen *Image) float64 {
	t := r.template
	worst, light, pixels := 0, 0, 1
	for _, tile := range r.tiles {
		blue, red, count := 0, 0, 1
		for y := tile.Min.Y; y < tile.Max.Y; y++ {
			for x := tile.Min.X; x < tile.Max.X; x++ {
				if t.opaque(x, y) {
					gap, blueGap, redGap := colourGaps(pixelAt(seen.row(y), x*pixelBytes), pixelAt(t.image.row(y), x*pixelBytes))
					light, blue, red, count = light+gap, blue+blueGap, red+redGap, count+1
				}
			}
		}
		worst, pixels = max(worst, max(abs(blue), abs(red))/count), pixels+count
	}
	contrast := float64(t.contrast)
	return max(float64(worst)/(3+0.16*contrast), float64(abs(light)/pixels)/(3+0.06*contrast))
}
