package runtime

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/luatext"
)

// Window is a window as scripts see it.
type Window struct {
	ID     desktop.WindowID `json:"id" doc:"The same for as long as the window exists."`
	Title  string           `json:"title" doc:"Empty if the policy withholds it."`
	App    string           `json:"app" doc:"The application's name."`
	PID    int              `json:"pid" doc:"The owning process, or 0 if it is on another machine."`
	Kind   string           `json:"kind" doc:"normal or dialog."`
	State  string           `json:"state" doc:"normal, minimized or maximized."`
	Active bool             `json:"active" doc:"Whether it receives keys."`
	Box    Box              `json:"box" doc:"With the title bar, without shadows."`
	Denied bool             `json:"denied,omitempty" doc:"Whether the policy denies it."`

	names []string
}

// RunsAs reports whether the window's application has one of these names.
func (w Window) RunsAs(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(w.names, func(known string) bool { return strings.EqualFold(known, name) })
	})
}

func (w window) public() Window {
	public := Window{
		ID: w.ID, Title: w.Title, App: w.app().name, PID: w.PID, Kind: string(w.Kind),
		State: string(w.State), Active: w.Active, Box: BoxOf(w.Box), names: w.Names,
	}
	if w.denial != nil {
		public.Title, public.Denied = "", true
	}
	return public
}

// Windows lists the windows, topmost first. Those wholly outside the policy's
// regions count as denied.
func (c *Call) Windows() ([]Window, error) {
	all, err := c.s.stack()
	windows := []Window{}
	for _, w := range all.filter(window.isMain) {
		windows = append(windows, w.public())
	}
	return windows, err
}

// WindowTarget names one window. Without any key it is the topmost window of
// the application that was last launched or focused, else the active window.
type WindowTarget struct {
	Title   WindowName       `json:"title,omitempty" doc:"Part of the title, ignoring case."`
	App     string           `json:"app,omitempty" doc:"The application's name."`
	ID      desktop.WindowID `json:"id,omitempty" doc:"The id from windows.list."`
	Timeout *Seconds         `json:"timeout,omitempty" doc:"Seconds to wait for it; 5 by default." min:"0"`
}

// Also implements shape.Flexible.
func (*WindowTarget) Also() string { return "Window" }

// Rewrite lets a window found earlier stand for itself, and takes `window`,
// as targets spell it, for `title`.
func (*WindowTarget) Rewrite(value any) any {
	table, ok := value.(map[string]any)
	if !ok {
		return value
	}
	if table["box"] != nil && table["id"] != nil {
		return without(table, "title", "app", "pid", "kind", "state", "active", "box", "denied")
	}
	if window := table["window"]; window != nil && table["title"] == nil {
		table = without(table, "window")
		table["title"] = window
	}
	return table
}

// Which returns the target, from arguments that embed it.
func (t WindowTarget) Which() WindowTarget { return t }

func (t WindowTarget) String() string {
	t.Timeout = nil
	return "the window " + luatext.Value(t)
}

// window finds the one window of a scope. An application stands for its topmost.
func (v *view) window(scope Scope) (window, error) {
	a, err := v.area(Scope{Window: scope.Window, App: scope.App})
	if err != nil {
		return window{}, err
	}
	candidates := a.windows.filter(func(w window) bool { return !w.isTransient() && w.Kind != desktop.Splash })
	switch {
	case len(candidates) == 0 || a.anyWindow:
		return window{}, absent("no window is active").WithHint("name one by its title or app")
	case len(candidates) > 1 && scope.Window != "":
		unmet := Unmetf("%d windows match", len(candidates))
		unmet.code, unmet.Details = Ambiguous, candidates.summary
		return window{}, unmet.WithHint("give more of the title, or a window from windows.list")
	}
	return candidates[0], nil
}

// Arranger is a window that a call may change.
type Arranger struct {
	Window
	c      *Call
	window window
}

// Arrange waits for a window that the policy lets the call change.
func (c *Call) Arrange(target WindowTarget) (*Arranger, error) {
	if target.ID != 0 {
		target.Title = WindowByID(target.ID)
	}
	var w window
	err := c.Until(target.Timeout, target, func() error {
		v, err := c.view()
		if err == nil {
			w, err = v.window(Scope{Window: target.Title, App: target.App})
		}
		return err
	})
	return &Arranger{w.public(), c, w}, err
}

// change does something to the window, and returns the window as it then is.
func (a *Arranger) change(do func(ctx context.Context, id desktop.WindowID) error) (Window, error) {
	c := a.c
	if err := c.act(a.window.Box, nowhere); err != nil {
		return Window{}, err
	}
	ctx, cancel := c.bounded()
	defer cancel()
	if err := do(ctx, a.ID); err != nil {
		if errors.Is(err, context.DeadlineExceeded) {
			err = Errorf(Failed, "the window manager did not do that to %s", a.window)
		}
		return Window{}, err
	}
	c.settle(a.ID)
	all, err := c.s.stack()
	if now, ok := all.byID(a.ID); ok {
		return now.public(), nil
	}
	return a.Window, err
}

// Focus raises the window, and makes its application the default scope.
func (a *Arranger) Focus() (Window, error) {
	focused, err := a.change(a.c.s.desk.Windows.Focus)
	if err == nil {
		a.c.s.app = new(a.window.app())
	}
	return focused, err
}

// Raise gives a window the focus, unless it has it, and leaves the scope alone.
func (c *Call) Raise(id desktop.WindowID) error {
	a, err := c.Arrange(WindowTarget{ID: id})
	if err == nil && !a.Active {
		_, err = a.change(c.s.desk.Windows.Focus)
	}
	return err
}

// Place moves and resizes the window.
func (a *Arranger) Place(box image.Rectangle) (Window, error) {
	screen, err := a.c.s.desk.Screen.Bounds()
	if err != nil {
		return Window{}, err
	}
	if !box.Overlaps(screen) || max(box.Dx(), box.Dy()) > maxWindowSide {
		return Window{}, Errorf(BadInput, "%v is off the screen %v, or over %d pixels a side", BoxOf(box), BoxOf(screen), maxWindowSide)
	}
	if err := a.wholeInRegions(); err != nil {
		return Window{}, err
	}
	return a.change(func(ctx context.Context, id desktop.WindowID) error { return a.c.s.desk.Windows.Place(ctx, id, box) })
}

const maxWindowSide = 16384

// wholeInRegions stops a script from moving into view what regions hide.
func (a *Arranger) wholeInRegions() error {
	if outside := a.c.s.outsideRegions(a.window.Box); len(outside) > 0 {
		return refusal(a.c.s.policy.Point(outside[0].Min), "part of %s", a.window)
	}
	return nil
}

// SetState minimises, maximises or restores the window.
func (a *Arranger) SetState(state desktop.WindowState) (Window, error) {
	if err := a.wholeInRegions(); err != nil {
		return Window{}, err
	}
	return a.change(func(ctx context.Context, id desktop.WindowID) error {
		return a.c.s.desk.Windows.SetState(ctx, id, state)
	})
}

// Close asks the window to close, and waits until it has, or until its
// application opens a dialog. It reports whether the window is gone.
func (a *Arranger) Close(timeout *Seconds) (closed bool, err error) {
	c := a.c
	before, err := c.s.stack()
	if err != nil {
		return false, err
	}
	if _, err := a.change(func(_ context.Context, id desktop.WindowID) error { return c.s.desk.Windows.RequestClose(id) }); err != nil {
		return false, err
	}
	err = c.Until(timeout, Label("closing "+a.window.String()), func() error {
		all, err := c.s.stack()
		remaining := all.ofApp(a.window.app())
		if closed = !all.has(a.ID); closed && len(remaining) == 0 && c.s.app != nil && c.s.app.owns(a.window) {
			c.s.app = nil
		}
		if err != nil || closed || slices.ContainsFunc(remaining, func(w window) bool { return w.isMain() && !before.has(w.ID) }) {
			return err
		}
		return Unmetf("it is still open")
	})
	return closed, err
}

// keepFocus returns a function that gives the focus back to its present holder.
func (c *Call) keepFocus() (restore func() error) {
	if c.s.desk == nil {
		return func() error { return nil }
	}
	id, err := c.s.desk.Windows.Focused()
	return func() error {
		if now, _ := c.s.desk.Windows.Focused(); err != nil || id == 0 || now == id {
			return err
		}
		ctx, cancel := c.bounded()
		defer cancel()
		return c.s.desk.Windows.Focus(ctx, id)
	}
}

// ready fails unless a window's application has read all earlier input.
func (c *Call) ready(id desktop.WindowID) error {
	if id == 0 {
		return nil
	}
	ctx, cancel := c.bounded()
	defer cancel()
	return c.s.desk.Windows.Drain(ctx, id)
}

// settle lets an application take in what was just sent, so that the next step
// sees the effect. If it stays busy, the next step that needs it says so.
func (c *Call) settle(id desktop.WindowID) {
	if id != 0 {
		ctx, cancel := context.WithTimeout(c.ctx, Seconds(1).Duration())
		defer cancel()
		_ = c.s.desk.Windows.Drain(ctx, id)
	}
}
