package vision

import (
	"image"
	"math"
)

// redrawn scores a template against the same thing drawn at another scale. That
// is not an enlargement: letters and borders snap to other pixels. So both are
// blurred a little, and each tile of the template may shift on its own.
type redrawn struct {
	template *Template
	soft     plane
	tiles    []image.Rectangle
}

var (
	tileSide = 8
	// maxShift is in half pixels of the template.
	maxShiftX, maxShiftY = 5, 3
	softness             = 1.5
	allowed              = 0.2
)

func newRedrawn(t *Template, scale float64) *redrawn {
	radius := softness * max(1, 1/scale)
	r := &redrawn{template: t, soft: t.grey.resampled(
		sampling{count: t.grey.w, step: 1, radius: radius}, sampling{count: t.grey.h, step: 1, radius: radius})}
	for y := 0; y == 0 || y+tileSide/2 < t.grey.h; y += tileSide / 2 {
		for x := 0; x == 0 || x+tileSide/2 < t.grey.w; x += tileSide / 2 {
			r.tiles = append(r.tiles, image.Rect(x, y, x+tileSide, y+tileSide).Intersect(t.grey.bounds()))
		}
	}
	return r
}

func (r *redrawn) score(screen *Image, box image.Rectangle, limit float64) float64 {
	t := r.template
	step := float64(box.Dx()) / float64(t.grey.w)
	window := box.Inset(-int(step * float64(maxShiftX+4) / 2)).Intersect(screen.Rect)
	axis := func(length, pixels, margin, shift int) sampling {
		step := float64(pixels) / float64(length)
		return sampling{count: 2*length + 2*shift, step: step / 2, radius: softness * max(1, step),
			start: float64(margin) + step/4 - float64(shift)*step/2}
	}
	seen := greyOf(screen.Sub(window)).resampled(
		axis(t.grey.w, box.Dx(), box.Min.X-window.Min.X, maxShiftX), axis(t.grey.h, box.Dy(), box.Min.Y-window.Min.Y, maxShiftY))
	worst, wrong := 0.0, 0
	for _, tile := range r.tiles {
		best := math.MaxInt
		for dy := range 2*maxShiftY + 1 {
			for dx := range 2*maxShiftX + 1 {
				gap := 0
				for y := tile.Min.Y; y < tile.Max.Y && gap < best; y++ {
					for x := tile.Min.X; x < tile.Max.X; x++ {
						if t.opaque(x, y) {
							gap = max(gap, abs(int(seen.row(2*y + dy)[2*x+dx])-int(r.soft.row(y)[x])))
						}
					}
				}
				best = min(best, gap)
			}
		}
		fault := float64(best) / (3 + allowed*float64(t.contrast))
		if fault > limit {
			return 0
		}
		if fault > 1 {
			wrong++
		}
		worst = max(worst, fault)
	}
	return scoreOf(worst, wrong, t.detail)
}
