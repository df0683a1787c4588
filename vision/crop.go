package vision

import (
	"image"
	"slices"
)

// The third step of reading: cut out each line as ink on a clean ground.

// crop is one line of text. Its ink runs from 0 for the ground to 255, whatever
// the colours were, and is all that recognition sees.
type crop struct {
	at  image.Point
	ink plane
}

func cropLines(grey plane) []crop {
	boxes := findLines(findEdges(grey))
	crops, workers := make([]crop, len(boxes)), stripCount(len(grey.pix))
	inParallel(workers, func(first int) {
		for i := first; i < len(boxes); i += workers {
			crops[i] = cropLine(grey, boxes[i])
		}
	})
	return slices.DeleteFunc(crops, func(c crop) bool { return c.ink.pix == nil })
}

// cropLine returns the zero crop if the box holds nothing like text.
func cropLine(grey plane, box image.Rectangle) crop {
	// A box ends one pixel after its ink; take one before it too.
	box = image.Rectangle{Min: box.Min.Sub(image.Pt(1, 1)), Max: box.Max}.Intersect(grey.bounds())
	if box.Dx() < 4 || box.Dy() < 3 {
		return crop{}
	}
	ink := inkOf(grey.crop(box))
	eraseUnderline(ink)
	eraseMnemonic(ink)
	tight := inkBounds(ink, image.Rect(iconWidth(ink), 0, ink.w, ink.h))
	const leastLetter, longestDash = 5, 24
	// A dash or a dot has clear ground all round; a scrap of a border does not.
	isSign := tight.Dx() >= 2 && tight.Dx() < longestDash && tight.In(ink.bounds().Inset(1))
	if tight.Dy() < leastLetter && !isSign || isBar(ink) {
		return crop{}
	}
	tight = tight.Inset(-1).Intersect(ink.bounds())
	return crop{at: box.Min.Add(tight.Min), ink: ink.crop(tight)}
}

// iconWidth returns where the text starts if a check box, a radio button or the
// like stands before it, and otherwise 0. Such an icon is square, as tall as
// the line, and has a symmetrical outline.
func iconWidth(ink plane) int {
	const faint, leastSide, leastGap = 20, 12, 3
	columns := inkRuns(ink.transposed(), faint)
	if len(columns) < 2 || columns[1].start-columns[0].end < leastGap {
		return 0
	}
	icon := ink.crop(image.Rect(columns[0].start, 0, columns[0].end, ink.h))
	rows := inkRuns(icon, faint)
	if len(rows) != 1 || icon.w < leastSide || abs(rows[0].length()-icon.w) > 1 || icon.w < ink.h-5 {
		return 0
	}
	indent := func(y int) int {
		return slices.IndexFunc(icon.row(y), func(level uint8) bool { return level >= faint })
	}
	for i := range rows[0].length() / 2 {
		top, bottom := rows[0].start+i, rows[0].end-1-i
		if abs(indent(top)-indent(bottom)) > 2 || icon.row(top)[icon.w-1-indent(top)] < faint/2 && i > 1 {
			return 0
		}
	}
	if rows[0].length() < inkBounds(ink, image.Rect(columns[0].end, 0, ink.w, ink.h)).Dy()+1 {
		return 0 // a capital O or H
	}
	return columns[0].end
}

// inkOf turns grey levels into ink, in place. The ground is the median of the
// border, and the ink is whichever side of it has more weight.
func inkOf(p plane) plane {
	var border [256]int
	for y := range p.h {
		row, step := p.row(y), max(1, p.w-1)
		if y == 0 || y == p.h-1 {
			step = 1
		}
		for x := 0; x < p.w; x += step {
			border[row[x]]++
		}
	}
	ground := 0
	for seen := border[0]; seen < p.w+p.h-2 && ground < 0xff; seen += border[ground] {
		ground++
	}
	darkest, lightest, balance := ground, ground, 0
	for _, level := range p.pix {
		darkest, lightest = min(darkest, int(level)), max(lightest, int(level))
		balance += (int(level) - ground) * abs(int(level)-ground)
	}
	full := max(1, lightest-ground)
	if balance < 0 {
		full = darkest - ground
	}
	var table [256]uint8
	for level := darkest; level <= lightest; level++ {
		table[level] = uint8(max(0, (level-ground)*0xff/full))
	}
	for i, level := range p.pix {
		p.pix[i] = table[level]
	}
	return p
}

// solid is the least ink that counts as part of a letter.
const solid = 80

// inkBounds returns the box around the solid ink within r.
func inkBounds(ink plane, r image.Rectangle) image.Rectangle {
	r = r.Intersect(ink.bounds())
	found := image.Rectangle{Min: r.Max, Max: r.Min}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x, level := range ink.row(y)[r.Min.X:r.Max.X] {
			if level >= solid {
				found.Min = image.Pt(min(found.Min.X, r.Min.X+x), min(found.Min.Y, y))
				found.Max = image.Pt(max(found.Max.X, r.Min.X+x+1), y+1)
			}
		}
	}
	if found.Empty() {
		return image.Rectangle{}
	}
	return found
}
