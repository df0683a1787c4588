//go:build linux

package x11

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

// qwertyRows are the letters of a US keyboard, and each row's first keycode.
var qwertyRows = []struct {
	first   byte
	letters string
}{{24, "qwertyuiop"}, {38, "asdfghjkl"}, {52, "zxcvbnm"}}

// relabel puts a Latin letter that the layout lacks on its key of a US
// keyboard, until giveBack. A spare key would not do for a shortcut: GTK goes
// by the symbol, but Chromium by the key's position.
func (t *typist) relabel(letter keysym) (done bool) {
	var key *key
	for _, row := range qwertyRows {
		if column := strings.IndexRune(row.letters, rune(letter)); column >= 0 {
			key = t.keymap.key(row.first + byte(column))
		}
	}
	if key == nil || len(key.groups) == 0 || len(key.groups[0].symbols) < 2 {
		return false
	}
	t.relabelled = append(t.relabelled, *key)
	wire := slices.Clone(key.wire)
	for i, group := range key.groups {
		group.symbols[0], group.symbols[1] = letter, keysym(unicode.ToUpper(rune(letter)))
		for level, symbol := range group.symbols[:2] {
			binary.LittleEndian.PutUint32(wire[keyHeaderSize+4*(i*len(group.symbols)+level):], uint32(symbol))
		}
	}
	t.setKey(t.keymap, key.code, wire)
	clear(t.strokes)
	return true
}

func (t *typist) restoreLabels() {
	t.claimKeyboard()
	for _, key := range t.relabelled {
		t.setKey(t.keymap, key.code, key.wire)
	}
}
