//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cuscript/cuscript/internal/child"
	"github.com/cuscript/cuscript/internal/desktop/atspi"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

const python = "/usr/bin/python3" // the one that has Debian's toolkits

// inRepo returns the full path of a file of the repository.
func inRepo(path string) string {
	full, _ := filepath.Abs(filepath.Join("..", path))
	return full
}

func TestMain(m *testing.M) {
	if code, isChild := child.Run(); isChild {
		os.Exit(code)
	}
	if output, err := exec.Command("make", "-C", "..", "build", "plain").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, output)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// user runs cuscript in an empty folder, with or without a desktop.
type user struct {
	*desktoptest.Desktop
	t      *testing.T
	dir    string
	traces string
	binary string
	// env is added to the desktop's environment.
	env []string
}

// withoutDesktop is a user whose environment names no display.
func withoutDesktop(t *testing.T) *user {
	u := &user{t: t, dir: t.TempDir(), traces: t.TempDir(), binary: inRepo("bin/cuscript")}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "CUSCRIPT_TRACE_STORE=" + u.traces}
	return u
}

func atDesktop(t *testing.T) *user {
	return atDesktopWith(t, headless.Options{Width: 1400, Height: 1000})
}

func atDesktopWith(t *testing.T, options headless.Options) *user {
	u := withoutDesktop(t)
	u.Desktop = desktoptest.Start(t, options)
	_, accessible := atspi.Enable("", nil)
	u.Env = append(u.Env, accessible...)
	return u
}

// in returns the same user for a subtest.
func (u *user) in(t *testing.T) *user {
	inner := *u
	inner.t = t
	return &inner
}

func (u *user) write(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.t.Fatal(err)
	}
	return path
}

func (u *user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.t.Fatal(err)
	}
	return string(data)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	if cmd.Dir, cmd.Env = u.dir, u.env; u.Desktop != nil {
		cmd.Env = slices.Concat(u.Env, u.env)
	}
	return cmd
}

// run is a command that has been started.
type run struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
}

func (u *user) begin(cmd *exec.Cmd) *run {
	u.t.Helper()
	r := &run{t: u.t, cmd: cmd}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &r.stdout, &r.stderr, time.Second
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = cmd.Process.Kill() })
	return r
}

func (u *user) cuscript(args ...string) *run {
	u.t.Helper()
	return u.begin(u.command(u.binary, args...))
}

// lua starts a recipe.
func (u *user) lua(source string, flags ...string) *run {
	u.t.Helper()
	u.write("recipe.lua", source)
	return u.cuscript(append([]string{"run", "recipe.lua", "--quiet"}, flags...)...)
}

// exits waits for the command, and checks its code and parts of what it wrote.
func (r *run) exits(code int, parts ...string) *run {
	r.t.Helper()
	defer time.AfterFunc(3*time.Minute, func() { _ = r.cmd.Process.Kill() }).Stop()
	_ = r.cmd.Wait()
	if got := r.cmd.ProcessState.ExitCode(); got != code {
		r.t.Fatalf("%s exited with %d, not %d:\n%.3000s", r.cmd, got, code, r.output())
	}
	for _, part := range parts {
		if !strings.Contains(r.output(), part) {
			r.t.Errorf("%s did not write %q:\n%.3000s", r.cmd, part, r.output())
		}
	}
	return r.lacks("goroutine ")
}

func (r *run) output() string { return r.stdout.String() + r.stderr.String() }

func (r *run) lacks(parts ...string) *run {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.output(), part) {
			r.t.Errorf("%s wrote %q:\n%.3000s", r.cmd, part, r.output())
		}
	}
	return r
}

// awaitFile waits for a file in the user's folder, by which a recipe says how far it is.
func (u *user) awaitFile(name string) {
	u.t.Helper()
	desktoptest.Eventually(u.t, func() error {
		_, err := os.Stat(filepath.Join(u.dir, name))
		return err
	})
}

// pad is testdata/pad.py.
type pad struct {
	*desktoptest.App
	t *testing.T
}

// openPad shows a pad, and gives it the focus.
func (u *user) openPad(title string, x, y int) pad {
	u.t.Helper()
	p := pad{u.Run(python, inRepo("e2e/testdata/pad.py"), title, strconv.Itoa(x), strconv.Itoa(y)), u.t}
	u.focus(title, "Send")
	p.received()
	return p
}

// focus waits for a window and one of its controls, whatever the policy would say.
func (u *user) focus(title, control string) {
	u.t.Helper()
	u.cuscript("wait-for", control, "--window", title, "--timeout", "60", "--policy", "permissive", "--trace", "off").exits(0)
	u.cuscript("windows", "focus", title, "--policy", "permissive", "--trace", "off").exits(0)
}

// received returns what the pad has printed since the last call: all of it, or
// the lines that start with one of kinds.
func (p pad) received(kinds ...string) []string {
	p.t.Helper()
	if err := p.Process.Signal(syscall.SIGUSR1); err != nil {
		p.t.Fatal(err)
	}
	_, lines := p.Until("synced")
	return slices.DeleteFunc(lines, func(line string) bool {
		kind, _, _ := strings.Cut(line, " ")
		return len(kinds) > 0 && !slices.Contains(kinds, kind)
	})
}

// same fails the test unless got is the lines of want.
func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// nothingIsHeld fails the test if a key or button is down.
func (u *user) nothingIsHeld() {
	u.t.Helper()
	for _, device := range []string{"Virtual core XTEST keyboard", "Virtual core XTEST pointer"} {
		for line := range strings.Lines(u.Output("xinput", "query-state", device)) {
			if strings.Contains(line, "=down") {
				u.t.Errorf("still held: %s", line)
			}
		}
	}
}
