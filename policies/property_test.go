package policies_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cuscript/cuscript/policies"
)

// TestMain fixes the seed, so that a failure repeats; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var (
	entries = map[string][]string{
		"actions": {"*", "acting", "click", "uia", "uia.invoke", "type_text", "press", "ocr", "wait_*"},
		"apps":    {"*", "*term", "xterm", "x*", "mousepad", "libreoffice", "pinentry"},
		"windows": {"*", "bank", "bank holidays", "notes", "o"},
		"keys":    {"*", "ctrl", "ctrl+s", "alt+f2", "a", "enter", "asterisk"},
	}
	sections = slices.Sorted(maps.Keys(entries))
	requests = strings.Split("do click;do uia.invoke;do uia.find;do fill;do ocr;do wait_for;do drag;do windows.close;do sleep;"+
		"app xterm;app xcalc;app mousepad;app libreoffice-calc;app pinentry < mousepad;launch xterm;launch mousepad;"+
		"window Bank;window Bank holidays;window Notes;window Open < Bank;part bank;"+
		"press ctrl+s;press alt+f2;press a;press *;press kp_enter;type a;point 5 5;clicks 3;read /job/a;secret PIN", ";")
)

// file is the lists of a policy file, by section and then "allow" or "deny".
type file map[string]map[string][]string

// drawChain gives one to three files, each the base of the next.
func drawChain(t *rapid.T) (preset string, files []file) {
	for range rapid.IntRange(1, 3).Draw(t, "files") {
		f := file{}
		for _, section := range sections {
			f[section] = map[string][]string{}
			for _, list := range []string{"allow", "deny"} {
				if rapid.IntRange(0, 2).Draw(t, "given") == 0 {
					f[section][list] = append([]string{}, rapid.SliceOfN(rapid.SampledFrom(entries[section]), 0, 3).Draw(t, section+"."+list)...)
				}
			}
		}
		files = append(files, f)
	}
	return rapid.SampledFrom(policies.Presets).Draw(t, "preset"), files
}

func writeJSON(t tester, name string, value any) string {
	data, err := json.Marshal(value)
	must(t, err)
	return write(t, name, string(data))
}

func writeChain(t tester, base string, files []file) string {
	for i, f := range files {
		content := map[string]any{"base": base}
		for section, lists := range f {
			content[section] = lists
		}
		base = writeJSON(t, fmt.Sprint(i, ".yaml"), content)
	}
	return base
}

func permitsNoMore(t tester, before, after *policies.Policy) {
	for _, request := range requests {
		if was, is := verdict(t, before, request), verdict(t, after, request); was != is && is != "denied" && was != "allowed" {
			t.Fatalf("%s was %s, and is now %s", request, was, is)
		}
	}
}

func TestAddingADenyNeverPermitsMore(t *testing.T) {
	inTemp(t)
	rapid.Check(t, func(t *rapid.T) {
		preset, files := drawChain(t)
		before := load(t, writeChain(t, preset, files))
		f, section := rapid.SampledFrom(files).Draw(t, "file"), rapid.SampledFrom(sections).Draw(t, "section")
		f[section]["deny"] = append(f[section]["deny"], rapid.SampledFrom(entries[section]).Draw(t, "entry"))
		permitsNoMore(t, before, load(t, writeChain(t, preset, files)))
	})
}

func TestOrderAndEmptyFilesChangeNothing(t *testing.T) {
	inTemp(t)
	rapid.Check(t, func(t *rapid.T) {
		preset, files := drawChain(t)
		before := load(t, writeChain(t, preset, files))
		for _, f := range files {
			for _, lists := range f {
				slices.Reverse(lists["allow"])
				slices.Reverse(lists["deny"])
			}
		}
		after := load(t, writeChain(t, preset, slices.Insert(files, rapid.IntRange(0, len(files)).Draw(t, "place"), file{})))
		permitsNoMore(t, before, after)
		permitsNoMore(t, after, before)
	})
}

func TestSuggestedLineLiftsTheRule(t *testing.T) {
	inTemp(t)
	suggested := regexp.MustCompile("`([^`]+)`[^`]*$")
	rapid.Check(t, func(t *rapid.T) {
		preset, files := drawChain(t)
		name := writeChain(t, preset, append(files, file{}))
		request := rapid.SampledFrom(requests).Draw(t, "request")
		if _, denial := ask(t, load(t, name), request); denial != nil && suggested.MatchString(denial.Fix) {
			fixed := write(t, "fixed.yaml", "base: "+name+"\n"+suggested.FindStringSubmatch(denial.Fix)[1])
			if _, again := ask(t, load(t, fixed), request); again != nil && again.Rule == denial.Rule {
				t.Fatalf("%s still holds after: %s", again.Rule, denial.Fix)
			}
		}
	})
}

func TestTighteningAComputerUseFileNeverPermitsMore(t *testing.T) {
	inTemp(t)
	action := rapid.SampledFrom(strings.Fields("click drag moveBetween type press hotkey uiaClick uiaFind ocr focusWindow sleep"))
	switches := rapid.SampledFrom([]string{"allowMouse", "allowKeyboard", "allowTextInput", "allowWindowFocus"})
	rapid.Check(t, func(t *rapid.T) {
		allowed, denied := rapid.SliceOfN(action, 1, 8).Draw(t, "allowed"), rapid.SliceOfN(action, 1, 2).Draw(t, "denied")
		content := map[string]any{"base": rapid.SampledFrom(policies.Presets).Draw(t, "base"), "deniedActions": denied, switches.Draw(t, "on"): true}
		if rapid.Bool().Draw(t, "narrowed") {
			content["allowedActions"] = allowed
		}
		before := load(t, writeJSON(t, "p.json", content))
		switch change := rapid.IntRange(0, 3).Draw(t, "change"); {
		case change == 0:
			content[switches.Draw(t, "off")] = false
		case change == 1:
			content["deniedWindowTitleSubstrings"] = []string{"notes"}
		case change == 2 && content["allowedActions"] != nil:
			content["allowedActions"] = allowed[1:]
		default:
			content["deniedActions"] = append(denied, action.Draw(t, "more"))
		}
		permitsNoMore(t, before, load(t, writeJSON(t, "p.json", content)))
	})
}

// What captures show must be exactly what the pointer may touch.
func TestRegionsAgreeWithPoint(t *testing.T) {
	inTemp(t)
	boxes := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 6), 4, 4), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		base := writeJSON(t, "base.yaml", map[string]any{"regions": boxes.Draw(t, "base")})
		p := load(t, writeJSON(t, "p.yaml", map[string]any{"base": base, "regions": boxes.Draw(t, "own")}))
		regions, _ := p.Regions()
		for i := range 13 * 13 {
			if point := image.Pt(i%13, i/13); slices.ContainsFunc(regions, point.In) != (p.Point(point) == nil) {
				t.Fatalf("%v, under the regions %v: %v", point, regions, p.Point(point))
			}
		}
	})
}
