package policies_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cuscript/cuscript/internal/keys"
	"github.com/cuscript/cuscript/policies"
	"github.com/cuscript/cuscript/runtime"
)

func TestRules(t *testing.T) {
	checkRulings(t, "policy.yaml", []ruling{
		{name: "guarded is the default base", policy: "name: mine",
			allowed: "do click; app mousepad; app steam; window Ledger; press ctrl+s; press f2; point -5 9000; clicks 3; launch mousepad",
			denied: "app XTerm; app gnome-terminal-server; app odd,TerminalEmulator; app rofi; app KeePassXC; app pinentry-gtk-2; app gnome-control-center;" +
				"window My Bank; window Сбербанк; press alt+f2; press ctrl+alt+f2; secret HOME; clicks 4; sleep 60.1"},
		{name: "permissive", policy: "base: permissive",
			allowed: "app xterm; window My Bank; press alt+f2; secret ANY; read /etc/hosts; write /home/ann/.profile; run sh -c; clicks 100", denied: "clicks 101"},
		{name: "an allow list narrows", policy: "{apps: {allow: [libreoffice]}, windows: {allow: [ledger]}, keys: {allow: [ctrl+s]}, actions: {allow: [press, uia]}}",
			allowed: "app libreoffice; app LibreOffice-Calc; window My LEDGER; press Control_L+S; type x; do uia.find",
			denied:  "app libreofficex; app mousepad; app ; window Notes; window ; press ctrl+shift+s; do click"},
		{name: "an empty allow list allows nothing", policy: "{apps: {allow: []}, windows: {allow: []}, actions: {allow: []}, regions: []}",
			denied: "app mousepad; window Notes; do position; point 0 0"},
		{name: "keys.allow never narrows typing", policy: "keys: {allow: []}", allowed: "type a; type enter", denied: "press a"},
		{name: "a later allow cannot widen", base: "apps: {allow: [a, b]}", policy: "{base: base.yaml, apps: {allow: [b, c]}}",
			allowed: "app b", denied: "app a; app c"},
		{name: "a deny list adds", base: "windows: {deny: [payroll]}", policy: "{base: base.yaml, windows: {deny: [diary]}, apps: {deny: []}}",
			allowed: "window Notes", denied: "window Payroll; window Diary; window Bank; app xterm"},
		{name: "a file's deny beats its allow", policy: "apps: {allow: [a, b], deny: [a]}", allowed: "app b", denied: "app a"},
		{name: "an exact name lifts the base's deny", policy: `{apps: {allow: [xterm, "*"]}, windows: {allow: [bank, "*"]}, keys: {allow: [alt+f2, "*"]}}`,
			allowed: "app xterm; app mousepad; window Bank holidays; press alt+f2", denied: "app uxterm; app kitty; window PayPal bank; press super+r"},
		{name: "a pattern lifts nothing", policy: `{apps: {allow: ["x*"]}, windows: {allow: [holidays]}}`, allowed: "app xcalc", denied: "app xterm; window Bank holidays"},
		{name: "a whole title lifts a deny", policy: "windows: {allow: [Bank holidays]}", allowed: "window bank holidays; part Bank", denied: "window Bank holidays 2; part PayPal"},
		{name: "a window goes with its owners", policy: "{apps: {allow: [mousepad]}, windows: {allow: [notes, open]}}",
			allowed: "app portal < mousepad; window Save < Notes",
			denied:  "app mousepad < xterm; app pinentry < mousepad; window Open < Bank; window Passwords < Notes"},
		{name: "what a reader would not notice", policy: "{windows: {deny: [Straße, pay roll, Löhne]}, apps: {deny: [\"my\u00a0app\", \"*tool\"]}}",
			denied: "window STRASSE; window pay \u00a0roll; window Lo\u0308hne; window ba\u200bnk; window ＢＡＮＫ; app My App; app opt/tool"},
		{name: "a deny covers what amounts to it", policy: "actions: {deny: [click, type_text]}",
			allowed: "do move; press enter; press ctrl+s",
			denied:  "do uia.invoke; do mouse_down; do double_click; do drag; do menu; do fill; do uia.set_value; press a; press space; press kp_7; press ctrl+v; press shift+insert"},
		{name: "namespaces, patterns and spellings", policy: `actions: {deny: [clipboard, "wait_*", Match-Image, uia tree, "a*"]}`,
			allowed: "do click; do match_image_all; do uia.find", denied: "do clipboard.get; do clipboard.set; do wait_idle; do match_image; do uia.tree; do apps.launch"},
		{name: "one action under observe-only", policy: `{base: observe-only, actions: {allow: [scroll, "*"]}}`, allowed: "do scroll; do ocr", denied: "do click"},
		{name: "confirm and dry_run add up", base: "actions: {confirm: [dialog.save], dry_run: [click]}", policy: "{base: base.yaml, actions: {confirm: [type_text], dry_run: []}}",
			allowed: "do move; press enter", confirm: "do dialog.save; do fill; press a", dry: "do click; do uia.invoke"},
		{name: "a chord in any spelling", policy: "keys: {deny: [Alt+F4, kp_enter, cmd+q]}",
			allowed: "press f4; press alt+f5; type q", denied: "press F4+Alt_R; press option+shift+f4; press Return; press ctrl+enter; type enter; press win+Q"},
		{name: "the asterisk key is no wildcard", policy: "keys: {allow: [asterisk]}", allowed: "press *", denied: "press a"},
		{name: "every key", policy: `keys: {deny: ["*"]}`, denied: "press a; press ctrl+s; type a"},
		{name: "regions end before their far edges, and intersect", base: "regions: [[0, 0, 100, 100], [-50, 0, 10, 10]]", policy: "{base: base.yaml, regions: [[-50, 0, 100, 200]]}",
			allowed: "point 0 0; point 49 99; point -50 9", denied: "point 50 0; point 0 100; point -40 0"},
		{name: "launch.allow adds", base: "launch: {allow: [make]}", policy: "{base: base.yaml, launch: {allow: [/usr/bin/tool, xterm]}}",
			allowed: "launch mousepad; run make all; run tool; launch xterm", denied: "run sh; launch kitty; launch mousepad --help; app xterm"},
		{name: "guarded's folders", policy: "base: guarded",
			allowed: "read /job/a; read /recipes/img/a; write /job/cuscript-out/x/a", denied: "read /jobs/a; read /job/../etc; write /job/a; write /recipes/cuscript-out/a"},
		{name: "folders replace the base's", policy: "files: {read: [/data], write: []}", allowed: "read /data/a", denied: "read /job/a; write /job/cuscript-out/a; write /data/a"},
		{name: "secrets add, and keep their case", base: "secrets: [PIN]", policy: `{base: base.yaml, secrets: ["APP_*"]}`, allowed: "secret PIN; secret APP_KEY", denied: "secret pin; secret KEY"},
		{name: "a limit replaces the base's", policy: "limits: {clicks: 5, sleep: 0}", allowed: "clicks 5; sleep 0; scroll 100", denied: "clicks 6; sleep 0.1; scroll 101; scroll NaN"},
	})
}

func TestPresetsOnEveryPrimitive(t *testing.T) {
	for _, preset := range policies.Presets {
		p := load(t, preset)
		for _, op := range ops {
			want := "allowed"
			if preset == "observe-only" && (op.Kind == runtime.Act || op.Name == "fs.write") {
				want = "denied"
			}
			if got := verdict(t, p, "do "+op.Name); got != want {
				t.Errorf("%s under %s: %s, want %s", op.Name, preset, got, want)
			}
		}
	}
}

func TestDenialsNameRuleAndFix(t *testing.T) {
	checkWordings(t, "p.yaml", []wording{
		{"guarded", "app kitty", `apps.deny "kitty" (preset guarded)`, "to allow it, pass --policy a file with `base: guarded` and `apps: {allow: [\"kitty\", \"*\"]}`"},
		{"name: x", "window Ann's bank", `windows.deny "bank" (preset guarded)`, "to allow it, add `windows: {allow: [\"bank\", \"*\"]}` to p.yaml"},
		{"apps:\n  allow: ['x*']", "app xterm", `apps.deny "*term" (preset guarded)`, `add "xterm" to apps.allow in p.yaml:2`},
		{"windows:\n  allow: []", "window Diary", "windows.allow, which does not name it (p.yaml:2)", "add a part of its title to windows.allow in p.yaml"},
		{"keys:\n  deny:\n  - f1\n  - F2", "press f2", `keys.deny "f2" (p.yaml:4)`, `remove "f2" from keys.deny in p.yaml:4`},
		{"\nregions: [[0, 0, 5, 5]]", "point 7 8", "regions, which it lies outside (p.yaml:2)", "add a box around it, such as [7, 8, 1, 1], to regions in p.yaml"},
		{"limits:\n  clicks: 1", "clicks 2", "limits.clicks: 1 (p.yaml:2)", "to allow it, set limits.clicks to 2 in p.yaml:2"},
		{"name: x", "read /data/a", "files.read: [/job, /recipes] (preset guarded)",
			"use a path that is open; or, to allow it, add `files: {read: [\"/job\", \"/recipes\", \"/data\"]}` to p.yaml"},
		{"files: {write: [/out]}", "write /data/a", "files.write: [/out] (p.yaml:1)", `use a path that is open; or, add "/data" to files.write in p.yaml:1`},
	})
}

func TestPathsStartAtThePolicyFile(t *testing.T) {
	dir := inTemp(t)
	t.Setenv("HOME", dir+"/home")
	write(t, "home/team.yaml", "files: {read: [data, ~/notes]}")
	p := load(t, write(t, "conf/p.yaml", "{base: ~/team.yaml, files: {write: [./out]}, launch: {allow: [../build/app]}}"))
	for request, want := range map[string]string{
		"read @/home/data/a": "allowed", "read @/home/notes/a": "allowed", "write @/conf/out/a": "allowed", "read @/conf/data/a": "denied", "write @/out/a": "denied",
	} {
		if got := verdict(t, p, strings.Replace(request, "@", dir, 1)); got != want {
			t.Errorf("%s: %s, want %s", request, got, want)
		}
	}
	if denial := p.Launch(policies.Program{Path: dir + "/build/app"}); denial != nil {
		t.Error(denial.Rule)
	}
	if got := p.OutputDir(); got != dir+"/conf/out" {
		t.Errorf("results go to %s", got)
	}
}

func TestGrants(t *testing.T) {
	p := load(t, "guarded").With(policies.Grants{WorkingDir: "/home/ann", ScriptDir: "/", Home: "/home/ann", Read: []string{"/data/a"}, Launch: []string{"make"}})
	for request, want := range map[string]string{
		"read /data/a": "allowed", "run make": "allowed", "read /home/ann/notes": "allowed",
		"read /data/b": "denied", "write /data/a": "denied", "read /home/ann/.ssh/id": "denied", "read /etc/hosts": "denied",
	} {
		if got := verdict(t, p, request); got != want {
			t.Errorf("%s: %s, want %s", request, got, want)
		}
	}
}

func TestRealPath(t *testing.T) {
	dir := inTemp(t)
	write(t, "far/deep/file", "")
	for link, target := range map[string]string{"in": "far/deep", "far/deep/new": "../gone/new", "chain": dir + "/in/new", "loop": "gone/../loop", "self": "self"} {
		must(t, os.Symlink(target, link))
	}
	for path, want := range map[string]string{"in/file": "far/deep/file", "in/a/b": "far/deep/a/b", "in/new": "far/gone/new", "chain/x": "far/gone/new/x"} {
		if got, err := policies.RealPath(path); err != nil || got != filepath.Join(dir, want) {
			t.Errorf("%s: %s, %v; want %s", path, got, err, want)
		}
	}
	for _, path := range []string{"loop", "self/a"} {
		if got, err := policies.RealPath(path); err == nil {
			t.Errorf("%s: %s, want an error", path, got)
		}
	}
}

func TestSecretsAreNamesOnly(t *testing.T) {
	inTemp(t)
	if got := load(t, write(t, "p.yaml", `{base: permissive, secrets: [PIN, "APP_*"]}`)).Secrets(); !slices.Equal(got, []string{"PIN"}) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkClick has the decisions for one click with ctrl held. The runtime
// remembers a window's verdict until its title changes.
func BenchmarkClick(b *testing.B) {
	inTemp(b)
	for _, name := range []string{"guarded", write(b, "cu.json", `{"base": "guarded"}`)} {
		p := load(b, name)
		click := func() bool {
			_, denial := p.Action("click", policies.Acting)
			return denial == nil && p.Amount(policies.Clicks, 1) == nil && p.Point(image.Pt(5, 5)) == nil && p.Chord(keys.Chord{keys.Ctrl}) == nil
		}
		for kind, decide := range map[string]func() bool{"known window": click, "new window": func() bool {
			return click() && p.App([]string{"mousepad", "org.xfce.mousepad", "TextEditor"}) == nil && p.Window("Grüße.txt - Mousepad") == nil
		}} {
			b.Run(name+"/"+kind, func(b *testing.B) {
				for b.Loop() {
					if !decide() {
						b.Fatal("denied")
					}
				}
			})
		}
	}
}
