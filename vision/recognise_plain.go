//go:build !native

package vision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func ocrEngine() string { return "the tesseract program" }

// recogniser reads lines of text with the tesseract program. The zero value is ready.
type recogniser struct {
	checked sync.Map // the languages known to be installed
}

// startCost is how wide a line takes as long to read as the program takes to start.
const startCost = 4000

// recognise returns the words of each line.
func (r *recogniser) recognise(ctx context.Context, language string, lines []plane) ([][]Span, error) {
	width := 0
	for _, line := range lines {
		width += line.w
	}
	words := make([][]Span, len(lines))
	errs := make([]error, min(runtime.GOMAXPROCS(0), maxEngines, len(lines), 1+width/startCost))
	inParallel(len(errs), func(worker int) {
		var share []plane
		for i := worker; i < len(lines); i += len(errs) {
			share = append(share, lines[i])
		}
		var table string
		table, errs[worker] = runTesseract(ctx, multiPageTIFF(share), "stdin", "stdout", "-l", language, "--psm", "13",
			"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
		for i, page := range parseTSV(table, len(share)) {
			words[worker+i*len(errs)] = page
		}
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return words, nil
}

// check returns a MissingError unless every pack of the language is installed.
func (r *recogniser) check(language string) error {
	if _, ok := r.checked.Load(language); ok {
		return nil
	}
	packs, err := installedPacks()
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(language, "+") {
		if !slices.Contains(packs, name) {
			return missingPack(name)
		}
	}
	r.checked.Store(language, true)
	return nil
}

func (r *recogniser) close() { r.checked.Clear() }

func installedPacks() ([]string, error) {
	list, err := runTesseract(context.Background(), nil, "--list-langs")
	_, names, _ := strings.Cut(list, "\n") // after the heading
	return strings.Fields(names), err
}

func runTesseract(ctx context.Context, input []byte, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "tesseract", args...)
	// OpenMP's threads spin while they wait, which stalls a busy machine.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	cmd.Stdin = bytes.NewReader(input)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", &MissingError{
			Cause: "reading text needs the tesseract program, which is not on the PATH",
			Fix:   "sudo apt-get install tesseract-ocr",
		}
	case err != nil:
		return "", fmt.Errorf("tesseract failed (%w): %.300s; reinstall it and its language packs", err, bytes.TrimSpace(complaints.Bytes()))
	}
	return string(out), nil
}

// parseTSV returns the words on each page of Tesseract's table.
func parseTSV(table string, pages int) [][]Span {
	const level, page, left, top, width, height, confidence, text = 0, 1, 6, 7, 8, 9, 10, 11
	const wordLevel = "5"
	words := make([][]Span, pages)
	for row := range strings.Lines(table) {
		fields := strings.Split(row, "\t")
		if len(fields) <= text || fields[level] != wordLevel {
			continue
		}
		number := func(column int) int {
			whole, _, _ := strings.Cut(fields[column], ".")
			n, _ := strconv.Atoi(whole)
			return n
		}
		if i := number(page) - 1; i >= 0 && i < pages {
			words[i] = append(words[i], Span{
				Text:       strings.TrimSpace(fields[text]),
				Box:        image.Rect(0, 0, number(width), number(height)).Add(image.Pt(number(left), number(top))),
				Confidence: float64(min(max(number(confidence), 0), 100)) / 100,
			})
		}
	}
	return words
}
