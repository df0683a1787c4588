//go:build linux

package x11

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cuscript/cuscript/internal/keys"
)

// keysym is X11's number for what a key means, from keysymdef.h and XF86keysym.h.
type keysym uint32

const (
	noSymbol        keysym = 0
	levelThreeShift keysym = 0xfe03
	tabSymbol       keysym = 0xff09
	enterSymbol     keysym = 0xff0d
	escapeSymbol    keysym = 0xff1b
	numLockSymbol   keysym = 0xff7f
	keypadZero      keysym = 0xffb0
	functionOne     keysym = 0xffbe
	shiftLeft       keysym = 0xffe1
	shiftRight      keysym = 0xffe2
	capsLockSymbol  keysym = 0xffe5
	// unicodeBase plus a code point is the symbol of any character beyond Latin-1.
	unicodeBase keysym = 0x1000000
)

var namedSymbols = []struct {
	key    keys.Key
	symbol keysym
}{
	{keys.Ctrl, 0xffe3}, {keys.Alt, 0xffe9}, {keys.AltGr, levelThreeShift}, {keys.Shift, shiftLeft}, {keys.Super, 0xffeb},
	{"enter", enterSymbol}, {"tab", tabSymbol}, {"space", ' '}, {"escape", escapeSymbol},
	{"backspace", 0xff08}, {"delete", 0xffff}, {"insert", 0xff63},
	{"home", 0xff50}, {"left", 0xff51}, {"up", 0xff52}, {"right", 0xff53}, {"down", 0xff54},
	{"page_up", 0xff55}, {"page_down", 0xff56}, {"end", 0xff57},
	{"caps_lock", capsLockSymbol}, {"num_lock", numLockSymbol}, {"scroll_lock", 0xff14},
	{"print_screen", 0xff61}, {"pause", 0xff13}, {"menu", 0xff67},
	{"kp_multiply", 0xffaa}, {"kp_add", 0xffab}, {"kp_subtract", 0xffad},
	{"kp_decimal", 0xffae}, {"kp_divide", 0xffaf}, {"kp_enter", 0xff8d},
	{"volume_down", 0x1008ff11}, {"volume_mute", 0x1008ff12}, {"volume_up", 0x1008ff13},
	{"media_play", 0x1008ff14}, {"media_stop", 0x1008ff15}, {"media_previous", 0x1008ff16}, {"media_next", 0x1008ff17},
	{"browser_back", 0x1008ff26}, {"browser_forward", 0x1008ff27},
}

// keySymbol returns noSymbol for a key that does not exist.
func keySymbol(key keys.Key) keysym {
	if char, ok := key.Char(); ok {
		return charSymbol(char)
	}
	for _, named := range namedSymbols {
		if named.key == key {
			return named.symbol
		}
	}
	numbered := func(prefix string) (int, bool) {
		digits, ok := strings.CutPrefix(string(key), prefix)
		n, err := strconv.Atoi(digits)
		return n, ok && err == nil
	}
	if n, ok := numbered("kp_"); ok && n >= 0 && n <= 9 {
		return keypadZero + keysym(n)
	}
	if n, ok := numbered("f"); ok && n >= 1 && n <= 24 {
		return functionOne + keysym(n-1)
	}
	return noSymbol
}

// charSymbol returns noSymbol for a control character that is not text.
func charSymbol(char rune) keysym {
	switch {
	case char == '\n' || char == '\r':
		return enterSymbol
	case char == '\t':
		return tabSymbol
	case unicode.IsControl(char):
		return noSymbol
	case char <= unicode.MaxLatin1:
		return keysym(char)
	}
	return unicodeBase + keysym(char)
}

// Layouts still use symbols from before Unicode. Knowing the common alphabets
// saves borrowing keys for them; any other character is simply borrowed.
var legacyRuns = []struct {
	first, last keysym
	char        rune
}{
	{0x5c1, 0x5da, 'ء'}, {0x5e0, 0x5f2, 'ـ'},
	{0x6a3, 0x6a3, 'ё'}, {0x6b3, 0x6b3, 'Ё'},
	{0x7c1, 0x7d1, 'Α'}, {0x7d2, 0x7d2, 'Σ'}, {0x7d4, 0x7d9, 'Τ'},
	{0x7e1, 0x7f1, 'α'}, {0x7f2, 0x7f2, 'σ'}, {0x7f3, 0x7f3, 'ς'}, {0x7f4, 0x7f9, 'τ'},
	{0xce0, 0xcfa, 'א'}, {0xda1, 0xdda, 'ก'}, {0x20ac, 0x20ac, '€'},
}

const (
	firstCyrillic keysym = 0x6c0
	// cyrillic is in the order of its symbols. Each letter takes two bytes.
	cyrillic = "юабцдефгхийклмнопярстужвьызшэщчъЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧЪ"
)

// equals reports whether a layout's symbol means the same as s.
func (s keysym) equals(inLayout keysym) bool {
	if s == inLayout || s < unicodeBase || inLayout <= unicode.MaxLatin1 || inLayout > 0x20ac {
		return s == inLayout
	}
	if inLayout >= firstCyrillic && inLayout < firstCyrillic+keysym(len(cyrillic)/2) {
		char, _ := utf8.DecodeRuneInString(cyrillic[2*(inLayout-firstCyrillic):])
		return s == charSymbol(char)
	}
	for _, run := range legacyRuns {
		if inLayout >= run.first && inLayout <= run.last {
			return s == charSymbol(run.char+rune(inLayout-run.first))
		}
	}
	return false
}

// qwertyCode returns the keycode of a Latin letter on a US keyboard, or 0.
func qwertyCode(letter keysym) byte {
	const firstCode, letters = 24, "qwertyuiop\x00\x00\x00\x00asdfghjkl\x00\x00\x00\x00\x00zxcvbnm"
	if letter < 'a' || letter > 'z' {
		return 0
	}
	return byte(firstCode + strings.IndexByte(letters, byte(letter)))
}

func (s keysym) isCharacter() bool  { return s <= unicode.MaxLatin1 || s>>24 == unicodeBase>>24 }
func (s keysym) isMultimedia() bool { return s>>16 == 0x1008 }

// switchesGroup is true from ISO_Next_Group to ISO_Last_Group_Lock.
func (s keysym) switchesGroup() bool { return s >= 0xfe08 && s <= 0xfe0f }

// levelModifiers are those that may be added to reach s. With any other, an
// application might see a shortcut.
func (s keysym) levelModifiers() modifiers {
	if s.isCharacter() {
		return shift | altGr
	}
	return numLock
}
