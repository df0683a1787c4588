//go:build linux

package x11

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
)

// MaxClipboardSize is the most text that Get and Set handle, in bytes.
const MaxClipboardSize = 16 << 20

var errClipboardSize = errors.New("the clipboard is limited to 16 MiB of text; pass more through a file")

type clipboard struct {
	*conn
	env desktop.Env
}

func (c *clipboard) Get(ctx context.Context) (string, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	for _, target := range []xproto.Atom{c.atom("UTF8_STRING"), xproto.AtomString} {
		encoding, data, err := c.fetch(ctx, target)
		if err != nil {
			return "", unanswered(ctx, err, "the application that owns the clipboard did not hand it over")
		}
		// Some owners answer with what they have, such as a picture, whatever was asked.
		if encoding == c.atom("UTF8_STRING") || encoding == xproto.AtomString {
			return c.decodeText(encoding, data), nil
		}
	}
	return "", nil
}

// fetch asks the clipboard's owner for target. The encoding is None if it declines.
func (c *clipboard) fetch(ctx context.Context, target xproto.Atom) (encoding xproto.Atom, data []byte, err error) {
	// A new window each time keeps a late answer from passing for a later one.
	window, slot := c.newHiddenWindow(), c.atom("CLIPBOARD")
	defer c.socket.flush()
	defer xproto.DestroyWindow(c.x, window)
	answers := c.listen(func(event xgb.Event) bool {
		answer, ok := event.(xproto.SelectionNotifyEvent)
		return ok && answer.Requestor == window
	})
	defer answers.close()
	writes := c.listen(func(event xgb.Event) bool {
		write, ok := event.(xproto.PropertyNotifyEvent)
		return ok && write.Window == window && write.State == xproto.PropertyNewValue
	})
	defer writes.close()
	// Each take deletes the property, which asks for the next piece of a large text.
	take := func() (*xproto.GetPropertyReply, error) {
		if _, err := writes.next(ctx); err != nil {
			return nil, err
		}
		piece, err := await(c.conn, xproto.GetProperty(c.x, true, window, slot, xproto.AtomAny, 0, MaxClipboardSize/4))
		if err == nil && len(data)+len(piece.Value)+int(piece.BytesAfter) > MaxClipboardSize {
			err = errClipboardSize
		}
		return piece, err
	}

	if err := c.check(xproto.ConvertSelectionChecked(c.x, window, c.atom("CLIPBOARD"), target, slot, xproto.TimeCurrentTime)); err != nil {
		return 0, nil, err
	}
	answer, err := answers.next(ctx)
	if err != nil || answer.(xproto.SelectionNotifyEvent).Property == xproto.AtomNone {
		return 0, nil, err
	}
	piece, err := take()
	if err != nil {
		return 0, nil, err
	}
	if piece.Type != c.atom("INCR") {
		return piece.Type, piece.Value, nil
	}
	for {
		if piece, err = take(); err != nil {
			return 0, nil, err
		}
		if piece.Type != xproto.AtomNone && len(piece.Value) == 0 {
			return piece.Type, data, nil
		}
		data = append(data, piece.Value...)
	}
}

// Set hands text to a holder process: X11 stores no clipboard, so its owner
// has to stay and answer each paste.
func (c *clipboard) Set(ctx context.Context, text string) error {
	if len(text) > MaxClipboardSize {
		return errClipboardSize
	}
	if !utf8.ValidString(text) {
		return errors.New("the text for the clipboard is not valid UTF-8; convert it first")
	}
	if err := cmp.Or(ctx.Err(), c.sync()); err != nil {
		return err
	}
	holder, err := holderRole.Command()
	if err != nil {
		return err
	}
	holder.Env = []string{"DISPLAY=" + c.name, "XAUTHORITY=" + authorityPath(c.env)}
	holder.Stdin = strings.NewReader(text)
	holder.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	report, err := holder.StdoutPipe()
	if err != nil {
		return err
	}
	holder.Stderr = holder.Stdout
	if err := holder.Start(); err != nil {
		return fmt.Errorf("cannot start the process that holds the clipboard: %w", err)
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = holder.Process.Kill() })
	said, _ := io.ReadAll(report)
	_ = report.Close()
	go func() { _ = holder.Wait() }()
	if !spare() {
		return ctx.Err()
	}
	if string(said) != holderReady {
		return fmt.Errorf("the process that holds the clipboard failed: %s", bytes.TrimSpace(said))
	}
	return nil
}
