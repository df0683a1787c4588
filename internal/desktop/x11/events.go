//go:build linux

package x11

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
)

// appPatience limits a wait for another program when the caller sets no deadline.
const appPatience = 30 * time.Second

const inboxSize = 256

// extensionEvent and extensionError are left undecoded, since each server
// numbers its extensions in its own way.
type (
	extensionEvent []byte
	extensionError []byte
)

func (e extensionEvent) Bytes() []byte  { return e }
func (e extensionEvent) String() string { return fmt.Sprint("extension event ", e[0]) }

func (e extensionError) SequenceId() uint16 { return xgb.Get16(e[2:]) } //nolint:revive // xgb's name
func (e extensionError) BadId() uint32      { return xgb.Get32(e[4:]) } //nolint:revive // xgb's name
func (e extensionError) Error() string      { return fmt.Sprint("extension error ", e[1]) }

var prepareOnce sync.Once

// prepareXGB sets xgb's globals, before any connection reads them.
func prepareXGB() {
	prepareOnce.Do(func() {
		xgb.Logger.SetOutput(io.Discard)
		for code := 64; code < 128; code++ {
			xgb.NewEventFuncs[code] = func(data []byte) xgb.Event { return extensionEvent(data) }
		}
		for code := 128; code < 256; code++ {
			xgb.NewErrorFuncs[code] = func(data []byte) xgb.Error { return extensionError(data) }
		}
	})
}

// inbox collects the events that someone waits for. All others are dropped.
type inbox struct {
	conn   *conn
	wanted func(xgb.Event) bool
	events chan xgb.Event
}

// listen must come before the request that causes the event. wanted runs on
// another goroutine.
func (c *conn) listen(wanted func(xgb.Event) bool) *inbox {
	box := &inbox{conn: c, wanted: wanted, events: make(chan xgb.Event, inboxSize)}
	c.inboxMu.Lock()
	defer c.inboxMu.Unlock()
	c.inboxes = append(c.inboxes, box)
	return box
}

func (b *inbox) close() {
	b.conn.inboxMu.Lock()
	defer b.conn.inboxMu.Unlock()
	b.conn.inboxes = slices.DeleteFunc(b.conn.inboxes, func(other *inbox) bool { return other == b })
}

// next sends what is queued and waits for an event.
func (b *inbox) next(ctx context.Context) (xgb.Event, error) {
	b.conn.socket.flush()
	select {
	case event := <-b.events:
		return event, nil
	case <-b.conn.ended:
		return nil, b.conn.lost()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *conn) deliverEvents() {
	defer close(c.ended)
	for {
		event, refusal := c.x.WaitForEvent()
		if event == nil && refusal == nil {
			c.socket.fail(io.EOF)
			return
		}
		c.inboxMu.Lock()
		for _, box := range c.inboxes {
			if event != nil && len(box.events) < inboxSize && box.wanted(event) {
				box.events <- event
			}
		}
		c.inboxMu.Unlock()
	}
}

func (c *conn) selectEvents(window xproto.Window, mask uint32) {
	xproto.ChangeWindowAttributes(c.x, window, xproto.CwEventMask, []uint32{mask})
}

// newHiddenWindow makes a window that is never shown, to receive events on.
func (c *conn) newHiddenWindow() xproto.Window {
	window := xproto.Window(c.newID())
	xproto.CreateWindow(c.x, 0, window, c.root, -1, -1, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | xproto.EventMaskStructureNotify})
	return window
}

func (c *conn) hiddenWindow() xproto.Window {
	if c.ownWindow == 0 {
		c.ownWindow = c.newHiddenWindow()
	}
	return c.ownWindow
}

// now reads the server's clock, which only events carry.
func (c *conn) now() (xproto.Timestamp, error) {
	window := c.hiddenWindow()
	changes := c.listen(func(event xgb.Event) bool {
		change, ok := event.(xproto.PropertyNotifyEvent)
		return ok && change.Window == window && change.Atom == xproto.AtomWmName
	})
	defer changes.close()
	err := c.check(xproto.ChangePropertyChecked(c.x, xproto.PropModeReplace, window, xproto.AtomWmName, xproto.AtomString, 8, 0, nil))
	if err != nil {
		return 0, err
	}
	event, err := changes.next(context.Background())
	if err != nil {
		return 0, err
	}
	return event.(xproto.PropertyNotifyEvent).Time, nil
}

// message encodes a ClientMessage about window.
func (c *conn) message(window xproto.Window, kind string, data ...uint32) string {
	var padded [5]uint32
	copy(padded[:], data)
	event := xproto.ClientMessageEvent{Format: 32, Window: window, Type: c.atom(kind), Data: xproto.ClientMessageDataUnionData32New(padded[:])}
	return string(event.Bytes())
}

// bounded gives ctx a deadline if it has none.
func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, appPatience)
}

// unanswered explains an error that came from the end of ctx, and returns any
// other as it is.
func unanswered(ctx context.Context, err error, what string) error {
	if err == nil || err != ctx.Err() { //nolint:errorlint // a wrapped error has been explained
		return err
	}
	return fmt.Errorf("%s: %w (%w)", what, desktop.ErrNotResponding, err)
}

// poll looks again and again, at growing intervals, until done says so.
func poll(ctx context.Context, done func() (bool, error)) error {
	for pause := 250 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
