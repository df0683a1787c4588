package suggest

import (
	"slices"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	candidates := []string{"", "time", "timeout", "title", "title", "Save As…", "Сохранить", "name", "nth", "move"}
	for word, want := range map[string]string{"timout": "timeout", "TILTE": "title", "mvoe": "move", "save": "Save As…", "сохрнить": "Сохранить"} {
		if got := Nearest(word, candidates, 1); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
	if got := Nearest("", candidates, 99); len(got) != len(candidates)-2 {
		t.Errorf("got %q, want each name once", got)
	}
}

func TestUnknown(t *testing.T) {
	for got, want := range map[string]string{
		Unknown("option", "timout", []string{"timeout"}): `no option "timout"; closest is "timeout"`,
		Unknown("key", strings.Repeat("é", 1<<16), nil):  `no key "` + strings.Repeat("é", 80) + `"`,
	} {
		if got != want {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}
