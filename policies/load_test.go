package policies_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"

	"github.com/cuscript/cuscript/policies"
)

func TestBadInput(t *testing.T) {
	inTemp(t)
	write(t, "back.yaml", "\nbase: p.yaml")
	write(t, "broken.yaml", "name: x\napp: {}")
	for i := range 20 {
		write(t, fmt.Sprint("deep", i), fmt.Sprint("base: deep", i+1))
	}
	laughs := "name: &a0 ha\nregions:\n"
	for i := range 30 {
		laughs += fmt.Sprintf("- &a%d [*a%[2]d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for file, cases := range map[string][][2]string{"p.yaml": {
		{"name: x\nwindws: {}", `p.yaml:2: no key "windws"; closest is "windows"`},
		{"apps:\n  dney: [a]", `p.yaml:2: no key "dney"; closest is "deny"`},
		{"actions:\n  deny:\n  - clik", `p.yaml:3: no primitive "clik"; closest is "click"`},
		{"keys: {deny: [ctrl-l]}", `p.yaml:1: no key "ctrl-l"; join keys with "+"`},
		{"apps: [a]", "p.yaml:1: expected keys with values here; the keys are allow, deny"},
		{"- a", "p.yaml:1: expected keys with values here"},
		{"apps:\n  deny: xterm", `p.yaml:2: apps.deny must be a list, such as ["xterm"]`},
		{"apps:\n  allow:\n  # - a", `p.yaml:2: "allow" has no value`},
		{"windows:\n  deny:\n  - Re: tax", "p.yaml:3: windows.deny needs text here"},
		{"windows: {deny: [“tax”]}", "p.yaml:1: “tax” has curly quotes"},
		{`windows: {deny: ["*tax*"]}`, `titles have no wildcards, since any part matches; write "tax"`},
		{`windows: {allow: ["\u200b"]}`, "would match every title"},
		{`apps: {deny: ["[a"]}`, `p.yaml:1: "[a" is not a valid pattern`},
		{"name: x\napps: {deny: [*term]}", "p.yaml:2: unknown anchor 'term' referenced; put quotes around"},
		{"limits: {sleep: 5s}", "p.yaml:1: limits.sleep must be a number"},
		{"limits: {clicks: -1}", "p.yaml:1: limits.clicks must be a number"},
		{"limits: {clicks: .nan}", "p.yaml:1: limits.clicks must be a number"},
		{"regions: [0, 0, 5, 5]", "p.yaml:1: regions is a list of"},
		{"regions:\n- [0, 0, 5, 5]\n- [0, 0.5, 5, 5]", "p.yaml:3: regions is a list of"},
		{"apps: {deny: [a]}\nApps: {deny: [b]}", `p.yaml:2: "apps" is given twice`},
		{"name: a\n---\nname: b", "p.yaml:2: a second document starts here"},
		{"", "p.yaml:1: the file is empty"},
		{"# later\n---\n", "p.yaml:1: the file is empty"},
		{"apps:\n\tdeny: [a]", "p.yaml:2: the line is indented with a tab"},
		{"name:\u00a0x\nbase: guarded", "p.yaml:1: a no-break space follows the colon"},
		{"name: x\n\nbase: \x1b", "p.yaml:3: control characters"},
		{"name: x\nwindows: {deny: [L\xf6hne]}", "p.yaml:2: this is not UTF-8 text"},
		{"\nbase: garded", `p.yaml:2: base: there is no policy file garded, and no preset "garded"; closest is "guarded"`},
		{"base: off", "p.yaml:1: base: there is no policy file off"},
		{`base: ""`, "p.yaml:1: base needs text"},
		{"base: .", "p.yaml:1: base: read .: is a directory"},
		{"base: ./p.yaml", `p.yaml:1: base: "./p.yaml" leads back`},
		{"base: back.yaml", `back.yaml:2: base: "p.yaml" leads back`},
		{"base: broken.yaml", `p.yaml:1: base: broken.yaml:2: no key "app"`},
		{"base: deep0", "more than 16 bases"},
		{"maxClicks: 1", `p.yaml:1: "maxClicks" is a key of computer-use-cli, whose files are JSON`},
		{strings.Repeat("#", 1<<20+1), "p.yaml is larger than the limit of 1 MB"},
		{"secrets: [" + strings.Repeat("A,", 10001) + "]", "p.yaml:1: secrets has more than 10000 items"},
		{laughs, "p.yaml:3: regions is a list of"},
		{"name: &a " + strings.Repeat("a", 1<<18) + "\nsecrets: [" + strings.Repeat("*a,", 9000) + "]", "p.yaml:1: with its aliases written out"},
		{"secrets: &a [*a]", "p.yaml:1: secrets needs text"},
	}, "p.json": {
		{"{\n\"allowMose\": false}", `p.json:2: no key "allowMose"; closest is "allowMouse"`},
		{"{\"name\": \"x\",\n\"allowMouse\": \"false\"}", "p.json:2: allowMouse must be true or false, without quotes"},
		{`{"allowMouse": 0}`, "p.json:1: allowMouse must be true or false"},
		{`{"maxClicks": "2"}`, "p.json:1: maxClicks must be a number"},
		{`{"deniedActions": "click"}`, "p.json:1: deniedActions must be a list"},
		{"{\"deniedActions\": [\n\"hotkeys\"]}", `p.json:2: no computer-use-cli action "hotkeys"; closest is "hotkey"`},
		{`{"allowedWindowTitleSubstrings": ["*"]}`, `p.json:1: "*" is no wildcard`},
		{`{"allowedRegions": [[0, 0, 0, 5]]}`, "p.json:1: allowedRegions is a list of"},
		{`{"base": "back.yaml"}`, `p.json:1: no preset "back.yaml"`},
		{`{"base": "guarded", "preset": "off"}`, "p.json:1: base and preset disagree"},
		{"{\"allowMouse\": false,\n\"allowMouse\": null}", `p.json:2: "allowMouse" is given twice`},
		{"{\"maxClicks\": 1,\n\"apps\": {}}", `p.json:2: "apps" is a key of cuscript, and "maxClicks" one of computer-use-cli`},
		{"{\n\"maxClicks\": 1,\n}", "p.json:3: invalid character '}'"},
		{"{}\n{}", "p.json:2: invalid character '{' after top-level value"},
		{"null", "p.json:1: expected keys"},
		{" \n", "p.json:1: the file is empty"},
	}} {
		for _, c := range cases {
			policy, err := policies.Load(write(t, file, c[0]), primitives)
			if policy != nil || err == nil || !strings.Contains(err.Error(), c[1]) {
				t.Errorf("%.80q:\n got %.200v\nwant %s", c[0], err, c[1])
			}
		}
	}
	for name, want := range map[string]string{"": "no policy is named", "absent.yaml": "there is no policy file absent.yaml", "none": "there is no policy file none"} {
		if policy, err := policies.Load(name, primitives); policy != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", name, err, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	inTemp(t)
	for file, text := range map[string]string{
		"p.yaml": "base: observe-only\nwindows:\n  deny:\n    - löhne\nlimits: {clicks: 2}\n",
		"p.json": "{\n  \"base\": \"guarded\",\n  \"deniedWindowTitleSubstrings\": [\"löhne\"],\n  \"deniedActions\": [\"uiaClick\"]\n}\n",
	} {
		want := load(t, write(t, file, text)).String()
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		must(t, err)
		for name, variant := range map[string]string{"BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16, "capitals": strings.ToUpper(text)} {
			if got := load(t, write(t, file, variant)).String(); got != want {
				t.Errorf("%s with %s:\n%s\nwant\n%s", file, name, got, want)
			}
		}
	}
	checkRulings(t, "./guarded", []ruling{
		{name: "markers, an alias and a preset's name", policy: "---\napps: {deny: &both [tax]}\nwindows: {deny: *both}\n---\n", denied: "app tax; window Taxes; app xterm"},
	})
}

// The parser lists a table's keys when it gets something else, so the test
// learns them from both sides, and then tries every kind of value under each.
func TestSchemaAgreesWithParser(t *testing.T) {
	inTemp(t)
	var schema jsonschema.Schema
	must(t, json.Unmarshal([]byte(policies.Schema), &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	// "x" is a key, a base and, here, a primitive.
	write(t, "x", "name: x")
	values := []string{
		`null`, `"x"`, `" "`, `[]`, `["x"]`, `[""]`, `[null]`, `[["x"]]`, `{}`, `{"x": []}`,
		`[[0, -5, 10, 10]]`, `[[0, 0, 0, 10]]`, `[[0, 0, 1.5, 1]]`, `[[0, 0, 1]]`, `[[0, 0, 1, 1, 1]]`, `[[0, 0, 1, 1e7]]`, `[[0, 0, "1", 1]]`,
	}
	var walk func(s *jsonschema.Schema, around string)
	walk = func(s *jsonschema.Schema, around string) {
		parse := func(value string) error {
			_, err := policies.Load(write(t, "p.yaml", fmt.Sprintf(around, value)), []string{"x"})
			return err
		}
		tried := values
		if !strings.Contains(around, `"base"`) {
			tried = append([]string{`true`, `0`, `2.5`, `-1`, `2e9`}, values...)
		}
		for _, value := range tried {
			var instance any
			must(t, json.Unmarshal(fmt.Appendf(nil, around, value), &instance))
			if bySchema, byParser := resolved.Validate(instance), parse(value); (bySchema == nil) != (byParser == nil) {
				t.Errorf(around+": the schema says %v, and the parser %v", value, bySchema, byParser)
			}
		}
		if name, ok := strings.CutPrefix(s.Ref, "#/$defs/"); ok {
			s = schema.Defs[name]
		}
		_, parsed, _ := strings.Cut(fmt.Sprint(parse("[]")), "the keys are ")
		if declared := strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", "); parsed != declared {
			t.Errorf("%s: the schema has %q, and the parser %q", around, declared, parsed)
		}
		for key, inner := range s.Properties {
			walk(inner, fmt.Sprintf(around, fmt.Sprintf("{%q: %%s}", key)))
		}
	}
	walk(&schema, "%s")
}

func FuzzLoad(f *testing.F) {
	f.Add("name: a\nactions: {deny: [click], confirm: [uia]}\nkeys: {deny: &k [ctrl++]}\nsecrets: *k\nregions: [[0, 0, 9, 9]]\nlimits: {sleep: 1.5}", false)
	f.Add("apps:\n  allow:\n  - 'x*'\nwindows: {deny: [Löhne]}\nlaunch: {allow: [a]}\nfiles: {read: [.]}\n---\n", false)
	f.Add(`{"preset": "guarded", "allowedActions": ["click"], "allowMouse": false, "allowedRegions": null, "maxClicks": 1}`, true)
	f.Add(`{"name": "a", "windows": {"allow": ["\ud83d\udd12", 1]}, "bad": [}`, true)
	dir := f.TempDir()
	placed := regexp.MustCompile(`^p\.(yaml|json):[1-9]\d*: \S`)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		// A base is a path, and could name any file.
		if strings.ContainsAny(text, "/~") {
			return
		}
		t.Chdir(dir)
		p, err := policies.Load(write(t, map[bool]string{false: "p.yaml", true: "p.json"}[isJSON], text), primitives)
		if err != nil {
			if p != nil || !placed.MatchString(err.Error()) {
				t.Fatalf("got %v and the error %q", p, err)
			}
			return
		}
		for _, request := range requests {
			if _, denial := ask(t, p, request); denial != nil && (denial.Rule == "" || denial.Fix == "") {
				t.Fatalf("%s: %+v under\n%s", request, denial, p)
			}
		}
	})
}

func TestExamplesInTheManualLoad(t *testing.T) {
	page, err := os.ReadFile("../docs/policies.md")
	must(t, err)
	inTemp(t)
	examples := regexp.MustCompile("(?s)```(yaml|json)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		load(t, write(t, "p."+example[1], example[2]))
	}
}
