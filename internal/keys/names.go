package keys

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
)

// Named lists the keys that have a name rather than a character. Every driver
// maps all of them.
func Named() []Key {
	named := []Key{
		Ctrl, Alt, AltGr, Shift, Super,
		"enter", "tab", "space", "escape", "backspace", "delete", "insert",
		"left", "right", "up", "down", "home", "end", "page_up", "page_down",
		"caps_lock", "num_lock", "scroll_lock", "print_screen", "pause", "menu",
		"kp_add", "kp_subtract", "kp_multiply", "kp_divide", "kp_decimal", "kp_enter",
		"volume_up", "volume_down", "volume_mute", "media_play", "media_stop", "media_next", "media_previous",
		"browser_back", "browser_forward",
	}
	for n := range 10 {
		named = append(named, Key(fmt.Sprint("kp_", n)))
	}
	for n := range 24 {
		named = append(named, Key(fmt.Sprint("f", n+1)))
	}
	return named
}

// Main is the modifier of the system's shortcuts, spelt "mod".
func Main() Key {
	if runtime.GOOS == "darwin" {
		return Super
	}
	return Ctrl
}

// aliases holds what X11, browsers, PyAutoGUI and people call each key, as
// squeeze leaves it.
var aliases = map[Key]string{
	Ctrl:  "control ctl controll controlr ctrll ctrlr ctrlleft ctrlright controlleft controlright lctrl rctrl leftctrl rightctrl", //nolint:misspell // Control_L
	Alt:   "option opt altl altr altleft altright lalt ralt optionleft optionright leftalt rightalt",
	AltGr: "altgraph isolevel3shift",
	Shift: "shiftl shiftr shiftleft shiftright lshift rshift leftshift rightshift",
	Super: "cmd command win windows meta superl superr metal metar metaleft metaright winleft winright lwin rwin",

	"enter": "return ret", "escape": "esc", "space": "spacebar", "delete": "del kpdelete", "insert": "ins kpinsert",
	"left": "arrowleft leftarrow kpleft", "right": "arrowright rightarrow kpright", "up": "arrowup uparrow kpup",
	"down": "arrowdown downarrow kpdown", "home": "kphome", "end": "kpend",
	"page_up": "pgup prior kpprior kppageup", "page_down": "pgdn pgdown next kpnext kppagedown", "caps_lock": "caps",
	"print_screen": "print sysreq sysrq prtsc prtscr prntscrn", "pause": "break", "menu": "apps contextmenu",
	"kp_add": "add numpadadd", "kp_subtract": "subtract numpadsubtract", "kp_multiply": "multiply numpadmultiply",
	"kp_divide": "divide numpaddivide", "kp_decimal": "decimal numpaddecimal", "kp_enter": "numpadenter",
	"volume_up": "xf86audioraisevolume audiovolumeup", "volume_down": "xf86audiolowervolume audiovolumedown",
	"volume_mute": "mute xf86audiomute audiovolumemute", "media_play": "playpause mediaplaypause xf86audioplay",
	"media_stop": "stop xf86audiostop", "media_next": "nexttrack mediatracknext xf86audionext",
	"media_previous": "prevtrack mediatrackprevious xf86audioprev",
	"browser_back":   "xf86back", "browser_forward": "xf86forward",

	"+": "plus", "-": "minus dash hyphen", "=": "equal equals", ",": "comma", ".": "period dot", "/": "slash",
	`\`: "backslash", ";": "semicolon", ":": "colon", "'": "apostrophe quote", `"`: "quotedbl", "`": "grave backquote backtick",
	"[": "bracketleft", "]": "bracketright", "{": "braceleft", "}": "braceright", "(": "parenleft", ")": "parenright",
	"<": "less", ">": "greater", "?": "question", "!": "exclam", "@": "at", "#": "numbersign hash", "$": "dollar",
	"%": "percent", "^": "asciicircum caret", "&": "ampersand", "*": "asterisk", "_": "underscore", "|": "bar pipe",
	"~": "asciitilde tilde",
}

var spellings = sync.OnceValue(func() map[string]Key {
	all := map[string]Key{"mod": Main(), "controlormeta": Main(), "cmdorctrl": Main(), "commandorcontrol": Main()}
	for _, key := range Named() {
		all[squeeze(string(key))] = key
	}
	for key, names := range aliases {
		for name := range strings.FieldsSeq(names) {
			all[name] = key
		}
	}
	for n := range 10 {
		all[fmt.Sprint("num", n)] = Key(fmt.Sprint("kp_", n))
		all[fmt.Sprint("numpad", n)] = Key(fmt.Sprint("kp_", n))
		all[fmt.Sprint("digit", n)] = Key(fmt.Sprint(n))
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		all["key"+string(letter)] = Key(letter)
	}
	return all
})
