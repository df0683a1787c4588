package vision

import (
	"image"
	"slices"
	"strings"
	"unicode/utf8"
)

// Tesseract learned from lines of prose and guesses wildly at a lone character.
// So arithmetic signs are told by their shape, and other characters are shown
// to it alone and, unless that gives a sure digit, three times over.

// interval is a run of rows.
type interval struct{ start, end int }

func (i interval) length() int { return i.end - i.start }

// inkRuns returns the runs of rows that hold ink of at least the given level.
func inkRuns(ink plane, least uint8) []interval {
	var runs []interval
	for y := range ink.h {
		switch last := len(runs) - 1; {
		case slices.Max(ink.row(y)) < least:
		case last >= 0 && runs[last].end == y:
			runs[last].end++
		default:
			runs = append(runs, interval{y, y + 1})
		}
	}
	return runs
}

func isLoneGlyph(ink plane) bool {
	return ink.w <= ink.h+1 && len(inkRuns(ink.transposed(), solid)) == 1
}

// signOf returns the sign that the ink is shaped like, or "".
func signOf(ink plane) string {
	if ink.w > 6*ink.h+8 {
		return ""
	}
	ink = ink.crop(inkBounds(ink, ink.bounds()))
	w, h := ink.w, ink.h
	rows := inkRuns(ink, solid)
	if len(rows) == 0 || len(inkRuns(ink.transposed(), solid)) != 1 {
		return ""
	}
	extent := func(top, bottom int) image.Rectangle { return inkBounds(ink, image.Rect(0, top, w, bottom)) }
	isDash := func(run interval) bool { return 2*run.length() <= w && extent(run.start, run.end).Dx() >= w-1 }
	isCentred := func(r image.Rectangle) bool { return 5*r.Dx() <= 2*w+2 && abs(r.Min.X+r.Max.X-w) <= 2 }
	switch {
	case len(rows) == 1 && h <= 4 && w <= h+1:
		return "."
	case len(rows) == 1 && isDash(rows[0]) && h <= 4:
		return "-"
	case len(rows) == 2 && isDash(rows[0]) && isDash(rows[1]):
		return "="
	case h < 5:
		return ""
	}
	top, middle, bottom := extent(0, h/3), extent(h/2-1, h/2+1), extent(h-h/3, h)
	if abs(w-h) <= 2+w/5 && isCentred(top) && top.Min.X == bottom.Min.X && top.Max.X == bottom.Max.X && middle.Dx() >= w-1 {
		if len(rows) > 1 {
			return "÷"
		}
		return "+"
	}
	if len(rows) == 1 && isSlash(ink) {
		return "/"
	}
	return ""
}

// isSlash reports whether all the ink lies along the rising diagonal.
func isSlash(ink plane) bool {
	stroke := 2 + ink.h/10
	for y := range ink.h {
		r := inkBounds(ink, image.Rect(0, y, ink.w, y+1))
		centre := (ink.w - 1) * (ink.h - 1 - y) / (ink.h - 1)
		if r.Dx() > stroke || r.Min.X > centre+1 || r.Max.X < centre {
			return false
		}
	}
	return ink.w > stroke && ink.h > ink.w
}

const copies = 3

// repeated sets a glyph side by side with itself, like a word.
func repeated(ink plane) plane {
	step := ink.w + ink.h/10
	word := newPlane(step*(copies-1)+ink.w, ink.h)
	for y := range ink.h {
		for i := range copies {
			copy(word.row(y)[i*step:], ink.row(y))
		}
	}
	return word
}

// glyphOf decides between what was read from a glyph alone and from it repeated.
func glyphOf(aloneWords, repeatedWords []Span, ink plane) []Span {
	alone, glyph := joinSpans(aloneWords), joinSpans(repeatedWords)
	glyph.Text = unrepeat(strings.ReplaceAll(glyph.Text, " ", ""))
	// The dictionary pulls towards letters, so a digit from either reading weighs more.
	weight := func(s Span) float64 {
		if s.Text != "" && strings.Trim(s.Text, "0123456789") == "" {
			return s.Confidence + 0.5
		}
		return s.Confidence
	}
	if utf8.RuneCountInString(alone.Text) == 1 && (glyph.Text == "" || weight(alone) > weight(glyph)) {
		glyph = alone
	}
	glyph.Box = inkBounds(ink, ink.bounds())
	w, h := glyph.Box.Dx(), glyph.Box.Dy()
	switch {
	case glyph.Text == "":
		return nil
	case glyph.Text == "¢" && 2*w <= h:
		glyph.Text = "("
	case strings.EqualFold(glyph.Text, "o") && 5*w <= 4*h:
		glyph.Text = "0" // too narrow for the letter
	case (glyph.Text == "l" || glyph.Text == "i") && 3*w >= h && len(inkRuns(ink, solid)) == 1:
		glyph.Text = "1" // too wide for the letter
	}
	return []Span{glyph}
}

// unrepeat returns the part that text repeats, which may be two narrow
// characters that touch, or else its commonest character.
func unrepeat(text string) string {
	runes := []rune(text)
	if part := string(runes[:len(runes)/copies]); strings.Repeat(part, copies) == text {
		return part
	}
	votes := func(r rune) int { return strings.Count(strings.ToLower(text), strings.ToLower(string(r))) }
	return string(slices.MaxFunc(runes, func(a, b rune) int { return votes(a) - votes(b) }))
}

// isBar reports whether the ink is just an upright stroke: a caret, a separator
// or the gap between two buttons, far more often than a letter.
func isBar(ink plane) bool {
	box := inkBounds(ink, ink.bounds())
	top, middle := box, box
	top.Max.Y = box.Min.Y + box.Dy()/4
	middle.Min.Y, middle.Max.Y = box.Min.Y+box.Dy()/2, box.Min.Y+box.Dy()/2+1
	return box.Dy() >= 12 && 5*box.Dx() <= box.Dy() && inkBounds(ink, middle).Dx() == box.Dx() && inkBounds(ink, top).Dx() == box.Dx()
}
