//go:build linux

package x11

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
	"github.com/cuscript/cuscript/internal/keys"
)

func TestMain(m *testing.M) { os.Exit(desktoptest.Main(m)) }

// rig is the driver on a private desktop.
type rig struct {
	*desktop.Desktop
	host *desktoptest.Desktop
	t    testing.TB
	ctx  context.Context
}

func start(t testing.TB, options headless.Options) *rig {
	t.Helper()
	if options.Width == 0 {
		options.Width, options.Height = 1024, 768
	}
	host := desktoptest.Start(t, options)
	host.Env = append(host.Env, "NO_AT_BRIDGE=1", "GTK_A11Y=none")
	return (&rig{host: host, t: t, ctx: t.Context()}).another()
}

// another connects to the same desktop again.
func (r *rig) another() *rig {
	r.t.Helper()
	driver, err := Open(r.host.Env)
	r.ok(err)
	r.t.Cleanup(driver.Close)
	return &rig{driver, r.host, r.t, r.ctx}
}

func (r *rig) conn() *conn { return r.Screen.(*screen).conn }

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) list() []desktop.Window {
	r.t.Helper()
	list, err := r.Windows.List()
	r.ok(err)
	return list
}

// waitFor returns the topmost window that matches, once there is one.
func (r *rig) waitFor(matches func(desktop.Window) bool) (window desktop.Window) {
	r.t.Helper()
	desktoptest.Eventually(r.t, func() error {
		list := r.list()
		if i := slices.IndexFunc(list, matches); i >= 0 {
			window = list[i]
			return nil
		}
		return fmt.Errorf("the window is not among %+v", list)
	})
	return window
}

func (r *rig) showing(title string) desktop.Window {
	r.t.Helper()
	return r.waitFor(func(w desktop.Window) bool { return w.Title == title && w.Showing })
}

func (r *rig) press(chord string) {
	r.t.Helper()
	r.ok(r.hold(chord)())
}

func (r *rig) hold(text string) (release func() error) {
	r.t.Helper()
	chord, err := keys.Parse(text)
	r.ok(err)
	release, err = r.Keyboard.Hold(r.ctx, chord)
	r.ok(err)
	return release
}

func (r *rig) click(button desktop.Button, at image.Point) {
	r.t.Helper()
	r.ok(errors.Join(r.Pointer.Move(at), r.Pointer.Button(button, true), r.Pointer.Button(button, false)))
}

// probe is an application from testdata, which reports what it receives.
type probe struct {
	*desktoptest.App
	rig *rig
	id  desktop.WindowID
}

// launch starts a probe and gives it the focus.
func (r *rig) launch(script, title string, args ...string) *probe {
	r.t.Helper()
	app := r.host.Run("/usr/bin/python3", append([]string{"testdata/" + script + ".py", title}, args...)...)
	p := &probe{app, r, r.showing(title).ID}
	r.ok(r.Windows.Focus(r.ctx, p.id))
	r.ok(r.Windows.Drain(r.ctx, p.id))
	return p
}

func (p *probe) window() desktop.Window {
	p.rig.t.Helper()
	return p.rig.waitFor(func(w desktop.Window) bool { return w.ID == p.id })
}

// text takes what the probe has been typed since the last call.
func (p *probe) text() (text string) {
	p.rig.t.Helper()
	p.rig.press("f9")
	quoted, _ := p.Until("text ")
	p.rig.ok(json.Unmarshal([]byte(quoted), &text))
	return text
}

// reports returns the probe's lines with this prefix, from now back to the last call.
func (p *probe) reports(prefix string) string {
	p.rig.t.Helper()
	p.rig.press("f9")
	_, lines := p.Until("text ")
	var found []string
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, prefix+" "); ok && !strings.HasSuffix(rest, "F9") {
			found = append(found, rest)
		}
	}
	return strings.Join(found, ", ")
}

// freeze stops a process of the test's own until thaw is called.
func (r *rig) freeze(pid int) (thaw func()) {
	r.t.Helper()
	r.ok(syscall.Kill(pid, syscall.SIGSTOP))
	thaw = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	r.t.Cleanup(thaw)
	desktoptest.Eventually(r.t, func() error {
		if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); !strings.Contains(string(stat), ") T ") {
			return fmt.Errorf("still running: %s", stat)
		}
		return nil
	})
	return thaw
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func isError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func mentions(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func center(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }
