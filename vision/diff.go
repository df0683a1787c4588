package vision

import (
	"bytes"
	"image"
)

// Difference says how many pixels differ, and the box that holds them.
type Difference struct {
	Pixels int
	Box    image.Rectangle
}

// Diff finds the pixels in which a channel differs by more than tolerance. The
// box is in a's coordinates. Images of different sizes differ everywhere.
func Diff(a, b *Image, tolerance int) Difference {
	if a.Rect.Size() != b.Rect.Size() {
		return Difference{Pixels: max(area(a.Rect), area(b.Rect)), Box: a.Rect}
	}
	var d Difference
	for y := range a.Rect.Dy() {
		rowA, rowB := a.row(y), b.row(y)
		if bytes.Equal(rowA, rowB) {
			continue
		}
		left, right := a.Rect.Dx(), 0
		for x := range a.Rect.Dx() {
			p, q := pixelAt(rowA, x*pixelBytes), pixelAt(rowB, x*pixelBytes)
			if (p^q)<<8 != 0 && channelGap(p, q) > tolerance {
				d.Pixels++
				left, right = min(left, x), x+1
			}
		}
		if left < right {
			d.Box = d.Box.Union(image.Rect(left, y, right, y+1).Add(a.Rect.Min))
		}
	}
	return d
}

// channelGap is the largest difference between two pixels in any one channel.
func channelGap(p, q uint32) int {
	gap := func(shift int) int { return abs(int(p>>shift&0xff) - int(q>>shift&0xff)) }
	return max(gap(0), gap(8), gap(16))
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func abs[T int | float32 | float64](v T) T {
	if v < 0 {
		return -v
	}
	return v
}
