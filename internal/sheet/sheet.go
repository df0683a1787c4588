// Package sheet reads CSV files as spreadsheets and people save them.
package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// Options settles what a file leaves open. Zero values mean "work it out".
type Options struct {
	Separator  string
	HeaderLine int
}

type record struct {
	line  int
	cells []string
	// raw is the record as written, with the empty lines before it.
	raw string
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

var (
	// A lone CR ends the lines of Excel's "Macintosh" format.
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	// Excel names the separator on a first line of its own.
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"\n])"?[,;\t| ]*(?:\n|$)`)
)

// Read returns the rows below the header, keyed by its names. Empty rows and a
// title above the header are left out.
func Read(text string, options Options) ([]map[string]string, error) {
	text = lineEnds.Replace(text)
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		if text = "\n" + text[len(named[0]):]; options.Separator == "" {
			options.Separator = named[1]
		}
	}
	text = fromLine(text, options.HeaderLine)
	separator, err := chooseSeparator(text, options.Separator)
	if err != nil {
		return nil, err
	}
	records, err := parse(text, separator, -1)
	switch {
	case err != nil:
		return nil, err
	case options.HeaderLine > 0 && (len(records) == 0 || records[0].line != options.HeaderLine):
		return nil, fmt.Errorf("line %d is empty or missing, and cannot be the header", options.HeaderLine)
	case len(records) == 0:
		return nil, errors.New("there is no header line; the first line should name the columns")
	case options.HeaderLine <= 0:
		records = records[findHeader(records):]
	}
	return keyed(records[0], records[1:], len(text))
}

// fromLine empties the lines above one, whatever they hold.
func fromLine(text string, line int) string {
	skipped := 0
	for ; skipped < line-1 && text != ""; skipped++ {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.Repeat("\n", skipped) + text
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = strings.TrimSpace(string(separator)) != ""
	return reader
}

// parse returns up to limit records that are not empty, or all for -1.
func parse(text string, separator rune, limit int) (records []record, err error) {
	for reader := newReader(text, separator); len(records) != limit; {
		start := reader.InputOffset()
		cells, err := reader.Read()
		r := record{cells: cells, raw: text[start:reader.InputOffset()]}
		failed, isFailed := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return records, nil
		case err == nil:
			r.line, _ = reader.FieldPos(0)
		case !isFailed:
			return records, err
		default:
			if r.line, r.cells = failed.StartLine, withBareQuotes(r.raw, separator); r.cells == nil || !errors.Is(err, csv.ErrBareQuote) {
				return records, fmt.Errorf(`line %d: a quote is not closed, or text follows it; put the whole cell in quotes, and double any " inside it`, r.line)
			}
		}
		if r.width() > 0 {
			records = append(records, r)
		}
	}
	return records, nil
}

// withBareQuotes reads a record in which a cell such as 5" pipe has a quote that
// means only itself. It is nil if a quoted cell is left open.
func withBareQuotes(raw string, separator rune) []string {
	reader := newReader(strings.TrimSuffix(raw, "\n")+"\n", separator)
	reader.LazyQuotes = true
	cells, err := reader.Read()
	if err != nil || strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil
	}
	return cells
}

// keyed names the cells. size is that of the file.
func keyed(header record, records []record, size int) ([]map[string]string, error) {
	names := make([]string, header.width())
	// Short rows are filled up, which must not multiply the work without bound.
	if len(names)*len(records) > 1<<20+4*size {
		return nil, fmt.Errorf("line %d: the header has %d columns, but the rows have far fewer; check the separator, or give the header's line with header = N", header.line, len(names))
	}
	const perCell, most = 32, 64 << 20
	if (len(strings.Join(header.cells, ""))+perCell*len(names))*len(records) > most {
		return nil, fmt.Errorf("%d rows of %d columns are too many: the limit is 2 million cells, or fewer under long column names; split the file", len(records), len(names))
	}
	seen := map[string]bool{}
	for i := range names {
		names[i] = strings.TrimSpace(header.cells[i])
		if folded := strings.ToLower(names[i]); seen[folded] && folded != "" {
			return nil, fmt.Errorf("line %d: two columns are called %.80q; rename one, or give the header's line with header = N", header.line, names[i])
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
