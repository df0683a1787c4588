package vision

import (
	"context"
	"image"
)

// The last step of reading: show each crop to Tesseract as it likes to see text.

// view says how ink is drawn for Tesseract, which scales every line to 36 or 48 pixels high.
type view struct {
	inkHeight int
	margin    image.Point
}

var mainView = view{inkHeight: 36, margin: image.Pt(10, 6)}

func (v view) draw(ink plane) plane {
	const maxWidth = 30000 // Tesseract's coordinates are 16-bit
	large := ink.resized(min(maxWidth, max(1, ink.w*v.inkHeight/ink.h)), v.inkHeight)
	line := newPlane(large.w+2*v.margin.X, large.h+2*v.margin.Y)
	for y := range large.h {
		copy(line.row(y + v.margin.Y)[v.margin.X:], large.row(y))
	}
	for i, level := range line.pix {
		line.pix[i] = ^level
	}
	return line
}

// readInk returns the words of each crop, in its own coordinates.
func readInk(ctx context.Context, r *recogniser, language string, inks []plane) ([][]Span, error) {
	if len(inks) == 0 {
		return nil, nil
	}
	lines := make([]plane, len(inks))
	for i, ink := range inks {
		lines[i] = mainView.draw(ink)
	}
	readings, err := r.recognise(ctx, language, lines)
	if err != nil {
		return nil, err
	}
	for i, words := range readings {
		var kept []Span
		for _, w := range words {
			toInk := func(x int) int { return (x - mainView.margin.X) * inks[i].w / (lines[i].w - 2*mainView.margin.X) }
			w.Box = inkBounds(inks[i], image.Rect(toInk(w.Box.Min.X), 0, toInk(w.Box.Max.X)+1, inks[i].h))
			if w.Text != "" && !w.Box.Empty() {
				kept = append(kept, w)
			}
		}
		readings[i] = kept
	}
	return readings, nil
}
