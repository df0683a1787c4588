//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/keys"
)

type keyboard struct {
	*conn
	windows *windows
	// holds are the chords that are down, oldest first.
	holds []*typist
	// lastPressed is the latest key that is not a modifier.
	lastPressed byte
}

func (k *keyboard) Hold(ctx context.Context, chord keys.Chord) (release func() error, err error) {
	for _, key := range chord {
		if keySymbol(key) == noSymbol {
			return nil, fmt.Errorf("no key %q", key)
		}
	}
	t, err := k.newTypist(ctx)
	if err != nil {
		return nil, err
	}
	k.holds = append(k.holds, t)
	release = func() error { return k.release(ctx, t) }
	if err := t.pressChord(ctx, chord); err != nil {
		_ = release()
		return nil, err
	}
	return release, nil
}

func (t *typist) pressChord(ctx context.Context, chord keys.Chord) error {
	pairs, spares := map[byte][2]keysym{}, t.spares
	for _, key := range chord {
		symbol := keySymbol(key)
		if _, found := t.find(symbol); found {
			continue
		}
		// GTK finds a shortcut by its symbol, but Chromium by the key's position.
		code := qwertyCode(symbol)
		if t.keymap.key(code) == nil {
			if len(spares) == 0 {
				return errNoSpareKey
			}
			code, spares = spares[0].code, spares[1:]
		}
		pairs[code] = [2]keysym{symbol, symbol}
		if char, ok := key.Char(); ok {
			pairs[code] = [2]keysym{symbol, charSymbol(unicode.ToUpper(char))}
		}
	}
	if err := t.borrow(ctx, pairs); err != nil {
		return err
	}
	// After any change of keymap the window manager has to grab its shortcuts again.
	if err := t.syncManager(ctx); err != nil {
		return err
	}
	for _, key := range chord {
		t.press(keySymbol(key))
	}
	return t.noteReader()
}

func (k *keyboard) release(ctx context.Context, t *typist) error {
	index := slices.Index(k.holds, t)
	if index < 0 {
		return nil
	}
	k.holds = slices.Delete(k.holds, index, index+1)
	return t.finish(ctx)
}

func (k *keyboard) releaseAll() {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	for len(k.holds) > 0 {
		_ = k.release(ended, k.holds[len(k.holds)-1])
	}
}

// heldKeys returns the keys that Hold keeps down, in the order pressed.
func (k *keyboard) heldKeys() []byte {
	var codes []byte
	for _, hold := range k.holds {
		codes = append(codes, hold.down...)
	}
	return codes
}

func (k *keyboard) Type(ctx context.Context, text string, proceed func() error) (int, error) {
	if err := checkText(text); err != nil || text == "" {
		return 0, err
	}
	t, err := k.newTypist(ctx)
	if err != nil {
		return 0, err
	}
	// Keys of our own Hold would change the text as much as anyone's.
	held := k.heldKeys()
	for _, code := range slices.Backward(held) {
		k.fake(xproto.KeyRelease, code)
	}
	t.alreadyDown = nil
	sent, err := t.typeText(ctx, []rune(text), proceed)
	finishErr := t.finish(ctx)
	for _, code := range held {
		k.fake(xproto.KeyPress, code)
	}
	return sent, cmp.Or(err, finishErr, k.sync())
}

func checkText(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("the text to type is not valid UTF-8; convert it first")
	}
	for _, char := range text {
		if charSymbol(char) == noSymbol {
			return fmt.Errorf("cannot type the control character %U; press its key instead", char)
		}
	}
	return nil
}

func (t *typist) typeText(ctx context.Context, text []rune, proceed func() error) (int, error) {
	for i, char := range text {
		if char == '\n' && i > 0 && text[i-1] == '\r' {
			continue
		}
		if err := ctx.Err(); err != nil {
			return i, err
		}
		if _, found := t.find(charSymbol(char)); !found {
			if err := t.borrowFor(ctx, text[i:]); err != nil {
				return i, err
			}
		}
		// Borrowing can wait a long time, so this comes after it.
		if proceed != nil {
			if err := proceed(); err != nil {
				return i, err
			}
		}
		// Both go in one write, so that no stall of ours can make the key repeat.
		t.press(charSymbol(char))
		t.releaseKeys()
		if err := t.noteReader(); err != nil {
			return i, err
		}
	}
	return len(text), nil
}
