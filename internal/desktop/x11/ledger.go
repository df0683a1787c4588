//go:build linux

package x11

import (
	"bytes"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// loanLedger is a property of the root window that lists the borrowed keys, so
// that they can be given back for a run that was killed. An entry is a
// keycode, the key as it was, and the key as lent.
const loanLedger = "_CUSCRIPT_LOANS"

type loan struct{ original, lent []byte }

// noteLoans brings the ledger up to date with keys that are about to change.
func (c *conn) noteLoans(m *keymap, wires map[byte][]byte) {
	var entries []byte
	for _, key := range m.keys {
		entry, onLoan := c.ledger[key.code]
		if wire, changed := wires[key.code]; changed {
			if !onLoan {
				entry.original = key.wire
			}
			entry.lent, onLoan = wire, !bytes.Equal(wire, entry.original)
		}
		if onLoan {
			c.ledger[key.code] = entry
			entries = append(append(append(entries, key.code), entry.original...), entry.lent...)
		} else {
			delete(c.ledger, key.code)
		}
	}
	if len(entries) == 0 {
		xproto.DeleteProperty(c.x, c.root, c.atom(loanLedger))
		return
	}
	xproto.ChangeProperty(c.x, xproto.PropModeReplace, c.root, c.atom(loanLedger), c.atom(loanLedger), 8, uint32(len(entries)), entries)
}

// settleLoans gives back the keys in another run's ledger, except those that
// have changed since, as with a new layout.
func (c *conn) settleLoans(entries []byte) error {
	if len(entries) == 0 || len(c.ledger) > 0 || !c.has("XKEYBOARD") {
		return nil
	}
	c.useXKB()
	c.claimKeyboard()
	m, err := c.awaitKeymap(c.askKeymap())
	if err != nil {
		return err
	}
	originals := map[byte][]byte{}
	for code, entry := range parseLedger(entries) {
		if key := m.key(code); key != nil && bytes.Equal(key.wire[keyHeaderSize:], entry.lent[keyHeaderSize:]) {
			originals[code], c.ledger[code] = entry.original, entry
		}
	}
	defer clear(c.ledger)
	if len(originals) == 0 {
		c.noteLoans(m, nil)
		return c.sync()
	}
	return c.rewriteKeys(originals)
}

func parseLedger(entries []byte) map[byte]loan {
	r := reader{rest: entries}
	wire := func() []byte {
		header := r.take(keyHeaderSize)
		return bytes.Join([][]byte{header, r.take(4 * int(xgb.Get16(header[6:])))}, nil)
	}
	ledger := map[byte]loan{}
	for {
		code, original, lent := r.take(1)[0], wire(), wire()
		if r.truncated {
			return ledger
		}
		ledger[code] = loan{original, lent}
	}
}
