package keys

import (
	"slices"
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"ctrl+l":              {"ctrl+l", "Ctrl+L", "Control_L+l", " control + l ", "l+ctrl", "ctrlleft+l", "ctrl+ctrl+l", "Control+KeyL", "Left Ctrl+l"},
		"enter":               {"Return", "enter", "ENTER", "\n", "\r"},
		"super+q":             {"cmd+q", "super+q", "Super_L+q", "command+q", "win+q", "winleft+q", "Meta+q"},
		string(Main()) + "+a": {"mod+a", "ControlOrMeta+a"},
		"ctrl++":              {"ctrl++", "ctrl+plus", "ctrl + +", "++ctrl"},
		"ctrl+-":              {"ctrl+-", "ctrl+minus"},
		"ctrl+alt+shift+f12":  {"shift+option+ctrl+F12"},
		"ctrl+alt+delete":     {"ctrl+alt+Del", "ctrl+alt+KP_Delete"},
		"altgr":               {"Alt Gr", "ISO_Level3_Shift", "AltGraph"},
		"page_down":           {"Page_Down", "pagedown", "pgdn", "Next", "page down", "page-down"},
		"print_screen":        {"Print", "printscreen", "prtsc", "Sys_Req"},
		"kp_7":                {"KP_7", "num7", "Numpad7"},
		"shift+é":             {"É", "shift+É"},
		"space":               {" ", "space"},
		"tab":                 {"\t", "Tab"},
		"+":                   {"+"},
		"7":                   {"7", "Digit7"},
	} {
		for _, spelling := range spellings {
			if got, err := Parse(spelling); err != nil || got.String() != want {
				t.Errorf("%q: got %q, %v; want %q", spelling, got, err, want)
			}
		}
	}
}

func TestNamesOfOtherTools(t *testing.T) {
	const (
		pyAutoGUI = "add alt altleft altright apps backspace browserback browserforward capslock ctrlright decimal del divide down end esc f24 home insert " +
			"multiply nexttrack num0 numlock pageup pause pgup playpause prevtrack prntscrn prtscr scrolllock shiftleft stop subtract volumedown volumemute winright optionleft"
		xdotool = "BackSpace Escape Shift_R Alt_L Meta_L Caps_Lock Num_Lock Prior Menu KP_Enter KP_Add KP_Home XF86AudioMute bracketleft apostrophe asciitilde numbersign"
	)
	for name := range strings.FieldsSeq(pyAutoGUI + " " + xdotool) {
		if chord, err := Parse(name); err != nil || len(chord) != 1 {
			t.Errorf("%s: got %q, %v", name, chord, err)
		}
	}
}

func TestEverySpellingHasOneKey(t *testing.T) {
	for _, key := range Named() {
		if got, err := Parse(string(key)); err != nil || !slices.Equal(got, Chord{key}) {
			t.Errorf("%s: got %q, %v", key, got, err)
		}
	}
	for key, names := range aliases {
		for name := range strings.FieldsSeq(names) {
			if got, err := Parse(name); err != nil || !slices.Equal(got, Chord{key}) {
				t.Errorf("%s: got %q, %v; want %s", name, got, err, key)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	const join = `join keys with "+"`
	for text, want := range map[string]string{
		"": "no key given", "  ": "no key given", "ctrl+": `no key "ctrl+"`, "\x00": "no key", "\xff": "no key",
		"entre": `closest is "enter"`, "crtl+s": `closest is "ctrl"`, strings.Repeat("a+", 16) + "a": "at most 16 keys",
		"ctrl-s": join, "ctrl-l": join, "ctrl r": join, "alt-left": join, "ctrl+shift-right": join,
	} {
		if chord, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want %s", text, chord, err, want)
		}
	}
}

func TestWhatEntersText(t *testing.T) {
	for text, want := range map[string][2]bool{
		"a": {true}, "A": {true}, "space": {true}, "kp_add": {true}, "altgr+e": {true}, "enter": {}, "kp_enter": {}, "shift": {}, "ctrl+a": {},
		"mod+v": {false, true}, "mod+shift+v": {false, true}, "shift+insert": {false, true}, "insert": {},
	} {
		if chord, _ := Parse(text); [2]bool{chord.IsCharacter(), chord.IsPaste()} != want {
			t.Errorf("%s: character %t, paste %t", text, chord.IsCharacter(), chord.IsPaste())
		}
	}
}

// Policies compare chords as text, so that text must read back as the same chord.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"ctrl++", "++a", "Control_L + Return", "İ", "plus+plus+minus", "ctrl-l"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(chord.String()); err != nil || len(chord) == 0 || !slices.Equal(again, chord) {
			t.Fatalf("%q is %q, which reads back as %q, %v", text, chord, again, err)
		}
		for _, key := range chord {
			if _, isChar := key.Char(); !isChar && !slices.Contains(Named(), key) {
				t.Fatalf("%q gives %q, which no driver knows", text, key)
			}
		}
	})
}
