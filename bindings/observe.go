package bindings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime"
)

type observeArgs struct {
	runtime.Scope
	Output     runtime.OutputPath `json:"output,omitempty" doc:"The screenshot's file; by default a new one in cuscript-out."`
	Screenshot *bool              `json:"screenshot,omitempty" doc:"False leaves the screenshot out."`
	MaxChars   int                `json:"max_chars,omitempty" doc:"The outline's budget; 8000 by default." min:"100"`
}

// Observation is the desktop at a glance.
type Observation struct {
	Screenshot *runtime.Picture `json:"screenshot,omitempty" doc:"The whole screen, or the scope if one was given."`
	Cursor     runtime.Point    `json:"cursor" doc:"Where the pointer is."`
	Screen     runtime.Box      `json:"screen" doc:"The box around all monitors."`
	Windows    []runtime.Window `json:"windows" doc:"Topmost first."`
	Outline    string           `json:"outline" doc:"The active window's controls, one to a line, each with its ref."`
}

var _ = declare(runtime.Op{
	Name: "observe", Kind: runtime.Look,
	Doc: "Returns a screenshot, the pointer, the windows and an outline of the active window.", Example: `print(observe().outline)`,
}, observe)

func observe(c *runtime.Call, args observeArgs) (seen Observation, err error) {
	screen, err := c.Screen()
	if err != nil {
		return seen, err
	}
	cursor, err := c.Position()
	if err != nil {
		return seen, err
	}
	seen.Screen, seen.Cursor = runtime.BoxOf(screen), runtime.PointOf(cursor)
	if seen.Windows, err = c.Windows(); err != nil {
		return seen, err
	}
	box, err := c.Bounds(args.Scope)
	if err != nil {
		return seen, err
	}
	if i := slices.IndexFunc(seen.Windows, func(w runtime.Window) bool { return w.Active }); i >= 0 && args.Scope == (runtime.Scope{}) {
		args.Window = runtime.WindowByID(seen.Windows[i].ID)
	}
	if seen.Outline, err = outlineOf(c, args); err != nil {
		return seen, err
	}
	if orElse(args.Screenshot, true) {
		if err := c.AmountsTo("screenshot"); err != nil {
			return seen, err
		}
		picture, err := saveScreen(c, box, args.Output)
		if err != nil {
			return seen, err
		}
		seen.Screenshot = &picture
	}
	return seen, nil
}

// outlineOf says why there is no outline, when the rest is still worth having.
func outlineOf(c *runtime.Call, args observeArgs) (string, error) {
	roots, cut, err := c.Tree(args.Scope, false, desktop.Label|desktop.Value)
	if failed := runtime.AsError(err); failed != nil && failed.Code != runtime.Stopped {
		return strings.TrimSuffix(fmt.Sprintf("(no outline: %s; %s", failed.Message, failed.Hint), "; ") + ")", nil
	} else if err != nil {
		return "", err
	}
	budget := 8000
	if args.MaxChars > 0 {
		budget = args.MaxChars
	}
	lines := outline(roots, true)
	fitting := slices.IndexFunc(lines, func(line string) bool {
		budget -= len(line) + 1
		return budget < 0
	})
	if fitting >= 0 {
		lines = append(lines[:fitting], fmt.Sprintf("(%d more lines; raise max_chars, give a region, or use uia.find_all)", len(lines)-fitting))
	}
	if cut {
		lines = append(lines, "(the application has more controls than can be read)")
	}
	return strings.Join(lines, "\n"), nil
}
