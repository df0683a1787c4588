//go:build linux

package x11

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// maxPropertyWords limits what is read of a window's property, in 4-byte words.
const maxPropertyWords = 16 << 10

// atomNames lists every atom in use, so that one round trip finds them all.
var atomNames = []string{
	"WM_NAME", "WM_CLASS", "WM_CLIENT_MACHINE", "WM_TRANSIENT_FOR", "WM_STATE", "WM_CHANGE_STATE",
	"WM_PROTOCOLS", "WM_DELETE_WINDOW", "_NET_WM_PING", "_NET_WM_NAME", "_NET_WM_PID", "_NET_WM_DESKTOP",
	"_NET_SUPPORTED", "_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW", "_NET_CURRENT_DESKTOP",
	"_NET_CLOSE_WINDOW", "_NET_MOVERESIZE_WINDOW", "_NET_FRAME_EXTENTS", "_GTK_FRAME_EXTENTS",
	"_NET_WM_STATE", "_NET_WM_STATE_HIDDEN", "_NET_WM_STATE_MODAL", "_NET_WM_STATE_FULLSCREEN",
	"_NET_WM_STATE_MAXIMIZED_HORZ", "_NET_WM_STATE_MAXIMIZED_VERT",
	"_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DIALOG", "_NET_WM_WINDOW_TYPE_TOOLTIP",
	"_NET_WM_WINDOW_TYPE_SPLASH", "_NET_WM_WINDOW_TYPE_DOCK", "_NET_WM_WINDOW_TYPE_DESKTOP", "_CUSCRIPT_OUTLINE",
	"CLIPBOARD", "TARGETS", "TIMESTAMP", "INCR", "TEXT", "UTF8_STRING", "COMPOUND_TEXT", "text/plain;charset=utf-8",
	inputClaim, loanLedger,
}

func (c *conn) atom(name string) xproto.Atom {
	atom, ok := c.atoms[name]
	if !ok {
		panic("x11: add " + name + " to atomNames")
	}
	return atom
}

func (c *conn) setNumbers(window xproto.Window, name, kind xproto.Atom, numbers ...uint32) {
	var data []byte
	for _, number := range numbers {
		data = binary.LittleEndian.AppendUint32(data, number)
	}
	xproto.ChangeProperty(c.x, xproto.PropModeReplace, window, name, kind, 32, uint32(len(numbers)), data)
}

// property is a window's property that has been asked for. Its methods wait
// for the answer, and treat a window that is gone as having no properties.
type property struct {
	conn   *conn
	cookie xproto.GetPropertyCookie
	reply  *xproto.GetPropertyReply
}

func (c *conn) property(window xproto.Window, name string) *property {
	return &property{conn: c, cookie: xproto.GetProperty(c.x, false, window, c.atom(name), xproto.AtomAny, 0, maxPropertyWords)}
}

func (p *property) get() *xproto.GetPropertyReply {
	if p.reply == nil {
		var err error
		if p.reply, err = await(p.conn, p.cookie); err != nil {
			p.reply = &xproto.GetPropertyReply{}
		}
	}
	return p.reply
}

func (p *property) exists() bool { return p.get().Type != xproto.AtomNone }

func (p *property) numbers() []uint32 {
	reply := p.get()
	if reply.Format != 32 {
		return nil
	}
	numbers := make([]uint32, len(reply.Value)/4)
	for i := range numbers {
		numbers[i] = xgb.Get32(reply.Value[4*i:])
	}
	return numbers
}

// number returns the first number, or 0.
func (p *property) number() uint32 { return append(p.numbers(), 0)[0] }

func (p *property) lists(atom string) bool {
	return slices.Contains(p.numbers(), uint32(p.conn.atom(atom)))
}

func (p *property) text() string { return p.conn.decodeText(p.get().Type, p.get().Value) }

func (c *conn) decodeText(encoding xproto.Atom, data []byte) string {
	switch encoding {
	case xproto.AtomString:
		return decodeLatin1(data)
	case c.atom("COMPOUND_TEXT"):
		return decodeCompoundText(data)
	}
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

func decodeLatin1(data []byte) string {
	chars := make([]rune, len(data))
	for i, b := range data {
		chars[i] = rune(b)
	}
	return string(chars)
}

// decodeCompoundText reads the Latin-1 and UTF-8 parts of an ISO 2022 text.
// The bytes of any other character set become U+FFFD.
func decodeCompoundText(data []byte) string {
	var text strings.Builder
	asciiBelow, latin1Above := true, true
	for i, part := range bytes.Split(data, []byte{0x1b}) {
		if i > 0 {
			end := slices.IndexFunc(part, func(b byte) bool { return b >= '0' }) + 1
			escape := string(part[:end])
			part = part[end:]
			switch {
			case escape == "%G":
				text.Write(bytes.ToValidUTF8(part, []byte("\uFFFD")))
				continue
			case strings.Contains(escape, "("):
				asciiBelow = escape == "(B"
			case strings.ContainsAny(escape, ")-"):
				latin1Above = escape == "-A"
			}
		}
		for _, b := range part {
			if b < 0x80 && asciiBelow || b >= 0x80 && latin1Above {
				text.WriteRune(rune(b))
			} else {
				text.WriteRune('\uFFFD')
			}
		}
	}
	return text.String()
}
