//go:build !native

package vision

import (
	"errors"
	"testing"
)

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	var missing *MissingError
	if _, err := newReader(t).Read(t.Context(), label("Hi", black, white), ""); !errors.As(err, &missing) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseTSV(f *testing.F) {
	f.Add("5\t2\t1\t1\t1\t1\t10\t6\t80\t36\t96.5\tSave\n")
	f.Fuzz(func(t *testing.T, table string) {
		for _, word := range parseTSV(table, 2)[1] {
			if word.Confidence < 0 || word.Confidence > 1 {
				t.Errorf("got %v", word)
			}
		}
	})
}
