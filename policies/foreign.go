package policies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/keys"
)

// foreign holds the rules of a computer-use-cli file that speak of its own
// actions. Its titles, regions and limits are in the layer, as ours are.
type foreign struct {
	file *layer
	base string
	// A nil allowed allows any action.
	allowed, denied, dryRun []entry
	// off is true for each switch that is false.
	off map[string]bool
}

// switches lists the actions that each allow* key turns off.
var switches = []struct {
	key     string
	actions []string
}{
	{"allowMouse", []string{"click", "doubleClick", "rightClick", "move", "moveBetween", "drag", "scroll", "uiaClick"}},
	{"allowKeyboard", []string{"type", "press", "hotkey"}},
	{"allowTextInput", []string{"type"}},
	{"allowWindowFocus", []string{"focusWindow"}},
}

// counterpart says which of that tool's actions a primitive is.
type counterpart struct {
	// anyOf are actions of which one must be permitted.
	anyOf []string
	// noneOf are further actions that it can do, and so must not be denied.
	noneOf []string
}

// counterparts leaves out what that tool cannot do, which no allowedActions permits.
var counterparts = func() map[string]counterpart {
	const finders = "uiaFind uiaTree observe waitImage matchImage ocr"
	all := map[string]counterpart{}
	for _, row := range []struct{ primitives, anyOf, noneOf string }{
		{"click menu", "click", ""},
		{"double_click", "doubleClick", ""},
		{"right_click", "rightClick", ""},
		{"uia.invoke", "uiaClick", ""},
		{"move", "move", ""},
		{"drag mouse_down mouse_up", "drag moveBetween", "drag moveBetween"},
		{"scroll", "scroll", ""},
		{"type_text fill uia.set_value clipboard.set dialog.open dialog.save dialog.folder", "type", ""},
		{"press hold", "press hotkey", ""},
		{"windows.focus apps.launch", "focusWindow", ""},
		{"windows.move windows.resize windows.minimize windows.maximize windows.restore windows.close apps.close", "", "focusWindow"},
		{"sleep", "sleep", ""},

		{"position", "position", ""},
		{"observe windows.list windows.active apps.list monitors", "observe", ""},
		{"screenshot", "screenshot", "screenshotWindow"},
		{"crop pixel expect.to_match_screenshot", "screenshot", ""},
		{"match_image match_image_all", "matchImage", ""},
		{"wait_image", "waitImage", ""},
		{"ocr", "ocr", ""},
		{"uia.find uia.find_all", "uiaFind", ""},
		{"uia.tree expect.to_match_tree", "uiaTree", ""},
		{"uia.inspect expect.to_be_checked expect.to_be_enabled expect.to_be_focused expect.to_have_value", "uiaFind uiaTree observe", ""},
		{"expect.to_have_text", "uiaFind uiaTree observe ocr", ""},
		{"wait_for wait_gone expect.to_be_visible expect.to_be_hidden expect.to_have_count", finders, ""},
		{"wait_idle", "screenshot screenshotWindow observe waitImage", ""},
	} {
		for name := range strings.FieldsSeq(row.primitives) {
			all[name] = counterpart{strings.Fields(row.anyOf), strings.Fields(row.noneOf)}
		}
	}
	return all
}()

// helpers never reach the desktop; `files` and `secrets` decide about them.
var helpers = []string{"csv.read", "fs.read", "fs.write", "secret"}

// primitive decides about one of our primitives, and what it amounts to.
func (f *foreign) primitive(name string, also []string) *Denial {
	for _, other := range append([]string{name}, also...) {
		c := counterparts[other]
		for _, action := range c.noneOf {
			if denial := f.forbids(action); denial != nil {
				return denial
			}
		}
		// As in our own files, an allow list need name only the primitive itself.
		judge := f.forbids
		if other == name {
			judge = f.action
		}
		if len(c.anyOf) > 0 && !slices.ContainsFunc(c.anyOf, func(action string) bool { return judge(action) == nil }) {
			return judge(c.anyOf[0])
		}
	}
	switch {
	case name == "fs.write" && f.base == "observe-only":
		return &Denial{Rule: fmt.Sprintf(`"base": "observe-only" (%s)`, f.file.source), Fix: `choose the base "guarded" in ` + f.file.source}
	case f.allowed == nil, len(counterparts[name].anyOf) > 0, len(f.allowed) > 0 && slices.Contains(helpers, name):
		return nil
	}
	fix := "remove allowedActions from " + f.file.source + ", and list what to deny in deniedActions"
	if f.base == "observe-only" {
		fix = `choose the base "guarded", without allowedActions, in ` + f.file.source
	}
	return &Denial{Rule: fmt.Sprintf("allowedActions, which has no name for it (%s)", f.place(allowedActions)), Fix: fix}
}

// action decides about one of that tool's actions.
func (f *foreign) action(action string) *Denial {
	denial := f.forbids(action)
	if denial != nil || f.allowed == nil || has(f.allowed, action) {
		return denial
	}
	return &Denial{Rule: fmt.Sprintf("allowedActions, which does not name %q (%s)", action, f.place(allowedActions)), Fix: f.fix(action)}
}

// forbids applies the switches and deniedActions.
func (f *foreign) forbids(action string) *Denial {
	for _, s := range switches {
		if f.off[s.key] && slices.Contains(s.actions, action) {
			return &Denial{Rule: fmt.Sprintf("%s: false (%s)", s.key, f.place(s.key)), Fix: f.fix(action)}
		}
	}
	if has(f.denied, action) {
		return &Denial{Rule: fmt.Sprintf("deniedActions %q (%s)", action, f.place(deniedActions)), Fix: f.fix(action)}
	}
	return nil
}

// fix lists every change that an action needs, since observe-only bars it three times over.
func (f *foreign) fix(action string) string {
	var changes []string
	for _, s := range switches {
		if f.off[s.key] && slices.Contains(s.actions, action) {
			changes = append(changes, fmt.Sprintf("set %q: true", s.key))
		}
	}
	if has(f.denied, action) && f.file.lines[deniedActions] > 0 {
		changes = append(changes, fmt.Sprintf("remove %q from deniedActions", action))
	} else if has(f.denied, action) {
		changes = append(changes, `set "deniedActions": []`)
	}
	if f.allowed != nil && !has(f.allowed, action) {
		changes = append(changes, fmt.Sprintf("add %q to allowedActions", action))
		if f.file.lines[allowedActions] == 0 {
			changes[len(changes)-1] += ", which replaces the base's list"
		}
	}
	return fmt.Sprintf("in %s, %s", f.file.source, strings.Join(changes, ", and "))
}

// place is a key's line, or else the base that it comes from.
func (f *foreign) place(key string) string {
	if line := f.file.lines[key]; line > 0 {
		return f.file.where(line)
	}
	return fmt.Sprintf("%s, from its base %q", f.file.source, f.base)
}

func (f *foreign) isDryRun(name string, also []string) bool {
	listed := func(action string) bool { return has(f.dryRun, action) }
	return slices.ContainsFunc(append([]string{name}, also...), func(other string) bool {
		return slices.ContainsFunc(counterparts[other].anyOf, listed) || slices.ContainsFunc(counterparts[other].noneOf, listed)
	})
}

// chord tells that tool's press from its hotkey, which are one primitive here.
// It also covers the keys that other primitives hold or press on their way.
func (f *foreign) chord(chord keys.Chord) *Denial {
	isCapital := len(chord) == 2 && chord[0] == keys.Shift && chord.IsCharacter()
	if len(chord) == 1 || isCapital {
		return f.action("press")
	}
	return f.action("hotkey")
}
