// Package keys turns the many spellings of a key chord into one, so that
// drivers and policies agree on what is pressed.
package keys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cuscript/cuscript/internal/suggest"
)

// Key is one of Named, or the single character that the key types. A letter is
// always in lower case.
type Key string

// The modifiers.
const (
	Ctrl  Key = "ctrl"
	Alt   Key = "alt"
	AltGr Key = "altgr"
	Shift Key = "shift"
	Super Key = "super"
)

var modifiers = []Key{Ctrl, Alt, AltGr, Shift, Super}

// IsModifier reports whether k changes what other keys do.
func (k Key) IsModifier() bool { return slices.Contains(modifiers, k) }

// Char returns the character of a key that is not one of Named.
func (k Key) Char() (char rune, ok bool) {
	char, size := utf8.DecodeRuneInString(string(k))
	return char, size > 0 && size == len(k)
}

// Twin returns the main key that does the same as a keypad key, or else k.
func (k Key) Twin() Key {
	if twin, ok := keypadTwins[k]; ok {
		return twin
	}
	return Key(strings.TrimPrefix(string(k), "kp_"))
}

var keypadTwins = map[Key]Key{"kp_add": "+", "kp_subtract": "-", "kp_multiply": "*", "kp_divide": "/", "kp_decimal": "."}

// Chord is keys held together: the modifiers in a fixed order, then the rest.
type Chord []Key

func (c Chord) String() string {
	names := make([]string, len(c))
	for i, key := range c {
		names[i] = string(key)
	}
	return strings.Join(names, "+")
}

// IsCharacter reports whether the chord types a character.
func (c Chord) IsCharacter() bool {
	return !c.holds(Ctrl) && !c.holds(Alt) && !c.holds(Super) && slices.ContainsFunc(c, func(key Key) bool {
		_, isChar := key.Twin().Char()
		return isChar || key == "space"
	})
}

// IsPaste reports whether the chord is one that pastes.
func (c Chord) IsPaste() bool {
	return c.holds(Main(), "v") || c.holds(Shift, "insert") || c.holds(Shift, "kp_0")
}

func (c Chord) holds(keys ...Key) bool {
	return !slices.ContainsFunc(keys, func(key Key) bool { return !slices.Contains(c, key) })
}

const maxKeys = 16

// Parse reads a chord such as "ctrl+l", "Control_L+Return" or "ctrl++".
// A capital letter on its own is shift and that letter; beside a modifier its
// case is ignored, since "ctrl+S" is how menus print ctrl+s.
func Parse(text string) (Chord, error) {
	names := split(text)
	if len(names) == 0 {
		return nil, errors.New(`no key given; write one such as "enter" or "ctrl+s"`)
	}
	if len(names) > maxKeys {
		return nil, fmt.Errorf("a chord has at most %d keys; press them in turn", maxKeys)
	}
	if char, ok := Key(names[0]).Char(); ok && len(names) == 1 && unicode.IsUpper(char) {
		names = []string{string(Shift), names[0]}
	}
	var chord Chord
	for _, name := range names {
		key, err := parseKey(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chord, key) {
			chord = append(chord, key)
		}
	}
	slices.SortStableFunc(chord, func(a, b Key) int { return rank(a) - rank(b) })
	return chord, nil
}

func rank(key Key) int {
	if i := slices.Index(modifiers, key); i >= 0 {
		return i
	}
	return len(modifiers)
}

// blanks are the keys that PyAutoGUI and browsers name by what they type.
var blanks = map[string]string{" ": "space", "\t": "tab", "\n": "enter", "\r": "enter"}

// split cuts at each '+' that follows a name; any other '+' is the key itself.
func split(text string) []string {
	if name, ok := blanks[text]; ok {
		return []string{name}
	}
	var names []string
	for rest := strings.TrimSpace(text); rest != ""; {
		end := strings.IndexByte(rest[1:], '+') + 1
		if end == 0 || end == len(rest)-1 {
			return append(names, rest)
		}
		names = append(names, strings.TrimSpace(rest[:end]))
		rest = strings.TrimSpace(rest[end+1:])
	}
	return names
}

func parseKey(name string) (Key, error) {
	if char, ok := Key(name).Char(); ok && char != utf8.RuneError && unicode.IsGraphic(char) && !unicode.IsSpace(char) {
		return Key(unicode.ToLower(char)), nil
	}
	// "ctrl-l" is a chord in another notation, and must not pass for Ctrl_L.
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || unicode.IsSpace(r) })
	isChord := len(words) > 1 && spellings()[squeeze(words[0])].IsModifier()
	if key, ok := spellings()[squeeze(name)]; ok && (!isChord || key == AltGr) {
		return key, nil
	}
	if isChord {
		return "", fmt.Errorf(`no key %.80q; join keys with "+", as in "ctrl+s"`, name)
	}
	return "", errors.New(suggest.Unknown("key", name, slices.Sorted(maps.Keys(spellings()))))
}

var separators = strings.NewReplacer("_", "", " ", "", "-", "")

func squeeze(name string) string { return separators.Replace(strings.ToLower(name)) }
