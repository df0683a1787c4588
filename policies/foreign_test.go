package policies_test

import (
	"strings"
	"testing"

	"github.com/cuscript/cuscript/runtime"
)

func TestComputerUseFiles(t *testing.T) {
	const likeGuarded = "run sh; launch xterm; secret HOME; read /etc/hosts; write /job/a; steps 100001"
	checkRulings(t, "policy.json", []ruling{
		{name: "permissive is the default base", policy: `{"name": "x"}`,
			allowed: "app xterm; window Bank; press alt+f2; do uia.invoke; do clipboard.get; launch mousepad; read /job/a; clicks 3; scroll 600; type_length 500; sleep 10",
			denied:  "clicks 4; scroll 601; type_length 501; sleep 10.5;" + likeGuarded},
		{name: "off", policy: `{"preset": "OFF"}`, allowed: "window Bank", denied: likeGuarded},
		{name: "none", policy: `{"base": "none", "preset": "permissive"}`, allowed: "window Bank", denied: "clicks 4"},
		{name: "guarded", policy: `{"base": "guarded"}`,
			allowed: "do click; clicks 2; scroll 300; type_length 240; sleep 5", dry: "do uia.invoke; do click uia.invoke",
			denied: "window Settings; window Введите ПАРОЛЬ; app xterm; press alt+f2; clicks 3; scroll 301; type_length 241; sleep 6;" + likeGuarded},
		{name: "observe-only", policy: `{"base": "observe-only"}`, allowed: "do ocr; do csv.read", denied: "do sleep; do fs.write; do clipboard.get; app xterm"},
		{name: "observe-only bars an action three times", policy: `{"base": "observe-only", "allowedActions": ["click", "type"], "allowMouse": true}`, denied: "do click"},
		{name: "observe-only opened", policy: `{"base": "observe-only", "allowedActions": ["click", "type"], "allowMouse": true, "deniedActions": []}`,
			allowed: "do click", denied: "do type_text; do ocr"},
		{name: "denied titles add", policy: `{"base": "guarded", "deniedWindowTitleSubstrings": ["Payroll", 2024, "\ud83d\udd12"]}`,
			allowed: "window Notes", denied: "window PAYROLL; window Tax 2024; window 🔒 Vault; window Bank"},
		{name: "deny beats allow", policy: `{"base": "guarded", "allowedWindowTitleSubstrings": ["bank", "notes"], "allowedActions": ["click"], "deniedActions": ["click"]}`,
			allowed: "window Notes", denied: "window bank; window Other; window ; do click"},
		{name: "empty titles and regions allow any", policy: `{"allowedWindowTitleSubstrings": [], "allowedRegions": []}`, allowed: "window Other; point 5 5"},
		{name: "regions", policy: `{"allowedRegions": [[10, 10, 5, 5]]}`, allowed: "point 14 14", denied: "point 15 10"},
		{name: "null inherits", policy: `{"base": "guarded", "name": null, "allowedActions": null, "requireDryRunActions": null, "deniedWindowTitleSubstrings": null, "maxClicks": null, "allowMouse": null}`,
			allowed: "do click", dry: "do uia.invoke", denied: "window Bank; clicks 3"},
		{name: "a key replaces", policy: `{"base": "guarded", "requireDryRunActions": ["type"], "maxScrollAbs": 10, "maxClicks": 9}`,
			allowed: "do uia.invoke; clicks 9; press enter", dry: "do fill; press a", denied: "scroll 11"},
		{name: "allowTextInput", policy: `{"allowTextInput": false}`, allowed: "press enter; press ctrl+s; do click",
			denied: "do type_text; do fill; do uia.set_value; do clipboard.set; do dialog.save; press a; press A; press ctrl+v; press shift+insert; do hold type_text; do click type_text"},
		{name: "allowKeyboard", policy: `{"allowKeyboard": false}`, allowed: "do click", denied: "do type_text; do press; do hold; do fill; do dialog.open"},
		{name: "allowMouse", policy: `{"allowMouse": false}`, allowed: "do type_text; do position",
			denied: "do click; do double_click; do right_click; do move; do drag; do scroll; do mouse_down; do mouse_up; do menu; do uia.invoke; do fill click"},
		{name: "allowWindowFocus", policy: `{"allowWindowFocus": false}`, allowed: "do click; do windows.list", denied: "do windows.focus; do windows.restore; do apps.launch"},
		{name: "a denied action by other means", policy: `{"deniedActions": ["click", "screenshotWindow"]}`, allowed: "do move; do observe",
			denied: "do double_click; do mouse_down; do uia.invoke; do menu; do screenshot; do observe screenshot"},
		{name: "a denied drag by other means", policy: `{"deniedActions": ["drag"]}`, allowed: "do click; do move", denied: "do drag; do mouse_down"},
		{name: "hotkey denied", policy: `{"deniedActions": ["hotkey"]}`, allowed: "press enter; press A", denied: "press ctrl+s; press shift+tab"},
		{name: "hotkey alone", policy: `{"allowedActions": ["hotkey"]}`, allowed: "press ctrl+s", denied: "press enter; do type_text"},
		{name: "helpers follow their look", policy: `{"allowedActions": ["uiaFind", "CLICK"]}`,
			allowed: "do click; do uia.find_all; do wait_for; do expect.to_have_text; do expect.to_be_checked; do csv.read; do secret",
			denied:  "do double_click; do wait_image; do wait_idle; do expect.to_match_screenshot; do expect.to_match_tree; do pixel; do windows.close; do apps.launch"},
		{name: "a window's picture is not the screen's", policy: `{"allowedActions": ["screenshotWindow"]}`, denied: "do screenshot; do pixel"},
		{name: "our own format as JSON", policy: "\t{\"name\": \"x\",\n\t\"limits\"\n:{\"clicks\": 1e1}}", allowed: "clicks 10; type_length 10000", denied: "app xterm"},
	})
}

func TestFormatIsToldByKeys(t *testing.T) {
	checkRulings(t, "policy.txt", []ruling{
		{name: "theirs", policy: `{"maxClicks": 1}`, allowed: "app xterm", denied: "clicks 2"},
		{name: "ours", policy: `{"name": "x"}`, denied: "app xterm"},
		{name: "ours over theirs", base: `{"base": "guarded", "allowMouse": false}`,
			policy:  `{base: base.yaml, secrets: [PIN], windows: {allow: [settings, "*"]}, actions: {allow: [click, "*"]}}`,
			allowed: "secret PIN; window Settings", denied: "do click; window Bank; clicks 3"},
	})
}

func TestComputerUseFilesOnEveryPrimitive(t *testing.T) {
	inTemp(t)
	nothing := load(t, write(t, "a.json", `{"allowedActions": []}`))
	observing := load(t, write(t, "b.json", `{"base": "observe-only"}`))
	switchedOff := load(t, write(t, "c.json", `{"allowMouse": false, "allowKeyboard": false, "allowWindowFocus": false}`))
	for _, op := range ops {
		request, acts := "do "+op.Name, op.Kind == runtime.Act
		if verdict(t, nothing, request) != "denied" {
			t.Errorf("an empty allowedActions permits %s", op.Name)
		}
		barred := acts || op.Name == "sleep" || op.Name == "fs.write" || op.Name == "clipboard.get"
		if got := verdict(t, observing, request); (got == "denied") != barred {
			t.Errorf("%s under observe-only: %s; give it its row in counterparts", op.Name, got)
		}
		if got := verdict(t, switchedOff, request); (got == "denied") != (acts && op.Name != "highlight") {
			t.Errorf("%s with every switch off: %s; give it its row in counterparts", op.Name, got)
		}
	}
}

func TestComputerUseDenialsUseItsKeys(t *testing.T) {
	checkWordings(t, "p.json", []wording{
		{"{\n\"allowTextInput\": false}", "press a", "allowTextInput: false (p.json:2)", `in p.json, set "allowTextInput": true`},
		{`{"deniedActions": ["click"]}`, "do uia.invoke", `deniedActions "click" (p.json:1)`, `in p.json, remove "click" from deniedActions`},
		{`{"allowedActions": ["press"]}`, "press ctrl+s", `allowedActions, which does not name "hotkey" (p.json:1)`, `in p.json, add "hotkey" to allowedActions`},
		{`{"allowedActions": ["ocr"]}`, "do highlight", "allowedActions, which has no name for it (p.json:1)", "remove allowedActions from p.json, and list what to deny in deniedActions"},
		{`{"base": "observe-only"}`, "do scroll", `allowMouse: false (p.json, from its base "observe-only")`,
			`in p.json, set "allowMouse": true, and set "deniedActions": [], and add "scroll" to allowedActions, which replaces the base's list`},
		{`{"base": "guarded"}`, "clicks 3", "maxClicks: 2 (p.json)", "to allow it, set maxClicks to 3 in p.json"},
		{`{"deniedWindowTitleSubstrings": ["tax"]}`, "window Taxes", `deniedWindowTitleSubstrings "tax" (p.json:1)`, `remove "tax" from deniedWindowTitleSubstrings in p.json:1`},
		{`{"allowedWindowTitleSubstrings": ["a"]}`, "window b", "allowedWindowTitleSubstrings, which does not name it (p.json:1)", "add a part of its title to allowedWindowTitleSubstrings in p.json"},
		{`{"allowedRegions": [[0, 0, 1, 1]]}`, "point 2 3", "allowedRegions, which it lies outside (p.json:1)", "add a box around it, such as [2, 3, 1, 1], to allowedRegions in p.json"},
		{`{"base": "guarded"}`, "window Bank", `deniedWindowTitleSubstrings "bank" (p.json, from its base "guarded")`,
			"it comes with \"base\": \"guarded\", and not with \"permissive\"; to allow it, pass --policy a YAML file with `base: p.json` and `windows: {allow: [\"bank\", \"*\"]}`"},
		{`{"name": "x"}`, "secret PIN", "secrets, which does not name it", "to allow it, pass --policy a YAML file with `base: p.json` and `secrets: [\"PIN\"]`"},
	})
}

func TestShow(t *testing.T) {
	inTemp(t)
	for name, want := range map[string][]string{
		write(t, "p.yaml", "{name: mine, keys: {deny: [F4+Alt]}, regions: [[1, 2, 3, 4]]}"): {
			"mine (p.yaml)\n  keys.deny: [alt+f4]\nguarded (preset guarded)\n", "files.read: [/job, /recipes]\n", "regions: [[1, 2, 3, 4]]\n", "limits.clicks: 3\n",
		},
		write(t, "p.json", `{"name": "team", "deniedActions": ["type"], "allowMouse": false}`): {
			"team (p.json, a computer-use-cli file with the base permissive)\n  deniedActions: [type]\n  allowMouse: false\n",
			"apps.deny, for launching only: [", "maxScrollAbs: 600\n", "limits.steps: 100000\n",
		},
	} {
		for _, part := range want {
			if shown := load(t, name).String(); !strings.Contains(shown, part) {
				t.Errorf("%q is missing from\n%s", part, shown)
			}
		}
	}
}
