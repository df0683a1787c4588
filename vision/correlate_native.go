//go:build native

package vision

import (
	"image"
	"runtime"

	"gocv.io/x/gocv"
)

func matchEngine() string { return "OpenCV " + gocv.OpenCVVersion() }

// bestFit returns where in window the sum of squared differences from pattern
// is least. Only the mask's non-zero pixels count, unless the mask is empty.
func bestFit(window, pattern, mask plane) image.Point {
	seen, wanted, counted, sums := matOf(window), matOf(pattern), matOf(mask), gocv.NewMat()
	defer seen.Close()
	defer wanted.Close()
	defer counted.Close()
	defer sums.Close()
	gocv.MatchTemplate(seen, wanted, &sums, gocv.TmSqdiff, counted)
	runtime.KeepAlive([]plane{window, pattern, mask})
	_, _, best, _ := gocv.MinMaxLoc(sums)
	return best
}

// matOf shares p's pixels.
func matOf(p plane) gocv.Mat {
	mat, err := gocv.NewMatFromBytes(p.h, p.w, gocv.MatTypeCV8U, p.pix)
	if err != nil { // p is empty
		return gocv.NewMat()
	}
	return mat
}
