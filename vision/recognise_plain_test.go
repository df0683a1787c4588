//go:build !native

package vision

import (
	"bufio"
	"errors"
	"strings"
	"testing"
)

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	var missing *MissingError
	if _, err := newReader(t).Read(t.Context(), label("Hi", black, white), ""); !errors.As(err, &missing) {
		t.Errorf("got %v", err)
	}
}

func TestReplacesAProgramThatWasKilled(t *testing.T) {
	r := newReader(t)
	must(r.Read(t.Context(), label("Open", black, white), ""))
	must(0, r.recogniser.idle[0].program.Process.Kill())
	if page, err := r.Read(t.Context(), label("R&D <new>", black, white), ""); err != nil || page.Text() != "R&D <new>" {
		t.Errorf("read %q, %v", page.Text(), err)
	}
}

func FuzzReadHOCR(f *testing.F) {
	f.Add("<span class='ocrx_word' id='word_1_1' title='bbox 10 6 90 42; x_wconf 96'>Save</span>\n  </div>\n")
	f.Fuzz(func(t *testing.T, page string) {
		words, _ := readHOCR(bufio.NewReader(strings.NewReader(page)))
		for _, word := range words {
			if word.Confidence < 0 || word.Confidence > 1 {
				t.Errorf("got %v", word)
			}
		}
	})
}
