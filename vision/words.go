package vision

import (
	"context"
	"image"
)

// The last step of reading: show each crop to Tesseract as it likes to see
// text, large and black on white with a margin.

const lineHeight, sideMargin, topMargin = 36, 6, 6

// readInk returns the words of each crop, in its own coordinates.
func readInk(ctx context.Context, r *recogniser, language string, inks []plane) ([][]Span, error) {
	const signConfidence = 0.9
	readings := make([][]Span, len(inks))
	var lines []plane
	firstLine := map[int]int{} // of each ink that Tesseract is to read
	for i, ink := range inks {
		if sign := signOf(ink); sign != "" {
			readings[i] = []Span{{Text: sign, Box: inkBounds(ink, ink.bounds()), Confidence: signConfidence}}
			continue
		}
		firstLine[i] = len(lines)
		lines = append(lines, printed(ink))
		if isLoneGlyph(ink) {
			lines = append(lines, printed(repeated(ink)))
		}
	}
	if len(lines) == 0 {
		return readings, nil
	}
	results, err := r.recognise(ctx, language, lines)
	if err != nil {
		return nil, err
	}
	for i, j := range firstLine {
		if isLoneGlyph(inks[i]) {
			readings[i] = glyphOf(results[j], results[j+1], inks[i])
		} else {
			readings[i] = placeWords(results[j], lines[j], inks[i])
		}
	}
	return readings, nil
}

func printed(ink plane) plane {
	const maxWidth = 30000 // Tesseract's coordinates are 16-bit
	large := ink.resized(min(maxWidth, max(1, ink.w*lineHeight/ink.h)), lineHeight)
	line := newPlane(large.w+2*sideMargin, large.h+2*topMargin)
	for y := range large.h {
		copy(line.row(y + topMargin)[sideMargin:], large.row(y))
	}
	for i, level := range line.pix {
		line.pix[i] = ^level
	}
	return line
}

// placeWords moves boxes from the printed line back to its ink, and fits them to it.
func placeWords(words []Span, line, ink plane) []Span {
	toInk := func(x int) int { return (x - sideMargin) * ink.w / (line.w - 2*sideMargin) }
	var placed []Span
	for _, w := range words {
		w.Box = inkBounds(ink, image.Rect(toInk(w.Box.Min.X), 0, toInk(w.Box.Max.X)+1, ink.h))
		if w.Text != "" && !w.Box.Empty() {
			placed = append(placed, w)
		}
	}
	return placed
}
