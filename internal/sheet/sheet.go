// Package sheet reads CSV files as spreadsheets and people save them.
package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Options settles what a file leaves open. Zero values mean "work it out".
type Options struct {
	Separator  string
	HeaderLine int
}

type record struct {
	line  int
	cells []string
}

// width is the number of cells up to the last that holds anything.
func (r record) width() int {
	for i, cell := range slices.Backward(r.cells) {
		if strings.TrimSpace(cell) != "" {
			return i + 1
		}
	}
	return 0
}

// Read returns the rows below the header, keyed by its names. Empty rows and a
// title above the header are left out.
func Read(text string, options Options) ([]map[string]string, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Excel's "Macintosh" format
	}
	// Excel names the separator on a first line of its own.
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "sep=") {
		if text = "\n" + rest; options.Separator == "" {
			options.Separator = strings.TrimSuffix(first[len("sep="):], "\r")
		}
	}
	separator, err := chooseSeparator(text, options.Separator)
	if err != nil {
		return nil, err
	}
	records, err := parse(text, separator, -1)
	if err != nil {
		return nil, err
	}
	start := findHeader(records, options.HeaderLine)
	if start < 0 {
		return nil, errors.New("there is no header line; the first line should name the columns")
	}
	return keyed(records[start], records[start+1:])
}

// parse returns up to limit records that are not empty, or all for -1.
func parse(text string, separator rune, limit int) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t' && separator != ' '
	for len(records) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return records, fmt.Errorf(`%w; put the cell in quotes, and double any " inside it`, err)
		}
		line, _ := reader.FieldPos(0)
		if r := (record{line, cells}); r.width() > 0 {
			records = append(records, r)
		}
	}
	return records, nil
}

// sample is how many records decide the separator and the header.
const sample = 50

// chooseSeparator prefers the character that splits the most lines evenly. The
// header is one of them, which tells a decimal comma from a separator.
func chooseSeparator(text, given string) (rune, error) {
	if separator, size := utf8.DecodeRuneInString(given); given != "" {
		if size != len(given) || strings.ContainsAny(given, "\"\r\n\x00") || separator == utf8.RuneError {
			return 0, fmt.Errorf("the separator must be one character, not %q", given)
		}
		return separator, nil
	}
	best, bestLines, bestCells, rival := ',', 0, 0, rune(0)
	for _, separator := range ",;\t|" {
		records, _ := parse(text, separator, sample)
		cells, lines := usualLength(records)
		switch {
		case cells < 2 || 2*lines <= len(records) && lines < 2:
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

// findHeader skips title lines. Those have one cell, or leave most of the width empty.
func findHeader(records []record, line int) int {
	if line > 0 {
		return slices.IndexFunc(records, func(r record) bool { return r.line == line })
	}
	first := records[:min(sample, len(records))]
	widest := 0
	for _, r := range first {
		widest = max(widest, r.width())
	}
	for i, r := range first {
		wide := r.width() == widest
		// A header is followed by rows that fit it; a longer one is then an error.
		fitsNext := r.width() > 1 && 2*r.width() > widest && (i+1 == len(first) || first[i+1].width() <= r.width())
		if wide || fitsNext {
			return i
		}
	}
	return -1
}

func keyed(header record, records []record) ([]map[string]string, error) {
	names := make([]string, header.width())
	seen := map[string]bool{}
	for i := range names {
		names[i] = strings.TrimSpace(header.cells[i])
		if folded := strings.ToLower(names[i]); seen[folded] && folded != "" {
			return nil, fmt.Errorf("line %d: two columns are called %q; rename one, or give the header's line with header = N", header.line, names[i])
		}
		seen[strings.ToLower(names[i])] = true
	}
	rows := make([]map[string]string, len(records))
	for n, r := range records {
		rows[n] = make(map[string]string, len(names))
		for i := range max(len(names), r.width()) {
			cell := ""
			if i < len(r.cells) {
				cell = strings.TrimSpace(r.cells[i])
			}
			if i < len(names) && names[i] != "" {
				rows[n][names[i]] = cell
			} else if cell != "" {
				return nil, fmt.Errorf("line %d: cell %d has no name in the header on line %d; name the column, quote a cell that holds the separator, or give the header's line with header = N",
					r.line, i+1, header.line)
			}
		}
	}
	return rows, nil
}
