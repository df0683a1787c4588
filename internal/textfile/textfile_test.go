package textfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	t.Chdir(t.TempDir())
	full := strings.Repeat("a", 1<<20)
	for _, c := range []struct{ name, data, text, err string }{
		{name: "empty"},
		{name: "one byte", data: "a", text: "a"},
		{name: "line ends stay", data: "é\r\n", text: "é\r\n"},
		{name: "BOM", data: "\ufeffé", text: "é"},
		{name: "UTF-16LE", data: "\xff\xfe\xe9\x00\x3d\xd8\x00\xde", text: "é😀"},
		{name: "UTF-16BE", data: "\xfe\xff\x00\xe9", text: "é"},
		{name: "at the limit", data: full, text: full},
		{name: "past the limit", data: full + "a", err: "f is larger than the limit of 1 MB"},
		{name: "Latin-1", data: "a\n\xe9", err: "f:2: this is not UTF-8 text"},
		{name: "Latin-1 after a BOM", data: "\ufeff\xe9", err: "f:1: this is not UTF-8 text"},
		{name: "UTF-16 without a BOM", data: "a\x00b\x00", err: "f:1: this is not UTF-8 text"},
	} {
		if err := os.WriteFile("f", []byte(c.data), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := Read("f", 1); text != c.text || (err == nil) != (c.err == "") || err != nil && !strings.HasPrefix(err.Error(), c.err) {
			t.Errorf("%s: got %.20q, %v", c.name, text, err)
		}
	}
	if _, err := Read("absent", 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}
