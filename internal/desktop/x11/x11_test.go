//go:build linux

package x11

import (
	"errors"
	"image"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
	"github.com/cuscript/cuscript/internal/keys"
)

func (r *rig) serverPID() int {
	raw, err := r.conn().socket.Conn.(*net.UnixConn).SyscallConn()
	r.ok(err)
	var peer *unix.Ucred
	r.ok(raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) }))
	r.ok(err)
	return int(peer.Pid)
}

func isMissing(t *testing.T, err error, want string) {
	t.Helper()
	missing, ok := errors.AsType[*desktop.MissingError](err)
	if !ok || missing.Fix == "" || !strings.Contains(missing.Cause+missing.Fix, want) {
		t.Errorf("got %#v, want a MissingError with %q and a fix", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestOpenExplainsWhatIsMissing(t *testing.T) {
	t.Parallel()
	env := desktoptest.Start(t, headless.Options{NoWindowManager: true}).Env
	for setting, want := range map[string]string{
		"DISPLAY=":                             "DISPLAY is not set",
		"DISPLAY=nonsense":                     `"nonsense"`,
		"DISPLAY=" + env.Get("DISPLAY") + ".7": "no screen 7",
		"XAUTHORITY=" + os.DevNull:             "XAUTHORITY",
		"WAYLAND_DISPLAY=wayland-0":            "--headless",
		"XDG_SESSION_TYPE=wayland":             "Wayland",
	} {
		isMissing(t, errorOf(Open(append(slices.Clone(env), setting))), want)
	}

	home := t.TempDir()
	if err := os.Symlink(env.Get("XAUTHORITY"), home+"/.Xauthority"); err != nil {
		t.Fatal(err)
	}
	driver, err := Open(desktop.Env{"DISPLAY=unix" + env.Get("DISPLAY") + ".0", "HOME=" + home})
	if err != nil {
		t.Fatal(err)
	}
	driver.Close()

	env = desktoptest.Start(t, headless.Options{NoWindowManager: true, ServerArgs: []string{"-extension", "XTEST"}}).Env
	isMissing(t, errorOf(Open(env)), "XTEST")
}

func (r *rig) tryEverything(watcher desktop.Watcher, id desktop.WindowID) []error {
	box := image.Rect(0, 0, 9, 9)
	return []error{
		errorOf(r.Windows.List()), errorOf(r.Windows.At(box.Min)), errorOf(r.Windows.Focused()),
		r.Windows.Focus(r.ctx, id), r.Windows.Place(r.ctx, id, box), r.Windows.SetState(r.ctx, id, desktop.Maximized),
		r.Windows.RequestClose(id), r.Windows.Drain(r.ctx, id),
		errorOf(r.Screen.Bounds()), errorOf(r.Screen.Monitors()), errorOf(r.Screen.Capture(box)),
		errorOf(r.Screen.Watch()), errorOf(r.Screen.Outline(box)), errorOf(watcher.Next(r.ctx)),
		errorOf(r.Pointer.Position()), r.Pointer.Move(box.Min), r.Pointer.Button(desktop.Left, true), r.Pointer.Scroll(0, 1),
		errorOf(r.Keyboard.Type(r.ctx, "a", nil)), errorOf(r.Keyboard.Hold(r.ctx, keys.Chord{"a"})),
		errorOf(r.Clipboard.Get(r.ctx)), r.Clipboard.Set(r.ctx, "a"),
		errorOf(r.Sharing.WatchPerson(func(string) {})),
	}
}

func TestServerDies(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	id := desktop.WindowID(r.plainWindow(image.Rect(0, 0, 9, 9), 0))
	watcher, err := r.Screen.Watch()
	r.ok(err)
	r.hold("ctrl+語")
	r.ok(syscall.Kill(r.serverPID(), syscall.SIGTERM))
	isMissing(t, errorOf(watcher.Next(r.ctx)), "has ended")
	for _, err := range r.tryEverything(watcher, id) {
		isMissing(t, err, "has ended")
	}
}

func TestServerFreezes(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	id := desktop.WindowID(r.plainWindow(image.Rect(0, 0, 9, 9), 0))
	watcher, err := r.Screen.Watch()
	r.ok(err)
	r.freeze(r.serverPID())
	opened := make(chan error)
	go func() { opened <- errorOf(Open(r.host.Env)) }()
	for _, err := range append(r.tryEverything(watcher, id), <-opened) {
		isMissing(t, err, "did not answer")
	}
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	r := start(t, headless.Options{NoWindowManager: true})
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	other := r.another()
	other.capture(image.Rect(0, 0, 9, 9))
	other.Close()
}
