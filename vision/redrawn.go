package vision

import (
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
	return r
}

// score gives 0 as soon as it meets a fault over the limit.
func (r *redrawn) score(screen *Image, box image.Rectangle, limit float64) float64 {
	t := r.template
	seen := r.sample(screen, box)
	worst, wrong := 0.0, 0
	for _, tile := range r.tiles {
		allowance := r.allowance(tile)
		fault := float64(r.leastGap(seen, tile, int(min(worst, 1)*allowance))) / allowance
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

// sample returns the screen around box, blurred, at every half pixel of the template.
func (r *redrawn) sample(screen *Image, box image.Rectangle) plane {
	window := box.Inset(-box.Dx() * (maxShiftX + 4) / (2 * r.soft.w)).Intersect(screen.Rect)
	axis := func(length, pixels, margin, shift int, blur float64) sampling {
		step := float64(pixels) / float64(length)
		return sampling{
			count: 2 * (length + shift), step: step / 2, radius: blur * max(1, step),
			start: float64(margin) + step/4 - float64(shift)*step/2,
		}
	}
	margin := box.Min.Sub(window.Min)
	return greyOf(screen.Sub(window)).resampled(
		axis(r.soft.w, box.Dx(), margin.X, maxShiftX, blurX), axis(r.soft.h, box.Dy(), margin.Y, maxShiftY, blurY))
}

// leastGap is a tile's worst pixel at its best shift, or at any shift that is good enough.
func (r *redrawn) leastGap(seen plane, tile image.Rectangle, enough int) int {
	least := math.MaxInt
	for i := 0; i <= 2*maxShiftY; i++ {
		for j := 0; j <= 2*maxShiftX && least > enough; j++ {
			dx, dy := maxShiftX+outwards(j), maxShiftY+outwards(i)
			gap := 0
			for y := tile.Min.Y; y < tile.Max.Y && gap < least; y++ {
				levels, wanted, opacity := seen.row(2*y + dy)[dx:], r.soft.row(y), r.sure.row(y)
				for x := tile.Min.X; x < tile.Max.X; x++ {
					gap = max(gap, abs(int(levels[2*x])-int(wanted[x]))&int(opacity[x]))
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
