//go:build linux

package x11

import (
	"sync"

	"github.com/jezek/xgb/xproto"
)

const (
	// inputClaim names the selection, and the label on its owner's window.
	inputClaim   = "_CUSCRIPT_INPUT"
	maxLabelSize = 1024
)

// Claim owns a selection, which the server takes back when its client ends.
// The winner gives back any keys that a killed run had borrowed.
func (s *sharing) Claim(label string) (release func(), holder string, err error) {
	taken, holder, err := s.takeSelection(label[:min(len(label), maxLabelSize)])
	if !taken {
		return nil, holder, err
	}
	// A keymap that cannot be repaired is no reason to refuse the run.
	_ = s.settleLoans(s.property(s.root, loanLedger).get().Value)
	if err := s.lost(); err != nil {
		return nil, "", err
	}
	return sync.OnceFunc(func() {
		xproto.SetSelectionOwner(s.x, xproto.WindowNone, s.atom(inputClaim), xproto.TimeCurrentTime)
		_ = s.sync()
	}), "", nil
}

// takeSelection grabs the server, since setting an owner replaces any other.
func (s *sharing) takeSelection(label string) (taken bool, holder string, err error) {
	selection := s.atom(inputClaim)
	xproto.GrabServer(s.x)
	defer func() {
		xproto.UngrabServer(s.x)
		s.socket.flush()
	}()
	current, err := await(s.conn, xproto.GetSelectionOwner(s.x, selection))
	if err != nil {
		return false, "", err
	}
	if current.Owner != xproto.WindowNone {
		return false, s.property(current.Owner, inputClaim).text(), s.lost()
	}
	window := s.hiddenWindow()
	xproto.ChangeProperty(s.x, xproto.PropModeReplace, window, selection, s.atom("UTF8_STRING"), 8, uint32(len(label)), []byte(label))
	xproto.SetSelectionOwner(s.x, window, selection, xproto.TimeCurrentTime)
	return true, "", nil
}
