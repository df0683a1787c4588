//go:build !native

package vision

import (
	"bufio"
	"fmt"
	"html"
	"strings"
)

// readHOCR returns the words of the next page, and reads no further. Of
// Tesseract's formats with boxes, hOCR is the one that marks where a page ends.
func readHOCR(pages *bufio.Reader) ([]Span, error) {
	const pageEnd = "  </div>" // blocks are indented further
	var words []Span
	for {
		row, err := pages.ReadString('\n')
		if err != nil || strings.HasPrefix(row, pageEnd) {
			return words, err
		}
		if strings.Contains(row, "class='ocrx_word'") {
			words = append(words, parseWord(row))
		}
	}
}

// parseWord reads a row such as <span title='bbox 1 2 3 4; x_wconf 96'>Save</span>.
// What is malformed stays zero, and a word without text or box is dropped later.
func parseWord(row string) (word Span) {
	_, row, _ = strings.Cut(row, "title='")
	var percent int
	box := &word.Box
	_, _ = fmt.Sscanf(row, "bbox %d %d %d %d; x_wconf %d", &box.Min.X, &box.Min.Y, &box.Max.X, &box.Max.Y, &percent)
	word.Confidence = float64(min(max(percent, 0), 100)) / 100
	// The text may be inside further tags, for bold or italic.
	for part := range strings.SplitSeq(row, "<") {
		_, text, _ := strings.Cut(part, ">")
		word.Text += strings.TrimSpace(html.UnescapeString(text))
	}
	return word
}
