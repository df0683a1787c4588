package bindings

import (
	"os"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime"
)

type chooserArgs struct {
	Timeout *runtime.Seconds `json:"timeout,omitempty" doc:"Seconds to wait for the dialog to open, and to close; 5 by default." min:"0"`
}

type openArgs struct {
	Path runtime.InputPath `json:"path" doc:"What to choose. It must exist."`
	chooserArgs
}

type saveArgs struct {
	Path      runtime.OutputPath `json:"path" doc:"The file to save as. Its folder is made if need be."`
	Overwrite bool               `json:"overwrite,omitempty" doc:"Replaces a file that exists, which is otherwise an error."`
	chooserArgs
}

var _ = declare(runtime.Op{
	Name: "dialog.open", Kind: runtime.Act, Main: []string{"path"},
	Doc: "Chooses a file in the application's open dialog.", Example: `dialog.open("data/orders.csv")`,
}, func(c *runtime.Call, args openArgs) (string, error) { return chooseExisting(c, args, false) })

var _ = declare(runtime.Op{
	Name: "dialog.folder", Kind: runtime.Act, Main: []string{"path"},
	Doc: "Chooses a folder in the application's folder dialog.", Example: `dialog.folder("data")`,
}, func(c *runtime.Call, args openArgs) (string, error) { return chooseExisting(c, args, true) })

func chooseExisting(c *runtime.Call, args openArgs, wantFolder bool) (string, error) {
	path, err := c.ReadablePath(args.Path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() != wantFolder {
		return "", runtime.Errorf(runtime.BadInput, "%s is the wrong kind", path).WithHint("dialog.open takes a file, and dialog.folder a folder")
	}
	return path, answerChooser(c, path, args.Timeout, false)
}

var _ = declare(runtime.Op{
	Name: "dialog.save", Kind: runtime.Act, Main: []string{"path"},
	Doc: "Names a file in the application's save dialog, and returns its full path.", Example: `dialog.save("cuscript-out/notes.txt")`,
}, func(c *runtime.Call, args saveArgs) (string, error) {
	path, err := c.WritablePath(args.Path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	replacing := err == nil
	if replacing && info.IsDir() {
		return "", runtime.Errorf(runtime.BadInput, "%s is a folder", path).WithHint("add the file's name")
	} else if replacing && !args.Overwrite {
		return "", runtime.Errorf(runtime.Failed, "%s exists", path).WithHint("pass overwrite = true to replace it")
	}
	if err := c.MakeFolderOf(args.Path); err != nil {
		return "", err
	}
	return path, answerChooser(c, path, args.Timeout, replacing)
})

// chooser is an open file dialog. It is known by its parts, not by its words,
// so that it works in any language.
type chooser struct {
	runtime.Window
	root *desktop.Node
}

func (ch chooser) scope() runtime.Scope { return runtime.Scope{Window: runtime.WindowByID(ch.ID)} }

func findChooser(c *runtime.Call) (chooser, error) {
	roots, _, err := c.Tree(runtime.Scope{}, false, 0)
	if err != nil {
		return chooser{}, err
	}
	windows, err := c.Windows()
	if err != nil {
		return chooser{}, err
	}
	for _, w := range windows {
		if i := slices.IndexFunc(roots, func(root *desktop.Node) bool { return root.Window == w.ID && isChooser(root, w) }); i >= 0 {
			return chooser{w, roots[i]}, nil
		}
	}
	return chooser{}, runtime.Unmetf("no file dialog is open").WithHint(`open it first, as with menu{"File", "Save As"}`)
}

// isChooser looks for GTK's own role, or else for the places and the files
// that every file dialog lists side by side.
func isChooser(root *desktop.Node, w runtime.Window) bool {
	lists := 0
	for node := range desktop.Walk(root) {
		if node.NativeRole == "file chooser" {
			return true
		} else if node.Role == desktop.RoleList || node.Role == desktop.RoleTree || node.Role == desktop.RoleTable {
			lists++
		}
	}
	return lists >= 2 && (root.Role == desktop.RoleDialog || w.Kind == string(desktop.Dialog))
}

func answerChooser(c *runtime.Call, path string, timeout *runtime.Seconds, replacing bool) error {
	if strings.ContainsAny(path, "\n\t") {
		return runtime.Errorf(runtime.BadInput, "a path with a newline or tab cannot be typed")
	}
	var ch chooser
	err := c.Until(timeout, runtime.Label("a file dialog"), func() (err error) {
		ch, err = findChooser(c)
		return err
	})
	if err != nil {
		return err
	}
	field := runtime.Target{Role: string(desktop.RoleText), Focused: new(true), Editable: new(true), Scope: ch.scope(), Timeout: timeout}
	return inTurn(
		func() error { return c.Raise(ch.ID) },
		func() error {
			if _, err := c.Find(field); !runtime.IsAbsent(err) {
				return err
			}
			return press(c, "ctrl+l") // GTK hides its location field until asked.
		},
		func() error {
			_, err := fill(c, fillArgs{Target: field, With: runtime.Text(path)})
			return err
		},
		func() error { return accept(c, ch, timeout, replacing) },
	)
}

// accept presses Enter and waits for the dialog to close.
func accept(c *runtime.Call, ch chooser, timeout *runtime.Seconds, replacing bool) error {
	before, err := c.Windows()
	if err == nil {
		err = press(c, "enter")
	}
	if err != nil {
		return err
	}
	return c.Until(timeout, runtime.Label("the dialog's closing"), func() error {
		now, err := c.Windows()
		if err != nil || !slices.ContainsFunc(now, func(w runtime.Window) bool { return w.ID == ch.ID }) {
			return err
		}
		i := slices.IndexFunc(now, func(w runtime.Window) bool {
			return w.PID == ch.PID && !slices.ContainsFunc(before, func(old runtime.Window) bool { return old.ID == w.ID })
		})
		if i < 0 {
			return runtime.Unmetf("it is still open")
		}
		question := runtime.Scope{Window: runtime.WindowByID(now[i].ID)}
		if replacing {
			replacing = false
			return confirmReplacing(c, question, timeout)
		}
		roots, _, _ := c.Tree(question, false, 0)
		unmet := runtime.Unmetf("it is still open, under another dialog")
		unmet.Details = func() []string { return outline(roots, false) }
		return unmet
	})
}

// confirmReplacing answers yes to "replace the file?".
func confirmReplacing(c *runtime.Call, question runtime.Scope, timeout *runtime.Seconds) error {
	_, err := click(c, clickArgs{Target: runtime.Target{
		Role: string(desktop.RoleButton), NameMatches: `(?i)^[_&]?(replace|overwrite|yes)\b`, Scope: question, Timeout: timeout,
	}})
	if err != nil {
		return err
	}
	return runtime.Unmetf("it is still open")
}
