//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"time"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/child"
)

const (
	// holderReady is all that the holder prints, once it owns the clipboard.
	holderReady = "ready"
	// pieceSize is the most text in one request; the protocol allows 256 KiB.
	pieceSize = 128 << 10
	// pasteGrace is how long a paste under way may go on after the clipboard is lost.
	pasteGrace = 5 * time.Second
)

var holderRole = child.Register("clipboard", holdClipboard)

// holder owns the clipboard and answers pastes, as the ICCCM describes.
type holder struct {
	*conn
	text  []byte
	since xproto.Timestamp
	// transfers are the pastes that go piece by piece (INCR).
	transfers map[destination]*transfer
}

type destination struct {
	window   xproto.Window
	property xproto.Atom
}

type transfer struct {
	encoding xproto.Atom
	rest     []byte
}

// holdClipboard serves the text on stdin until the clipboard or the server is lost.
func holdClipboard([]string) error {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	c, err := connect(os.Environ())
	if err != nil {
		return err
	}
	defer c.close()
	h := &holder{conn: c, text: text, transfers: map[destination]*transfer{}}
	events := c.listen(func(xgb.Event) bool { return true })
	if err := h.own(); err != nil {
		return err
	}
	// Staying in the caller's folder would keep its disk from being unmounted.
	_ = os.Chdir("/")
	_, _ = os.Stdout.WriteString(holderReady)
	if err := cmp.Or(os.Stdout.Close(), os.Stderr.Close()); err != nil {
		return err
	}
	h.serve(context.Background(), events, func(event xgb.Event) bool {
		_, lost := event.(xproto.SelectionClearEvent)
		return lost
	})
	if len(h.transfers) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), pasteGrace)
		defer cancel()
		h.serve(ctx, events, func(xgb.Event) bool { return len(h.transfers) == 0 })
	}
	_ = h.sync()
	return nil
}

func (h *holder) own() (err error) {
	if h.since, err = h.now(); err != nil {
		return err
	}
	xproto.SetSelectionOwner(h.x, h.hiddenWindow(), h.atom("CLIPBOARD"), h.since)
	reply, err := await(h.conn, xproto.GetSelectionOwner(h.x, h.atom("CLIPBOARD")))
	if err == nil && reply.Owner != h.hiddenWindow() {
		return errors.New("another application took the clipboard at the same moment; try again")
	}
	return err
}

func (h *holder) serve(ctx context.Context, events *inbox, isLast func(xgb.Event) bool) {
	for {
		event, err := events.next(ctx)
		if err != nil {
			return
		}
		switch event := event.(type) {
		case xproto.SelectionRequestEvent:
			h.answer(event)
		case xproto.PropertyNotifyEvent:
			if event.State == xproto.PropertyDelete {
				h.sendPiece(destination{event.Window, event.Atom})
			}
		case xproto.DestroyNotifyEvent:
			maps.DeleteFunc(h.transfers, func(to destination, _ *transfer) bool { return to.window == event.Window })
		}
		if isLast(event) {
			return
		}
	}
}

func (h *holder) answer(request xproto.SelectionRequestEvent) {
	to := destination{request.Requestor, cmp.Or(request.Property, request.Target)}
	utf8, plain := h.atom("UTF8_STRING"), h.atom("text/plain;charset=utf-8")
	switch request.Target {
	case h.atom("TARGETS"):
		h.setNumbers(to.window, to.property, xproto.AtomAtom, uint32(h.atom("TARGETS")), uint32(h.atom("TIMESTAMP")),
			uint32(utf8), uint32(plain), uint32(h.atom("TEXT")), xproto.AtomString)
	case h.atom("TIMESTAMP"):
		h.setNumbers(to.window, to.property, xproto.AtomInteger, uint32(h.since))
	case utf8, h.atom("TEXT"):
		h.send(to, utf8, h.text)
	case plain:
		h.send(to, plain, h.text)
	case xproto.AtomString:
		h.send(to, xproto.AtomString, encodeLatin1(string(h.text)))
	default:
		to.property = xproto.AtomNone
	}
	notice := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: to.window, Selection: request.Selection, Target: request.Target, Property: to.property,
	}
	xproto.SendEvent(h.x, false, to.window, xproto.EventMaskNoEvent, string(notice.Bytes()))
}

func (h *holder) send(to destination, encoding xproto.Atom, data []byte) {
	if len(data) <= pieceSize {
		h.write(to, encoding, data)
		return
	}
	h.transfers[to] = &transfer{encoding, data}
	h.selectEvents(to.window, xproto.EventMaskPropertyChange|xproto.EventMaskStructureNotify)
	h.setNumbers(to.window, to.property, h.atom("INCR"), uint32(len(data)))
}

// sendPiece continues a transfer, which an empty piece ends.
func (h *holder) sendPiece(to destination) {
	t := h.transfers[to]
	if t == nil {
		return
	}
	size := min(len(t.rest), pieceSize)
	h.write(to, t.encoding, t.rest[:size])
	t.rest = t.rest[size:]
	if size == 0 {
		delete(h.transfers, to)
	}
}

func (h *holder) write(to destination, encoding xproto.Atom, data []byte) {
	xproto.ChangeProperty(h.x, xproto.PropModeReplace, to.window, to.property, encoding, 8, uint32(len(data)), data)
}

func encodeLatin1(text string) []byte {
	var data []byte
	for _, char := range text {
		if char > unicode.MaxLatin1 {
			char = '?'
		}
		data = append(data, byte(char))
	}
	return data
}
