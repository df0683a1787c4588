//go:build linux

package atspi_test

import (
	"context"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/atspi"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
	"github.com/cuscript/cuscript/internal/desktop/x11"
)

func TestMain(m *testing.M) { os.Exit(desktoptest.Main(m)) }

// session is a private desktop, with the application under test on it.
type session struct {
	*desktoptest.Desktop
	t      testing.TB
	ctx    context.Context
	x      *desktop.Desktop
	driver *atspi.Driver
	app    *desktoptest.App
	pid    int
	// heard waits until the application says that it received something.
	heard func(line string)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSession(t testing.TB, env ...string) *session {
	s := &session{Desktop: desktoptest.Start(t, headless.Options{Height: 1400}), t: t, ctx: t.Context()}
	_, enabling := atspi.Enable("", nil)
	s.Env = slices.Concat(s.Env, enabling, env)
	var err error
	s.x, err = x11.Open(s.Env)
	must(t, err)
	t.Cleanup(s.x.Close)
	s.driver = atspi.New(s.Env)
	t.Cleanup(s.driver.Close)
	return s
}

// launch starts a program and waits for a window whose title contains title.
func (s *session) launch(title, program string, args ...string) {
	s.t.Helper()
	before, err := s.x.Windows.List()
	must(s.t, err)
	app := s.Run(program, args...)
	s.app, s.heard = app, func(line string) { s.t.Helper(); app.Until(line) }
	desktoptest.Eventually(s.t, func() error {
		all, err := s.x.Windows.List()
		for _, w := range all {
			isOld := slices.ContainsFunc(before, func(old desktop.Window) bool { return old.ID == w.ID })
			if !isOld && w.Showing && w.Kind == desktop.Normal && strings.Contains(w.Title, title) {
				s.pid = w.PID
				return err
			}
		}
		return fmt.Errorf("no window %q among %v", title, all)
	})
}

// probe starts the probe form in a toolkit.
func (s *session) probe(toolkit string, rows int, chromiumArgs ...string) {
	s.t.Helper()
	if toolkit != "chromium" {
		s.launch("Probe", "/usr/bin/python3", "testdata/"+toolkit+".py", fmt.Sprint(rows))
		return
	}
	args, _ := atspi.Enable("chromium", chromiumArgs)
	s.browse("form.html", args...)
}

func (s *session) browse(page string, args ...string) {
	s.t.Helper()
	said := make(chan string, 1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			said <- string(body)
		} else {
			http.ServeFile(w, r, "testdata/"+page)
		}
	}))
	s.t.Cleanup(server.Close)
	s.launch("Probe", "chromium", append(args, "--no-sandbox", "--test-type", "--disable-gpu", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--window-position=90,60",
		"--window-size=700,500", "--user-data-dir="+s.Env.Get("HOME")+"/chromium", server.URL)...)
	s.heard = func(line string) {
		s.t.Helper()
		for deadline := time.After(desktoptest.Patience); ; {
			select {
			case got := <-said:
				if got == line {
					return
				}
			case <-deadline:
				s.t.Fatalf("the page did not say %q", line)
			}
		}
	}
}

func (s *session) windows() []desktop.Window {
	all, err := s.x.Windows.List()
	must(s.t, err)
	return slices.DeleteFunc(all, func(w desktop.Window) bool { return w.PID != s.pid })
}

func (s *session) describe(details desktop.Detail, nodes ...*desktop.Node) {
	s.t.Helper()
	must(s.t, s.driver.Describe(s.ctx, s.windows(), nodes, details))
}

// search returns the nodes of a role with a name or label, and an outline of the tree.
func (s *session) search(options desktop.TreeOptions, role desktop.Role, name string) (found []*desktop.Node, outline string, err error) {
	tree, err := s.driver.Tree(s.ctx, s.windows(), options)
	if err != nil {
		return nil, "", err
	}
	var lines []string
	for node := range desktop.Walk(tree.Roots...) {
		if node.Role == role && node.Name != name && role != desktop.RoleCell {
			s.describe(desktop.Label, node)
		}
		if node.Role == role && (node.Name == name || node.Label == name && name != "") {
			found = append(found, node)
		}
		if node.Role != desktop.RoleGroup && len(lines) < 150 {
			lines = append(lines, fmt.Sprintf("%s %q", node.Role, node.Name))
		}
	}
	return found, strings.Join(lines, "; "), nil
}

// find waits for exactly one showing match, and describes it.
func (s *session) find(role desktop.Role, name string) (node *desktop.Node) {
	s.t.Helper()
	desktoptest.Eventually(s.t, func() error {
		found, outline, err := s.search(desktop.TreeOptions{}, role, name)
		if len(found) != 1 {
			return fmt.Errorf("%d of %s %q (error: %w) in %s", len(found), role, name, err, outline)
		}
		node = found[0]
		return nil
	})
	s.describe(desktop.AllDetails, node)
	return node
}

func (s *session) waitGone(role desktop.Role, name string) {
	s.t.Helper()
	desktoptest.Eventually(s.t, func() error {
		found, _, err := s.search(desktop.TreeOptions{}, role, name)
		if len(found) > 0 {
			return fmt.Errorf("%s %q is showing", role, name)
		}
		return err
	})
}

// until reads node again and again until it passes test.
func (s *session) until(node *desktop.Node, test func() bool) {
	s.t.Helper()
	desktoptest.Eventually(s.t, func() error {
		if s.describe(desktop.AllDetails, node); !test() {
			return fmt.Errorf("%s %q has value %q, box %v and states %v", node.Role, node.Name, node.Value, node.Box, node.States.Names())
		}
		return nil
	})
}

// click clicks the centre of a control once it is still and in a window.
func (s *session) click(role desktop.Role, name string) {
	s.t.Helper()
	node := s.find(role, name)
	var last image.Rectangle
	s.until(node, func() bool {
		still := node.Box == last && !last.Empty()
		last = node.Box
		return still && slices.ContainsFunc(s.windows(), func(w desktop.Window) bool { return last.In(w.Box) })
	})
	must(s.t, s.x.Pointer.Move(last.Min.Add(last.Size().Div(2))))
	must(s.t, s.x.Pointer.Button(desktop.Left, true))
	must(s.t, s.x.Pointer.Button(desktop.Left, false))
}

func (s *session) invoke(role desktop.Role, name string) {
	s.t.Helper()
	must(s.t, s.driver.Invoke(s.ctx, s.find(role, name), ""))
}
