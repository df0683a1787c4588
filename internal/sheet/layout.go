package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sample is how many records decide the separator and the header.
const sample = 50

// chooseSeparator prefers the character that splits the most lines evenly. The
// header is one of them, which tells a decimal comma from a separator.
func chooseSeparator(text, given string) (rune, error) {
	if separator, size := utf8.DecodeRuneInString(given); given != "" {
		if size != len(given) || strings.ContainsAny(given, "\"\r\n\x00") || separator == utf8.RuneError {
			return 0, fmt.Errorf("the separator must be one character, not %.20q", given)
		}
		return separator, nil
	}
	best, bestLines, bestCells, rival := ',', 0, 0, rune(0)
	for _, separator := range ",;\t|" {
		records, _ := parse(text, separator, sample)
		cells, lines := usualLength(records)
		switch {
		case cells < 2 || lines < 2 && len(records[0].cells) < 2:
		case lines > bestLines || lines == bestLines && cells > bestCells:
			best, bestLines, bestCells, rival = separator, lines, cells, 0
		case lines == bestLines && cells == bestCells:
			rival = separator
		}
	}
	if rival != 0 {
		return 0, fmt.Errorf("both %q and %q could be the separator; say which with separator = %q", best, rival, string(best))
	}
	return best, nil
}

// usualLength returns the commonest number of cells above one, and how many records have it.
func usualLength(records []record) (cells, count int) {
	counts := map[int]int{}
	for _, r := range records {
		if counts[len(r.cells)]++; len(r.cells) > 1 && counts[len(r.cells)] > count {
			cells, count = len(r.cells), counts[len(r.cells)]
		}
	}
	return cells, count
}

// findHeader skips title lines, which leave half of the width empty. In doubt
// the first line is the header: a longer row is then an error, where a wrong
// guess would lose rows without a word.
func findHeader(records []record) int {
	records = records[:min(sample, len(records))]
	widest := 0
	for _, r := range records {
		widest = max(widest, r.width())
	}
	i := slices.IndexFunc(records, func(r record) bool {
		return 2*r.width() > widest && (widest < 3 || r.filled() > 1)
	})
	if i <= 0 || !records[i].heads(records[i+1:]) || i == 1 && !records[0].isTitleOf(records[1]) {
		return 0
	}
	return i
}

func (r record) filled() (count int) {
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// heads reports whether r reads as names, over rows of its own length.
func (r record) heads(rows []record) bool {
	fitting, worded := 0, 0
	for _, row := range rows {
		if len(row.cells) >= r.width() {
			fitting++
		}
	}
	for _, cell := range r.cells {
		if strings.ContainsFunc(cell, unicode.IsLetter) {
			worded++
		}
	}
	return worded > 0 && 2*fitting > len(rows)
}

// isTitleOf tells a lone title from the header of one column, whose values hold
// the separator: "name" over "Smith, John".
func (r record) isTitleOf(header record) bool {
	isSetApart := header.line > r.line+1 || len(r.cells) >= header.width()
	return isSetApart || len(r.cells) == 1 && len(strings.Fields(r.cells[0])) > 1 && !strings.Contains(header.raw, ", ")
}
