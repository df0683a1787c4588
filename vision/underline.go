package vision

import "image"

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

// eraseMnemonic removes the bar under one letter, which turns an F into an E. It
// hangs free below the baseline: an underscore has no letter over it, and the
// bars of = and ± lie above the baseline.
func eraseMnemonic(ink plane) {
	if ink.h < 10 {
		return
	}
	for y := ink.h - 5; y < ink.h; y++ {
		gap := inkCount(ink.row(y - 1))
		if 3*gap >= max(inkCount(ink.row(y-2)), inkCount(ink.row(y-3))) {
			continue
		}
		for start, row := 0, ink.row(y); start < ink.w; start++ {
			end := start
			for end < ink.w && row[end] >= solid {
				end++
			}
			isBar := end-start >= 4 && 2*(end-start) <= ink.w && inkCount(ink.row(y - 1)[start:end]) == 0
			if isBar && 3*inkBounds(ink, image.Rect(start, 0, end, y)).Dy() >= ink.h {
				for below := y; below < ink.h; below++ {
					clear(ink.row(below)[max(0, start-1):min(ink.w, end+1)])
				}
			}
			start = end
		}
	}
}

func inkCount(row []uint8) (count int) {
	for _, level := range row {
		if level >= solid {
			count++
		}
	}
	return count
}
