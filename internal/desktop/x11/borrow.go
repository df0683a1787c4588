//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
)

const (
	// readGrace is what an application still gets, after the caller has given
	// up, to read the keys that were sent before the keymap is restored.
	readGrace = 500 * time.Millisecond
	// An application without _NET_WM_PING, such as xterm, cannot say that it
	// has read its keys. It is taken to have when its process has slept for
	// localQuiet, or after remoteQuiet if the process cannot be seen.
	localQuiet  = 30 * time.Millisecond
	remoteQuiet = 200 * time.Millisecond
)

var errNoSpareKey = errors.New(`the keymap has no free key for a symbol that the layout lacks; load it again with "setxkbmap"`)

// loans are keys that have been given symbols which the layout lacks.
// An application looks a key up when it reads the event, in the keymap of that
// later moment. So a borrowed key must not change until its readers catch up.
type loans struct {
	spares []key
	// borrowed says how to type each symbol that is on loan.
	borrowed map[keysym]stroke
	// originals are the keys that have been changed, as they were.
	originals map[byte][]byte
	// readers had the focus while borrowed keys were in use.
	readers []xproto.Window
}

// borrowFor borrows keys for as much of text as it can, two characters a key,
// since every application reloads the keymap after each change.
func (t *typist) borrowFor(ctx context.Context, text []rune) error {
	if len(t.spares) == 0 {
		return errNoSpareKey
	}
	t.borrowed = nil
	var missing []keysym
	for _, char := range text {
		if _, found := t.find(charSymbol(char)); !found && !slices.Contains(missing, charSymbol(char)) {
			missing = append(missing, charSymbol(char))
		}
		if len(missing) == 2*len(t.spares) {
			break
		}
	}
	pairs := map[byte][2]keysym{}
	for pair := range slices.Chunk(missing, 2) {
		pairs[t.spares[len(pairs)].code] = [2]keysym{pair[0], pair[len(pair)-1]}
	}
	return t.borrow(ctx, pairs)
}

// borrow gives each key a plain and a shifted symbol, in place of earlier loans.
func (t *typist) borrow(ctx context.Context, pairs map[byte][2]keysym) error {
	if err := t.awaitReaders(ctx); err != nil || len(pairs) == 0 {
		return err
	}
	t.borrowed = map[keysym]stroke{}
	wires := map[byte][]byte{}
	for code, pair := range pairs {
		t.borrowed[pair[1]] = stroke{code: code, needed: shift, considered: shift}
		t.borrowed[pair[0]] = stroke{code: code, considered: shift}
		t.originals[code], wires[code] = t.keymap.key(code).wire, twoLevelKey(pair)
	}
	if err := t.rewriteKeys(wires); err != nil {
		return err
	}
	return t.awaitReload(ctx)
}

// awaitReload lets the focused application learn of a new keymap. Chromium
// hears of it on another connection than its keys come by, so a key could
// overtake the news. The second ping ensures a whole turn of its event loop.
func (t *typist) awaitReload(ctx context.Context) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	id, err := t.windows.Focused()
	for i := 0; i < 2 && err == nil; i++ {
		_, err = t.ping(ctx, xproto.Window(id))
	}
	return unanswered(ctx, err, "the window has not read the keymap")
}

// noteReader sends the queued keys, and notes who has to read them.
func (t *typist) noteReader() error {
	focus, err := await(t.conn, xproto.GetInputFocus(t.x))
	if err == nil && len(t.originals) > 0 && !slices.Contains(t.readers, focus.Focus) {
		t.readers = append(t.readers, focus.Focus)
	}
	return err
}

func (t *typist) giveBack(ctx context.Context) error {
	if len(t.originals) == 0 {
		return nil
	}
	err := t.awaitReaders(ctx)
	if err != nil && ctx.Err() != nil {
		grace, cancel := context.WithTimeout(context.Background(), readGrace)
		defer cancel()
		err = t.awaitReaders(grace)
	}
	return cmp.Or(t.rewriteKeys(t.originals), err)
}

func (t *typist) awaitReaders(ctx context.Context) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	for len(t.readers) > 0 {
		if err := t.awaitReader(ctx, t.readers[0]); err != nil {
			return unanswered(ctx, err, "the window has not read the keys, and may lose those that the layout lacks")
		}
		t.readers = t.readers[1:]
	}
	return nil
}

func (t *typist) awaitReader(ctx context.Context, focus xproto.Window) error {
	id, err := t.windows.receiver(focus)
	if errors.Is(err, desktop.ErrGone) {
		return nil
	} else if err != nil {
		return err
	}
	if certain, err := t.ping(ctx, xproto.Window(id)); certain || err != nil {
		return err
	}
	pid, quiet := t.windows.askPID(xproto.Window(id))(), localQuiet
	if pid == 0 {
		quiet = remoteQuiet
	}
	since := time.Now()
	return poll(ctx, func() (bool, error) {
		// The round trip rules out that it only sleeps because the server is slow.
		err := t.sync()
		if pid != 0 && !isAsleep(pid) {
			since = time.Now()
		}
		return time.Since(since) >= quiet, err
	})
}
