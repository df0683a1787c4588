package bindings

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime"
)

type launchArgs struct {
	App     string                  `json:"app" doc:"A program, or an installed application's name or id."`
	Args    []string                `json:"args,omitempty" doc:"Its arguments. No shell reads them."`
	Env     map[string]runtime.Text `json:"env,omitempty" doc:"Environment variables to add."`
	New     bool                    `json:"new,omitempty" doc:"Starts it even if it is running. So do args and env."`
	Timeout *runtime.Seconds        `json:"timeout,omitempty" doc:"Seconds to wait for its window; 30 by default." min:"0"`
}

var _ = declare(runtime.Op{
	Name: "apps.launch", Kind: runtime.Act, Main: []string{"app"},
	Doc:     "Starts an application, or focuses it if it is running. Returns its window once that is ready, and makes it the scope.",
	Example: `apps.launch{"mousepad", args = {"notes.txt"}}`,
}, func(c *runtime.Call, args launchArgs) (runtime.Window, error) {
	var env desktop.Env
	for _, name := range slices.Sorted(maps.Keys(args.Env)) {
		value, err := args.Env[name].Plain()
		if err != nil {
			return runtime.Window{}, err
		}
		env = append(env, name+"="+value)
	}
	app, err := c.Resolve(args.App, args.Args, env)
	if err != nil {
		return runtime.Window{}, err
	}
	if !args.New && len(args.Args)+len(env) == 0 {
		if running, err := app.Running(); err != nil {
			return runtime.Window{}, err
		} else if running != nil {
			return running.Focus()
		}
	}
	return app.Start(cmp.Or(args.Timeout, new(runtime.Seconds(30))))
})

type closeArgs struct {
	App     string           `json:"app,omitempty" doc:"The application; by default the one last launched or focused."`
	Timeout *runtime.Seconds `json:"timeout,omitempty" doc:"Seconds to wait for each window; 5 by default." min:"0"`
}

var _ = declare(runtime.Op{
	Name: "apps.close", Kind: runtime.Act, Main: []string{"app"}, Amounts: []string{"windows.close"},
	Doc: "Closes all of an application's windows. It never kills, so unsaved work is safe.", Example: `apps.close("mousepad")`,
}, func(c *runtime.Call, args closeArgs) (Closing, error) {
	first, err := c.Arrange(runtime.WindowTarget{App: args.App, Timeout: args.Timeout})
	for window := first; err == nil; {
		var closed bool
		if closed, err = window.Close(args.Timeout); err != nil || !closed {
			break
		}
		var all []runtime.Window
		all, err = c.Windows()
		i := slices.IndexFunc(all, func(w runtime.Window) bool { return w.PID == first.PID && w.App == first.App })
		if i < 0 {
			return Closing{true}, err
		}
		window, err = c.Arrange(runtime.WindowTarget{ID: all[i].ID, Timeout: args.Timeout})
	}
	return Closing{false}, err
})

type listArgs struct {
	Running *bool `json:"running,omitempty" doc:"Only those that have, or have not, a window."`
}

// App is an installed or running application.
type App struct {
	Name      string `json:"name" doc:"Its name in the menu, or else its windows' name for it."`
	ID        string `json:"id" doc:"What apps.launch takes."`
	Program   string `json:"program" doc:"Its program, if it is installed."`
	Installed bool   `json:"installed" doc:"Whether it is in the system's menu."`
	Running   bool   `json:"running" doc:"Whether it has a window."`
}

var _ = declare(runtime.Op{
	Name: "apps.list", Kind: runtime.Look, Doc: "Lists the installed and the running applications.", Example: `apps.list{running = true}`,
}, func(c *runtime.Call, args listArgs) ([]App, error) {
	installed, err := c.Installed()
	if err != nil {
		return nil, err
	}
	windows, err := c.Windows()
	apps, known := []App{}, map[string]bool{}
	for _, app := range installed {
		entry := App{Name: app.Name, ID: app.ID, Program: filepath.Base(app.Command[0]), Installed: true}
		for _, w := range windows {
			if w.RunsAs(runtime.AppNames(app)) {
				entry.Running, known[w.App] = true, true
			}
		}
		apps = append(apps, entry)
	}
	for _, w := range windows {
		if !known[w.App] {
			apps, known[w.App] = append(apps, App{Name: w.App, ID: w.App, Running: true}), true
		}
	}
	slices.SortFunc(apps, func(a, b App) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return slices.DeleteFunc(apps, func(app App) bool { return app.Running != orElse(args.Running, app.Running) }), err
})
