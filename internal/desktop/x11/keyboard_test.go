//go:build linux

package x11

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/headless"
	"github.com/cuscript/cuscript/internal/keys"
)

const worldText = "ÀÉÑ àéñ ßẞ Привет ёЁ Γειά σς שלום سلام ไทย łŐ € 日本語 😀 <> aaaa abab AaA 語語語\tb\nc"

var toolkits = []string{"gtk3", "gtk4", "qt", "chromium", "terminal"}

func span(first rune, count int) string {
	var text strings.Builder
	for i := range rune(count) {
		text.WriteRune(first + i)
	}
	return text.String()
}

func (r *rig) setLayout(arguments string) {
	r.t.Helper()
	r.host.Output("setxkbmap", append([]string{"-option", "", "-variant", ""}, strings.Fields(arguments)...)...)
}

func (r *rig) setLocks(wanted locks) {
	r.t.Helper()
	r.conn().useXKB()
	current, err := r.conn().readLocks()
	r.ok(err)
	r.conn().changeLocks(current, wanted)
	r.ok(r.conn().sync())
}

// keyboardState is all that typing has to leave as it was.
func (r *rig) keyboardState() string {
	r.t.Helper()
	c := r.conn()
	c.useXKB()
	current, locksErr := c.readLocks()
	down, downErr := await(c, xproto.QueryKeymap(c.x))
	r.ok(errors.Join(locksErr, downErr))
	keymap := sha256.Sum256([]byte(r.host.Output("xkbcomp", "-xkb", r.host.Env.Get("DISPLAY"), "-")))
	return fmt.Sprintf("locks %v, down %x, keymap %x", current, down.Keys, keymap[:4])
}

func (p *probe) checkTyping(what, text string, proceed func() error) {
	r := p.rig
	r.t.Helper()
	before := r.keyboardState()
	sent, err := r.Keyboard.Type(r.ctx, text, proceed)
	r.ok(err)
	equal(r.t, what+": characters sent", sent, utf8.RuneCountInString(text))
	equal(r.t, what+": keyboard afterwards", r.keyboardState(), before)
	equal(r.t, what, p.text(), text)
}

func TestTypeUnderEveryLayout(t *testing.T) {
	layouts := []struct {
		arguments string
		locks     locks
	}{
		{"us", locks{}}, {"fr", locks{modifiers: capsLock}}, {"de", locks{modifiers: numLock}},
		{"us,ru", locks{}}, {"us,ru", locks{capsLock, 1}}, {"ru", locks{}},
		{"us -variant dvorak", locks{modifiers: shift}}, {"de -variant neo", locks{modifiers: numLock}},
		{"gr,il,ara,th", locks{group: 2}}, {"jp", locks{}}, {"ch -option grp:shifts_toggle,caps:escape", locks{}},
	}
	for _, toolkit := range toolkits {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			r := start(t, headless.Options{})
			app := r.launch(toolkit, "probe")
			for _, layout := range layouts {
				r.setLayout(layout.arguments)
				r.setLocks(layout.locks)
				if toolkit != "terminal" {
					// What follows replaces this only if the shortcut works.
					r.ok(errorOf(r.Keyboard.Type(r.ctx, "1", nil)))
					r.press("ctrl+a")
				}
				app.checkTyping(fmt.Sprint(layout), span(' ', 95)+worldText, nil)
			}
		})
	}
}

func TestTypeIntoAnAppThatPauses(t *testing.T) {
	for _, toolkit := range toolkits {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			r := start(t, headless.Options{})
			app := r.launch(toolkit, "probe")
			count, pid := 0, app.window().PID
			app.checkTyping("CJK", span('一', 300), func() error {
				if count++; count == 10 || count == 299 {
					time.AfterFunc(300*time.Millisecond, r.freeze(pid))
				}
				return nil
			})
		})
	}
}

func TestTypeStopsAndRestores(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	r.setLayout("us,ru")
	r.setLocks(locks{capsLock, 1})
	before := r.keyboardState()
	atCall := func(n int, do func() error) func() error {
		return func() error {
			if n--; n == 0 {
				return do()
			}
			return nil
		}
	}

	stop := errors.New("the focus moved")
	sent, err := r.Keyboard.Type(r.ctx, "a日b本c", atCall(4, func() error { return stop }))
	isError(t, err, stop)
	equal(t, "sent before proceed refused", sent, 3)
	equal(t, "keyboard", r.keyboardState(), before)
	equal(t, "text", app.text(), "a日b")

	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	sent, err = r.Keyboard.Type(ctx, "日本語", atCall(2, func() error {
		r.freeze(app.Process.Pid)
		cancel()
		return nil
	}))
	isError(t, err, context.Canceled)
	equal(t, "sent before the cancel", sent, 2)
	equal(t, "keyboard after a cancel with the app frozen", r.keyboardState(), before)

	ctx, cancel = context.WithTimeout(r.ctx, time.Second)
	defer cancel()
	_, err = r.Keyboard.Type(ctx, "語", nil)
	isError(t, err, desktop.ErrNotResponding)
	equal(t, "keyboard after a time-out", r.keyboardState(), before)
}

func TestTypeSpecialText(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	sent, err := r.Keyboard.Type(r.ctx, "a\r\nb\n\tc\rd", nil)
	r.ok(err)
	equal(t, "sent", sent, 9)
	equal(t, "keys", app.reports("key"), "a, Return, b, Return, Tab, c, Return, d")

	_, err = r.Keyboard.Type(r.ctx, "a\x1b", nil)
	mentions(t, err, "U+001B")
	_, err = r.Keyboard.Type(r.ctx, "a\xff", nil)
	mentions(t, err, "UTF-8")
	equal(t, "text after refusals", app.text(), "")

	var fill []string
	for _, key := range r.spareKeys() {
		fill = append(fill, "-e", fmt.Sprintf("keycode %d = F35", key.code))
	}
	r.host.Output("xmodmap", fill...)
	app.checkTyping("with no empty key", span('一', 40), nil)
}

func (r *rig) spareKeys() []key {
	typist, err := r.Keyboard.(*keyboard).newTypist(r.ctx)
	r.ok(err)
	return typist.spares
}

func TestKeysHeldMeanwhile(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	idle := r.keyboardState()

	r.host.Output("xdotool", "keydown", "ctrl", "keydown", "shift")
	_, err := r.Keyboard.Type(r.ctx, "aB日", nil)
	r.ok(err)
	r.host.Output("xdotool", "keyup", "shift", "keyup", "ctrl")
	equal(t, "keyboard", r.keyboardState(), idle)
	equal(t, "text under someone's Ctrl", app.text(), "aB日")

	release := r.hold("ctrl")
	r.press("b")
	_, err = r.Keyboard.Type(r.ctx, "c", nil)
	r.ok(err)
	r.press("ctrl+d")
	r.press("g")
	r.ok(errors.Join(release(), release()))
	equal(t, "keys within a hold", app.reports("key"), "Control_L, ctrl+b, c, Control_L, ctrl+d, ctrl+g")

	other := r.another()
	other.hold("ctrl+shift+ж")
	other.Close()
	equal(t, "keyboard after Close", r.keyboardState(), idle)
}

func TestChords(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	for _, c := range []struct {
		layout      string
		locks       locks
		chord, want string
	}{
		{"us", locks{}, "ctrl++", "ctrl+shift+plus"},
		{"us", locks{modifiers: capsLock}, "ctrl+l", "ctrl+l"},
		{"us", locks{}, "shift+ж", "shift+U+0416"},
		{"us,ru", locks{group: 1}, "ctrl+l", "ctrl+l"},
		{"us,ru", locks{}, "ж", "Cyrillic_zhe"},
		{"ru", locks{}, "ctrl+shift+l", "ctrl+shift+L"},
		{"gr,il", locks{group: 1}, "ctrl+q", "ctrl+q"},
		{"fr", locks{}, "ctrl+1", "ctrl+shift+1"},
		{"de", locks{}, "ctrl+@", "ctrl+at"},
		{"de", locks{}, "^", "asciicircum"},
		{"us,ru -option grp:alt_shift_toggle", locks{}, "alt+shift+x", "alt+shift+X"},
		{"us,ru -option grp:ctrl_shift_toggle", locks{}, "ctrl++", "ctrl+shift+plus"},
	} {
		r.setLayout(c.layout)
		r.setLocks(c.locks)
		before := r.keyboardState()
		r.press(c.chord)
		equal(t, fmt.Sprint(c, ": keyboard"), r.keyboardState(), before)
		got := strings.Split(app.reports("key"), ", ")
		equal(t, fmt.Sprint(c), got[len(got)-1], c.want)
	}
}

func TestEveryNamedKey(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	app := r.launch("gtk3", "probe")
	differing := map[keys.Key]string{
		"ctrl": "Control_L", "alt": "Alt_L", "altgr": "ISO_Level3_Shift", "shift": "Shift_L", "super": "Super_L",
		"enter": "Return", "print_screen": "Print", "browser_back": "Back", "browser_forward": "Forward",
		"volume_up": "AudioRaiseVolume", "volume_down": "AudioLowerVolume", "volume_mute": "AudioMute",
		"media_play": "AudioPlay", "media_stop": "AudioStop", "media_next": "AudioNext", "media_previous": "AudioPrev",
	}
	for _, layout := range []string{"us", "de -variant neo", "de -option caps:escape"} {
		r.setLayout(layout)
		for _, key := range keys.Named() {
			if key == "menu" || key == "f7" || key == "f8" {
				continue // they open windows; other tests press them
			}
			r.setLocks(locks{})
			r.press(string(key))
			got, _ := app.Until("key ")
			if want := cmp.Or(differing[key], string(key)); !strings.EqualFold(got, want) {
				t.Errorf("%s: %s arrived as %s", layout, key, got)
			}
		}
	}

	r.setLayout("us")
	for _, want := range []modifiers{capsLock, 0} {
		r.press("caps_lock")
		got, err := r.conn().readLocks()
		r.ok(err)
		equal(t, "locks after caps_lock", got.modifiers, want)
	}
	r.press("menu")
	r.waitFor(func(w desktop.Window) bool { return w.Kind == desktop.Popup })
}
