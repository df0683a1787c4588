package vision

import (
	"image"
)

// The third step of reading: cut out each line as ink on a clean ground.

// crop is one line of text. Its ink runs from 0 for the ground to 255, whatever
// the colours were, and is all that recognition sees.
type crop struct {
	at  image.Point
	ink plane
}

func cropLines(grey plane) []crop {
	var crops []crop
	for _, box := range findLines(findEdges(grey)) {
		// A box ends one pixel after its ink; take one before it too.
		box = image.Rectangle{Min: box.Min.Sub(image.Pt(1, 1)), Max: box.Max}.Intersect(grey.bounds())
		if box.Dx() < 4 || box.Dy() < 3 {
			continue
		}
		ink := inkOf(grey.crop(box))
		eraseUnderline(ink)
		if tight := inkBounds(ink, ink.bounds()); tight.Dy() >= 5 || tight.Dx() >= 4 && tight.Dx() < 24 {
			tight = tight.Inset(-1).Intersect(ink.bounds())
			crops = append(crops, crop{at: box.Min.Add(tight.Min), ink: ink.crop(tight)})
		}
	}
	return crops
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

// eraseUnderline removes the rows in the lower part that are ink from end to
// end, but for the strokes that cross them.
func eraseUnderline(ink plane) {
	if ink.w < 2*ink.h || ink.h < 8 {
		return
	}
	for y := ink.h * 2 / 3; y < ink.h; y++ {
		row, longest, run := ink.row(y), 0, 0
		for _, level := range row {
			if run++; level < solid {
				run = 0
			}
			longest = max(longest, run)
		}
		if longest < min(ink.w*4/5, 3*ink.h) {
			continue
		}
		for x := range row {
			row[x] = min(ink.row(y - 1)[x], ink.row(min(y+2, ink.h-1))[x])
			if y+2 >= ink.h {
				row[x] = 0
			}
		}
	}
}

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
