package policies_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/internal/keys"
	"github.com/cuscript/cuscript/policies"
	"github.com/cuscript/cuscript/runtime"
)

// The tests use the real primitives, so that a new one cannot be left out.
var (
	ops        = bindings.All()
	primitives = func() (names []string) {
		for _, op := range ops {
			names = append(names, op.Name)
		}
		return names
	}()
	grants = policies.Grants{WorkingDir: "/job", ScriptDir: "/recipes", Home: "/home/ann"}
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// inTemp makes a new folder the working one, and returns its real path.
func inTemp(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(dir)
	return dir
}

func write(t tester, name, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

func load(t tester, name string) *policies.Policy {
	t.Helper()
	policy, err := policies.Load(name, primitives)
	must(t, err)
	return policy.With(grants)
}

// ask decides a request such as "do click", "app xterm" or "press ctrl+v", as
// the runtime would. Owners follow a "<", and an application's other names a ",".
func ask(t tester, p *policies.Policy, request string) (mode policies.Mode, denial *policies.Denial) {
	t.Helper()
	kind, subject, _ := strings.Cut(request, " ")
	action := func(name string, more ...string) (policies.Mode, *policies.Denial) {
		i := slices.Index(primitives, name)
		if i < 0 {
			t.Fatalf("no primitive %q", name)
		}
		return p.Action(name, ops[i].CountsAs(more...)...)
	}
	switch kind {
	case "do":
		words := strings.Fields(subject)
		return action(words[0], words[1:]...)
	case "press", "type":
		chord, err := keys.Parse(subject)
		must(t, err)
		if kind == "type" {
			return mode, p.Typed(chord)
		}
		if mode, denial = action("press", runtime.ChordAmounts(chord)...); denial == nil {
			denial = p.Chord(chord)
		}
	case "app":
		var lineage [][]string
		for names := range strings.SplitSeq(subject, " < ") {
			lineage = append(lineage, strings.Split(names, ","))
		}
		denial = p.App(lineage[0], lineage[1:]...)
	case "window":
		denial = p.Window(strings.Split(subject, " < ")...)
	case "part":
		denial = p.TitlePart(subject)
	case "point":
		var point image.Point
		_, err := fmt.Sscan(subject, &point.X, &point.Y)
		must(t, err)
		denial = p.Point(point)
	case "read", "write":
		_, denial = p.File(policies.Access(kind), subject)
	case "secret":
		denial = p.Secret(subject)
	case "launch", "run":
		name, unvetted, _ := strings.Cut(subject, " ")
		denial = p.Launch(policies.Program{Path: "/usr/bin/" + name, Name: name, AppNames: []string{name}, Installed: kind == "launch", Unvetted: unvetted})
	default:
		var amount float64
		if _, err := fmt.Sscan(subject, &amount); err != nil || !slices.Contains(policies.Limits, policies.Limit(kind)) {
			t.Fatalf("no request %q", request)
		}
		denial = p.Amount(policies.Limit(kind), amount)
	}
	return mode, denial
}

func verdict(t tester, p *policies.Policy, request string) string {
	t.Helper()
	switch mode, denial := ask(t, p, request); {
	case denial != nil:
		return "denied"
	case mode.DryRun:
		return "dry"
	case mode.Confirm:
		return "confirm"
	}
	return "allowed"
}

// ruling is a policy and the verdicts that it must give, parted by ";". base is in base.yaml.
type ruling struct {
	name, policy, base            string
	allowed, denied, dry, confirm string
}

func checkRulings(t *testing.T, file string, rulings []ruling) {
	for _, r := range rulings {
		t.Run(r.name, func(t *testing.T) {
			inTemp(t)
			write(t, "base.yaml", r.base)
			p := load(t, write(t, file, r.policy))
			for want, requests := range map[string]string{"allowed": r.allowed, "denied": r.denied, "dry": r.dry, "confirm": r.confirm} {
				for _, request := range strings.FieldsFunc(requests, func(r rune) bool { return r == ';' }) {
					if got := verdict(t, p, strings.TrimSpace(request)); got != want {
						t.Errorf("%s: %s, want %s", request, got, want)
					}
				}
			}
		})
	}
}

// wording is a denial's exact rule and fix.
type wording struct{ policy, request, rule, fix string }

func checkWordings(t *testing.T, file string, wordings []wording) {
	inTemp(t)
	for _, w := range wordings {
		name := w.policy
		if !slices.Contains(policies.Presets, name) {
			name = write(t, file, w.policy)
		}
		if _, got := ask(t, load(t, name), w.request); got == nil || *got != (policies.Denial{Rule: w.rule, Fix: w.fix}) {
			t.Errorf("%s under %s:\n got %+v\nwant {%s %s}", w.request, w.policy, got, w.rule, w.fix)
		}
	}
}
