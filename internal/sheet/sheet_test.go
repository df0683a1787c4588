package sheet

import (
	"encoding/csv"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cuscript/cuscript/internal/textfile"
)

func TestAsPeopleSaveIt(t *testing.T) {
	want := []map[string]string{{"name": "Åsa", "price": "1,5"}, {"name": "Bo", "price": ""}}
	for name, data := range map[string]string{
		"plain":            "name,price\nÅsa,\"1,5\"\nBo,",
		"BOM and CRLF":     "\ufeffname,price\r\nÅsa,\"1,5\"\r\nBo,\r\n",
		"doubled CR":       "name,price\r\r\nÅsa,\"1,5\"\r\r\nBo,\r\r\n",
		"Macintosh":        "name,price\rÅsa,\"1,5\"\rBo,\n",
		"semicolons":       "name;price\nÅsa;1,5\nBo;\n",
		"tabs":             "name\tprice\nÅsa\t1,5\nBo\t\n",
		"bars and spaces":  "name | price\nÅsa  | 1,5\nBo   |\n",
		"all quoted":       "\"name\";\"price\"\n\"Åsa\";\"1,5\"\n\"Bo\";\"\"\n",
		"sep line":         "sep=:\r\nname:price\r\nÅsa:1,5\r\nBo:\r\n",
		"quoted sep line":  "\"SEP=;\"\nname;price\nÅsa;1,5\nBo;\n",
		"title":            "Prices in \"May\"\nname;price\nÅsa;1,5\nBo;\n",
		"padded title":     "Prices;\n;\nname;price\nÅsa;1,5\nBo;\n",
		"two title lines":  "Prices\nMay, 2024\n\nname;price\nÅsa;1,5\nBo;\n",
		"empty rows":       "\nname;price\n;\n\nÅsa;1,5\n  \nBo;\n;\n",
		"short row":        "name;price\nÅsa;1,5\nBo\n",
		"unnamed and void": ";name;price;;\n;Åsa;1,5;;\n;Bo;;;\n",
	} {
		text, _ := textfile.Decode(name, []byte(data))
		if got, err := Read(text, Options{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestCellsAndOptions(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{text: "a,b\n\"x \"\"y\"\"\r\nz\",007", want: `[map["a":"x \"y\"\nz" "b":"007"]]`},
		{text: "a,b\n5\" pipe,\"c,d\"", want: `[map["a":"5\" pipe" "b":"c,d"]]`},
		{text: "a,b\n", want: `[]`},
		{text: "mail\nx;y\nz", want: `[map["mail":"x;y"] map["mail":"z"]]`},
		{text: "a,b;c\n1,2;3", options: Options{Separator: ";"}, want: `[map["a,b":"1,2" "c":"3"]]`},
		{text: "\"Odd\" title,x\na;b\n1;2", options: Options{HeaderLine: 2}, want: `[map["a":"1" "b":"2"]]`},
	} {
		if got, err := Read(c.text, c.options); err != nil || fmt.Sprintf("%q", got) != c.want {
			t.Errorf("%q: got %q, %v", c.text, got, err)
		}
	}
}

func TestDoubtGivesAMessage(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{text: " \n,,\n", want: "there is no header line"},
		{text: "a,b;c\n1,2;3", want: "both ',' and ';' could be the separator"},
		{text: "a,A\n1,2", want: `line 1: two columns are called "A"`},
		{text: "a,b\n1,2\n\"3,4\n5,6", want: "line 3: a quote is not closed"},
		{text: "a,b\n5\" pipe,\"c\nd\"", want: "line 2: a quote is not closed"},
		{text: "name,city\nSmith, John,Oslo\nBo,Rome", want: "line 2: cell 3 has no name in the header on line 1"},
		{text: "a,b\n1,2\nv,w,x,y,z\n3,4", want: "line 3: cell 3 has no name"},
		{text: "full name\nSmith, John\nDoe, Jane", want: "line 2: cell 2 has no name"},
		{text: "net price\n1,5\n2,5", want: "line 2: cell 2 has no name"},
		{text: "a,b\n\n1,2", options: Options{HeaderLine: 2}, want: "line 2 is empty or missing"},
		{text: "a,b", options: Options{HeaderLine: 1 << 30}, want: "is empty or missing"},
		{text: "a,b", options: Options{Separator: "tab"}, want: "the separator must be one character"},
	} {
		if got, err := Read(c.text, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want %s", c.text, got, err, c.want)
		}
	}
}

// Bytes allocated stand for the work done, which a clock could not measure reliably.
func TestWorkIsLinear(t *testing.T) {
	columns := func(n int) (header string) {
		for i := range n {
			header += fmt.Sprint("c", i, ",")
		}
		return header + "\n"
	}
	for name, build := range map[string]func(n int) string{
		"rows":             func(n int) string { return "a,b\n" + strings.Repeat("1,2\n", n) },
		"bare quotes":      func(n int) string { return "a,b\n" + strings.Repeat("1\",2\n", n) },
		"open quote":       func(n int) string { return "a,b\n\"" + strings.Repeat("1,2\n", n) },
		"wide, short rows": func(n int) string { return columns(n) + strings.Repeat("1\n", n) },
	} {
		cost := func(n int) uint64 {
			var before, after runtime.MemStats
			text := build(n)
			runtime.ReadMemStats(&before)
			_, _ = Read(text, Options{})
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := cost(1500), cost(6000); large > 8*small {
			t.Errorf("%s: four times the text costs %d bytes, after %d", name, large, small)
		}
	}
}

// Whatever is read, written out again as strict CSV, reads the same.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Title\n\na;b\n1,5;\"x\"\"\n\"\n", "sep=|\ra|b\r5\" x|2", "a\tb\n\t\n1\n", ",a\n,1,"} {
		f.Add(seed, 0)
	}
	f.Fuzz(func(t *testing.T, text string, headerLine int) {
		rows, err := Read(text, Options{HeaderLine: headerLine})
		if err != nil || len(rows) == 0 {
			return
		}
		names := slices.Sorted(maps.Keys(rows[0]))
		table := [][]string{names}
		for _, row := range rows {
			var cells []string
			for _, name := range names {
				cells = append(cells, row[name])
			}
			table = append(table, cells)
		}
		var strict strings.Builder
		if err := csv.NewWriter(&strict).WriteAll(table); err != nil {
			t.Fatal(err)
		}
		if again, err := Read("sep=,\n"+strict.String(), Options{HeaderLine: 2}); err != nil || !reflect.DeepEqual(again, rows) {
			t.Fatalf("%q gives %q, and then %q, %v", text, rows, again, err)
		}
	})
}
