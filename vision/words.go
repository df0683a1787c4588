package vision

import (
	"image"
	"slices"
	"strings"
)

// The last step of reading: show each crop to Tesseract, black on white with a
// margin. Its time grows with the width of what it is shown, so a crop is read
// small first, and larger only if that leaves doubt.

const (
	// lineHeight is the height of Tesseract's network. It would rescale any other.
	lineHeight = 36
	// sideMargin is narrow, as Tesseract imagines quotation marks in a wide one.
	sideMargin = 2
	// The heights at which tall letters are shown.
	quickSize, carefulSize = 15, 20
	// The confidences that make a second reading needless. No dictionary guards digits.
	sureOfWords, sureOfDigits = 0.5, 0.9
)

// lineReader returns the words that Tesseract finds in a printed line.
type lineReader func(line plane) ([]Span, error)

// readInk returns the words of a crop, in its own coordinates.
func readInk(read lineReader, ink plane) ([]Span, error) {
	const signConfidence = 0.9
	if sign := signOf(ink); sign != "" {
		return []Span{{Text: sign, Box: inkBounds(ink, ink.bounds()), Confidence: signConfidence}}, nil
	}
	if isLoneGlyph(ink) {
		return readGlyph(read, ink)
	}
	quick, err := readAtSize(read, ink, quickSize)
	if err != nil || isSure(quick) {
		return quick, err
	}
	careful, err := readAtSize(read, ink, carefulSize)
	if meanConfidence(quick) > meanConfidence(careful) {
		return quick, err
	}
	return careful, err
}

func readGlyph(read lineReader, ink plane) ([]Span, error) {
	alone, err := read(printed(ink, carefulSize))
	if err != nil {
		return nil, err
	}
	if s := joinSpans(alone); len(s.Text) == 1 && hasDigit(s) && isSure(alone) {
		return glyphOf(alone, nil, ink), nil
	}
	thrice, err := read(printed(repeated(ink), quickSize))
	return glyphOf(alone, thrice, ink), err
}

func readAtSize(read lineReader, ink plane, size int) ([]Span, error) {
	line := printed(ink, size)
	words, err := read(line)
	return placeWords(words, line, ink), err
}

func hasDigit(s Span) bool { return strings.ContainsAny(s.Text, "0123456789") }

func isSure(words []Span) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(w Span) bool {
		return w.Confidence < sureOfWords || hasDigit(w) && w.Confidence < sureOfDigits
	})
}

func meanConfidence(words []Span) (mean float64) {
	for _, w := range words {
		mean += w.Confidence / float64(len(words))
	}
	return mean
}

// printed scales the ink so that its tall letters have the given height.
func printed(ink plane, size int) plane {
	const maxWidth = 30000 // Tesseract's coordinates are 16-bit
	tall := letterHeight(ink)
	height := min(lineHeight-2, (ink.h*size+tall/2)/tall)
	scaled := ink.resized(min(maxWidth, max(1, ink.w*height/ink.h)), height)
	line := newPlane(scaled.w+2*sideMargin, lineHeight)
	for y := range scaled.h {
		copy(line.row(y + (lineHeight-height)/2)[sideMargin:], scaled.row(y))
	}
	for i, level := range line.pix {
		line.pix[i] = ^level
	}
	return line
}

// letterHeight measures from the top of the ink to the baseline, below which
// the rows hold much less of it.
func letterHeight(ink plane) int {
	box := inkBounds(ink, ink.bounds())
	weight := func(y int) (sum int) {
		for _, level := range ink.row(y) {
			sum += int(level)
		}
		return sum
	}
	baseline := box.Max.Y
	if ink.w > ink.h+1 {
		middle := weight((box.Min.Y + box.Max.Y) / 2)
		for baseline > box.Max.Y-box.Dy()/3 && 2*weight(baseline-1) < middle {
			baseline--
		}
	}
	return max(1, baseline-box.Min.Y)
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
