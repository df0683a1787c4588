package vision

import (
	"context"
	"errors"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func newReader(t testing.TB) *Reader {
	r := NewReader()
	t.Cleanup(r.Close)
	return r
}

func TestReadsScreens(t *testing.T) {
	r := newReader(t)
	for name, labels := range map[string]string{
		"galculator":       "File,Edit,View,Help,Save to memory,0,1,2,3,4,5,6,7,+,-,=,C",
		"gnome-calculator": "Undo,Basic,mod,0,1,2,3,4,5,6,7,8,9,+,−,×,÷,=,%,.",
		"mnemonics":        "File,Edit,View,Search,Preferences,Window,Help",
		"labels":           "History filter,5618,414.37,Quantity,Window,Reload account,Address no,Preview export,879.28",
	} {
		page := must(r.Read(t.Context(), screenshot(name), ""))
		for text := range strings.SplitSeq(labels, ",") {
			if len(page.Find(text)) == 0 {
				t.Errorf("%s: no %q in %q", name, text, page.Text())
			}
		}
	}
}

func TestReadsOtherLanguagesFromManyGoroutines(t *testing.T) {
	r := newReader(t)
	cases := [][2]string{{"deu+eng", "Größe ändern"}, {"rus", "Открыть файл"}, {"", "Save file"}}
	inParallel(9, func(i int) {
		language, text := cases[i%3][0], cases[i%3][1]
		page, err := r.Read(t.Context(), moved(label(text, white, black), image.Pt(-500, 70)), language)
		if found := page.Find(text); err != nil || len(found) != 1 || !found[0].Box.In(image.Rect(-492, 74, -380, 96)) {
			t.Errorf("%s: read %v, %v", text, page, err)
		}
	})
}

func TestCacheIsNeverStale(t *testing.T) {
	warm, screen := newReader(t), screenshot("labels").Sub(image.Rect(0, 0, 340, 160))
	for i, change := range []func(){
		func() {},
		func() { screen.Paste(moved(label("Total 18", black, white), image.Pt(8, 46))) },
		func() { screen.Paste(moved(label("Total 13", black, white), image.Pt(8, 46))) },
		func() { screen.Paste(moved(screen.Clone(), image.Pt(3, -17))) },
		func() { screen.Blank(image.Rect(90, 0, 250, 100)) },
	} {
		change()
		if got, want := must(warm.Read(t.Context(), screen, "")), must(newReader(t).Read(t.Context(), screen, "")); !reflect.DeepEqual(got, want) {
			t.Errorf("change %d: got %v, want %v", i, got, want)
		}
	}
}

func TestReadsAgainAfterBeingCancelled(t *testing.T) {
	r, screen := newReader(t), screenshot("labels")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := r.Read(ctx, screen, ""); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if page := must(r.Read(t.Context(), screen, "")); len(page.Find("Reload account")) == 0 {
		t.Errorf("read %q", page.Text())
	}
}

func TestContrastsOfEveryPairOfLevels(t *testing.T) {
	for i := range 1 << 16 {
		a, b, shift := uint64(i>>8), uint64(i&0xff), i%7*8
		var want uint64
		if abs(int(a)-int(b)) >= edgeContrast {
			want = 0x0101 << shift
		}
		// The neighbouring byte differs the other way, which would show a stray borrow.
		if got := contrasts((a|b<<8)<<shift, (b|a<<8)<<shift); got != want {
			t.Fatalf("%d and %d: got %#x, want %#x", a, b, got, want)
		}
	}
}

func TestLanguages(t *testing.T) {
	r, m := newReader(t), label("Hi", black, white)
	var missing *MissingError
	for _, language := range []string{"eng+no_such", "no_such"} {
		for _, m := range []*Image{m, label("", black, white)} {
			if _, err := r.Read(t.Context(), m, language); !errors.As(err, &missing) || !strings.HasSuffix(missing.Fix, "tesseract-ocr-no-such") {
				t.Errorf("%q: got %v", language, err)
			}
		}
	}
	for _, language := range []string{"../eng", "--help", "eng+", "osd"} {
		if _, err := r.Read(t.Context(), m, language); err == nil || !strings.Contains(err.Error(), "not an OCR language") {
			t.Errorf("%q: got %v", language, err)
		}
	}
	if packs := must(Languages()); !slices.Contains(packs, "eng") || slices.Contains(packs, "osd") {
		t.Errorf("got %v", packs)
	}
	if match, ocr := Engines(); strings.HasPrefix(match, "OpenCV 4") != strings.HasPrefix(ocr, "libtesseract") {
		t.Errorf("engines of different builds: %q and %q", match, ocr)
	}
}

func TestPageFind(t *testing.T) {
	var page Page
	for _, text := range []string{"Save", "Save As...", "Name:", "1.5", "2 5", "+", "-7", "C++", ".9", "to be or to be"} {
		var line Line
		for word := range strings.FieldsSeq(text) {
			line.Words = append(line.Words, Span{Text: word})
		}
		page.Lines = append(page.Lines, line)
	}
	for phrase, want := range map[string]int{
		"save": 1, "SAVE  as…": 1, "as": 1, "name": 1, "1.5": 1, "+": 1, "to be": 2,
		"15": 0, "25": 0, "7": 0, "C": 0, "9": 0, "Sav": 0, "": 0, "=": 0,
	} {
		if got := page.Find(phrase); len(got) != want {
			t.Errorf("%q: got %v, want %d", phrase, got, want)
		}
	}
}
