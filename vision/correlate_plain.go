//go:build !native

package vision

import (
	"image"
	"math"
)

func matchEngine() string { return "Go" }

// bestFit returns where in window the sum of squared differences from pattern
// is least. Only the mask's non-zero pixels count, unless the mask is empty.
func bestFit(window, pattern, mask plane) image.Point {
	last := image.Pt(window.w-pattern.w, window.h-pattern.h)
	// The middle is the likeliest place, and a good start cuts the other sums short.
	best := last.Div(2)
	least := squaredDistance(window, pattern, mask, best, math.MaxInt)
	for y := 0; y <= last.Y; y++ {
		for x := 0; x <= last.X; x++ {
			if sum := squaredDistance(window, pattern, mask, image.Pt(x, y), least); sum < least {
				best, least = image.Pt(x, y), sum
			}
		}
	}
	return best
}

// squaredDistance stops adding once it has reached the bound.
func squaredDistance(window, pattern, mask plane, at image.Point, bound int) int {
	sum := 0
	for y := 0; y < pattern.h && sum < bound; y++ {
		wanted := pattern.row(y)
		seen := window.row(at.Y + y)[at.X:][:len(wanted)]
		if mask.pix == nil {
			for x, level := range wanted {
				gap := int(level) - int(seen[x])
				sum += gap * gap
			}
			continue
		}
		for x, opacity := range mask.row(y) {
			gap := int(wanted[x]&opacity) - int(seen[x]&opacity)
			sum += gap * gap
		}
	}
	return sum
}
