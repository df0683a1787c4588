//go:build linux

package x11

import (
	"encoding/binary"
	"errors"

	"github.com/jezek/xgb"
)

// The requests of the X Keyboard Extension, which xgb lacks. Their layouts are
// in XKBproto.h.
const (
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5
	xkbGetMap         = 8
	xkbSetMap         = 9
)

// coreKeyboard is the device number 0x100, as its two bytes.
const coreKeyboardLow, coreKeyboardHigh = 0x00, 0x01

func (c *conn) xkbRequest(request byte, hasReply bool, body ...byte) *xgb.Cookie {
	header := binary.LittleEndian.AppendUint16([]byte{c.x.Extensions["XKEYBOARD"], request}, uint16(1+len(body)/4))
	cookie := c.x.NewCookie(hasReply, hasReply)
	c.x.NewRequest(append(header, body...), cookie)
	return cookie
}

// useXKB must come before the other requests. It asks for version 1.0.
func (c *conn) useXKB() { c.xkbRequest(xkbUseExtension, true, 1, 0, 0, 0) }

// locks is the part of the keyboard's state that lasts while no key is down.
type locks struct {
	modifiers modifiers
	// group is the active one of up to four layouts.
	group byte
}

func (c *conn) readLocks() (locks, error) {
	reply, err := await(c, c.xkbRequest(xkbGetState, true, coreKeyboardLow, coreKeyboardHigh, 0, 0))
	if err != nil {
		return locks{}, err
	}
	return locks{modifiers: modifiers(reply[11]), group: reply[13]}, nil
}

// changeLocks sets only what differs. It also drops any latch (a sticky key).
func (c *conn) changeLocks(from, to locks) {
	changed := from.modifiers ^ to.modifiers
	var changeGroup byte
	if from.group != to.group {
		changeGroup = 1
	}
	c.xkbRequest(xkbLatchLockState, false, coreKeyboardLow, coreKeyboardHigh,
		byte(changed), byte(to.modifiers&changed), changeGroup, to.group, 0xff, 0, 0, 1, 0, 0)
}

func (c *conn) askKeymap() *xgb.Cookie {
	const typesSymbolsAndModifiers = 1 | 2 | 4
	body := [24]byte{coreKeyboardLow, coreKeyboardHigh, typesSymbolsAndModifiers}
	return c.xkbRequest(xkbGetMap, true, body[:]...)
}

// setKey replaces one key's symbols. It names the keymap's own device, since
// the core keyboard would pass the change on to every real keyboard.
func (c *conn) setKey(m *keymap, code byte, wire []byte) {
	const symbolsOnly = 2
	body := [32]byte{0: m.device, 2: symbolsOnly, 6: m.minCode, 7: m.maxCode, 10: code, 11: 1}
	binary.LittleEndian.PutUint16(body[12:], uint16((len(wire)-keyHeaderSize)/4))
	c.xkbRequest(xkbSetMap, false, append(body[:], wire...)...)
}

// parseKeymap reads the reply to askKeymap.
func parseKeymap(reply []byte) (*keymap, error) {
	r := reader{rest: reply}
	header := r.take(40)
	typeCount, firstKey, keyCount, modifierKeyCount := header[15], int(header[17]), int(header[20]), header[33]
	types := make([]keyType, typeCount)
	for i := range types {
		types[i] = parseKeyType(&r)
	}
	m := &keymap{device: header[1], minCode: header[10], maxCode: header[11]}
	for code := firstKey; code < min(firstKey+keyCount, 256) && !r.truncated; code++ {
		key, ok := parseKey(&r, types)
		if !ok {
			return nil, errBadKeymap
		}
		key.code = byte(code)
		m.keys = append(m.keys, key)
	}
	for range modifierKeyCount {
		pair := r.take(2)
		if key := m.key(pair[0]); key != nil {
			key.modifiers = modifiers(pair[1])
		}
	}
	if r.truncated {
		return nil, errBadKeymap
	}
	return m, nil
}

var errBadKeymap = errors.New(`the X server sent a malformed keymap; load one again with "setxkbmap"`)

func parseKeyType(r *reader) keyType {
	header := r.take(8)
	entryCount, hasPreserved := int(header[5]), header[6] != 0
	t := keyType{considered: modifiers(header[0]), levels: []level{{}}}
	for range entryCount {
		if entry := r.take(8); entry[0] != 0 {
			t.levels = append(t.levels, level{modifiers(entry[1]), int(entry[2])})
		}
	}
	if hasPreserved {
		r.take(4 * entryCount)
	}
	return t
}

// keyHeaderSize is what comes before a key's symbols.
const keyHeaderSize = 8

func parseKey(r *reader, types []keyType) (k key, ok bool) {
	start := r.rest
	header := r.take(6)
	k.groupRule = header[4]
	groupCount, width := int(header[4]&0x0f), int(header[5])
	symbols := make([]keysym, r.uint16())
	for i := range symbols {
		symbols[i] = keysym(r.uint32())
	}
	k.wire = start[:len(start)-len(r.rest)]
	if groupCount > maxGroups || groupCount*width > len(symbols) {
		return k, false
	}
	for group, typeIndex := range header[:groupCount] {
		if int(typeIndex) >= len(types) {
			return k, false
		}
		k.groups = append(k.groups, keyGroup{&types[typeIndex], symbols[group*width : (group+1)*width]})
	}
	return k, true
}
