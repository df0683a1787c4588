//go:build linux

package x11

import (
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

// loans are spare keys that have been given symbols which the layout lacks.
// An application looks a key up when it reads the event, in the keymap of that
// later moment. So a borrowed key must not change until its readers catch up.
type loans struct {
	spares []key
	// The first lent of the spares have been changed.
	lent     int
	borrowed map[keysym]stroke
	// relabelled are keys of the layout itself that have been changed.
	relabelled []key
	// readers had the focus while borrowed keys were in use.
	readers []xproto.Window
}

func (l *loans) outstanding() bool { return l.lent > 0 || len(l.relabelled) > 0 }

func (l *loans) isLent(code byte) bool {
	return slices.ContainsFunc(l.spares[:l.lent], func(spare key) bool { return spare.code == code })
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
	var pairs [][2]keysym
	for pair := range slices.Chunk(missing, 2) {
		pairs = append(pairs, [2]keysym{pair[0], pair[len(pair)-1]})
	}
	return t.borrow(ctx, pairs)
}

// borrow replaces the loans with pairs of a plain and a shifted symbol.
func (t *typist) borrow(ctx context.Context, pairs [][2]keysym) error {
	if err := t.awaitReaders(ctx); err != nil {
		return err
	}
	t.borrowed = map[keysym]stroke{}
	for i, pair := range pairs {
		t.borrowed[pair[1]] = stroke{code: t.spares[i].code, needed: shift, considered: shift}
		t.borrowed[pair[0]] = stroke{code: t.spares[i].code, considered: shift}
	}
	t.lent = max(t.lent, len(pairs))
	t.assign(pairs)
	return nil
}

// assign gives the first spares these symbols, with one request for each run of keycodes.
func (t *typist) assign(pairs [][2]keysym) {
	var run []xproto.Keysym
	for i, pair := range pairs {
		run = append(run, xproto.Keysym(pair[0]), xproto.Keysym(pair[1]))
		if code := t.spares[i].code; i == len(pairs)-1 || t.spares[i+1].code != code+1 {
			count := byte(len(run) / 2)
			xproto.ChangeKeyboardMapping(t.x, count, xproto.Keycode(code-count+1), 2, run)
			run = nil
		}
	}
}

// noteReader sends the queued keys, and notes who has to read them.
func (t *typist) noteReader() error {
	focus, err := await(t.conn, xproto.GetInputFocus(t.x))
	if err == nil && t.outstanding() && !slices.Contains(t.readers, focus.Focus) {
		t.readers = append(t.readers, focus.Focus)
	}
	return err
}

func (t *typist) giveBack(ctx context.Context) error {
	if !t.outstanding() {
		return nil
	}
	err := t.awaitReaders(ctx)
	if err != nil && ctx.Err() != nil {
		grace, cancel := context.WithTimeout(context.Background(), readGrace)
		defer cancel()
		err = t.awaitReaders(grace)
	}
	originals := make([][2]keysym, t.lent)
	for i, spare := range t.spares[:t.lent] {
		if len(spare.groups) > 0 {
			originals[i][0] = spare.groups[0].symbols[0]
		}
	}
	t.assign(originals)
	t.restoreLabels()
	t.loans = loans{}
	return err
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
