//go:build linux

package x11

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseDisplay(t *testing.T) {
	for name, want := range map[string]display{
		":0": {}, ":12.1": {"", 12, 1}, "unix:3": {"", 3, 0}, "unix/box:3": {"", 3, 0},
		"localhost:10.0": {"localhost", 10, 0}, "tcp/box:1": {"box", 1, 0}, "[::1]:2": {"::1", 2, 0},
	} {
		got, ok := parseDisplay(name)
		equal(t, name+" is valid", ok, true)
		equal(t, name, got, want)
	}
	for _, name := range []string{"0", ":", ":-1", ":0.", ":a", "/tmp/a/b:0"} {
		_, ok := parseDisplay(name)
		equal(t, name+" is valid", ok, false)
	}
}

func TestScriptName(t *testing.T) {
	for arguments, want := range map[string]string{
		"/usr/bin/terminator --new-tab": "terminator", "-Es -W ignore ./a.py b": "a.py", "-m idlelib": "idlelib",
		"-Xmx1g -jar /opt/app.jar": "app.jar", "-cp lib org.Main": "org.Main", "-c code": "", "": "",
	} {
		equal(t, arguments, scriptName(strings.Fields(arguments)), want)
	}
}

const sampleAuthority = "\x01\x00\x00\x03box\x00\x011\x00\x12" + cookieScheme + "\x00\x10for display one." +
	"\xff\xff\x00\x00\x00\x012\x00\x12" + cookieScheme + "\x00\x10for any host, 2."

func TestFindCookie(t *testing.T) {
	find := func(host, number string) string {
		return string(findCookie([]byte(sampleAuthority), familyLocal, host, number))
	}
	equal(t, "own entry", find("box", "1"), "for display one.")
	equal(t, "another host's entry", find("other", "1"), "")
	equal(t, "wildcard", find("other", "2"), "for any host, 2.")
}

func FuzzFindCookie(f *testing.F) {
	f.Add([]byte(sampleAuthority))
	f.Fuzz(func(t *testing.T, entries []byte) {
		equal(t, "greeting's padding", len(greeting(findCookie(entries, familyLocal, "box", "1")))%4, 0)
	})
}

func FuzzParseDisplay(f *testing.F) {
	f.Add("tcp/[::1]:10.0")
	f.Fuzz(func(t *testing.T, name string) {
		if d, ok := parseDisplay(name); ok && (d.number < 0 || d.screen < 0) {
			t.Errorf("%q gave %+v", name, d)
		}
	})
}

func FuzzDecodeCompoundText(f *testing.F) {
	f.Add([]byte("caf\xe9 \x1b%G語\x1b%@ \x1b-L\xb6\x1b$(B8l\x1b(B"))
	f.Fuzz(func(t *testing.T, data []byte) {
		equal(t, "valid UTF-8", utf8.ValidString(decodeCompoundText(data)), true)
	})
}

func FuzzParseKeymap(f *testing.F) {
	header := [40]byte{15: 1, 17: 38, 20: 1, 33: 1}
	twoLevels, keyA := "\x01\x01\x00\x00\x02\x01\x00\x00\x01\x01\x01\x01\x00\x00\x00\x00", "\x00\x00\x00\x00\x01\x02\x02\x00a\x00\x00\x00A\x00\x00\x00"
	f.Add(append(header[:], twoLevels+keyA+"\x26\x00"...), byte(1))
	f.Fuzz(func(t *testing.T, reply []byte, group byte) {
		m, err := parseKeymap(reply)
		if err != nil {
			return
		}
		m.spareKeys()
		m.modifierKey(shift, group, 0)
		if s, found := m.find('A', group, shift); found {
			equal(t, "symbol of the stroke", m.key(s.code).in(s.group).symbol(s.needed), 'A')
		}
	})
}
