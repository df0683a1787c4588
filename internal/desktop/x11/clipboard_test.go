//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func (r *rig) clipboardText() string {
	r.t.Helper()
	text, err := r.Clipboard.Get(r.ctx)
	r.ok(err)
	return text
}

func (r *rig) clipboardOwner() (pid int) {
	c := r.conn()
	reply, err := await(c, xproto.GetSelectionOwner(c.x, c.atom("CLIPBOARD")))
	r.ok(err)
	if reply.Owner == xproto.WindowNone {
		return 0
	}
	return r.Windows.(*windows).askPID(reply.Owner)()
}

// copyWithXclip returns the process that then owns the clipboard.
func (r *rig) copyWithXclip(target, data string) (pid int) {
	path := r.t.TempDir() + "/data"
	r.ok(os.WriteFile(path, []byte(data), 0o600))
	pid = r.host.Run("xclip", "-quiet", "-selection", "clipboard", "-t", target, path).Process.Pid
	desktoptest.Eventually(r.t, func() error {
		if r.clipboardOwner() != pid {
			return errors.New("xclip does not own the clipboard")
		}
		return nil
	})
	return pid
}

func awaitExit(t *testing.T, pid int) {
	t.Helper()
	desktoptest.Eventually(t, func() error {
		if syscall.Kill(pid, 0) == nil {
			return fmt.Errorf("process %d is still there", pid)
		}
		return nil
	})
}

func TestClipboard(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	equal(t, "empty clipboard", r.clipboardText(), "")
	for _, text := range []string{worldText, "", strings.Repeat("x", 2*pieceSize), strings.Repeat("é語\n", 500_000)} {
		setter := r.another()
		r.ok(setter.Clipboard.Set(r.ctx, text))
		setter.Close()
		equal(t, "xclip got the text", r.host.Output("xclip", "-o", "-selection", "clipboard") == text, true)
		equal(t, "Get got the text", r.clipboardText() == text, true)

		holder := r.clipboardOwner()
		r.copyWithXclip("UTF8_STRING", text+"!")
		equal(t, "Get got xclip's text", r.clipboardText() == text+"!", true)
		awaitExit(t, holder)
	}
	r.copyWithXclip("STRING", "caf\xe9")
	equal(t, "Latin-1", r.clipboardText(), "café")
	r.copyWithXclip("image/png", "\x89PNG")
	equal(t, "a picture", r.clipboardText(), "")

	tooLong := strings.Repeat("x", MaxClipboardSize+1)
	mentions(t, r.Clipboard.Set(r.ctx, tooLong), "16 MiB")
	owner := r.copyWithXclip("UTF8_STRING", tooLong)
	_, err := r.Clipboard.Get(r.ctx)
	mentions(t, err, "16 MiB")

	r.freeze(owner)
	ctx, cancel := context.WithTimeout(r.ctx, 50*time.Millisecond)
	defer cancel()
	_, err = r.Clipboard.Get(ctx)
	isError(t, err, desktop.ErrNotResponding)
}

func TestClipboardWithToolkits(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{})
	for _, toolkit := range []string{"gtk3", "gtk4", "qt"} {
		app := r.launch(toolkit, toolkit)
		r.ok(r.Clipboard.Set(r.ctx, toolkit+worldText))
		r.press("ctrl+v")
		pasted := ""
		desktoptest.Eventually(t, func() error {
			if pasted += app.text(); pasted != toolkit+worldText {
				return fmt.Errorf("%s pasted %q", toolkit, pasted)
			}
			return nil
		})
		_, err := r.Keyboard.Type(r.ctx, "né "+toolkit, nil)
		r.ok(err)
		r.press("ctrl+a")
		r.press("ctrl+c")
		desktoptest.Eventually(t, func() error {
			if copied := r.clipboardText(); copied != "né "+toolkit {
				return fmt.Errorf("%s copied %q", toolkit, copied)
			}
			return nil
		})
	}
}

func TestHolderKeepsTheTextToItselfAndEndsWithTheServer(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	r.ok(r.Clipboard.Set(r.ctx, "hunter2"))
	holder := r.clipboardOwner()
	for _, file := range []string{"cmdline", "environ"} {
		data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", holder, file))
		r.ok(err)
		equal(t, file+" shows the text", strings.Contains(string(data), "hunter2"), false)
	}
	r.ok(syscall.Kill(r.serverPID(), syscall.SIGTERM))
	awaitExit(t, holder)
}
