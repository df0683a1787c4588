package bindings

import (
	"errors"
	"slices"

	"github.com/cuscript/cuscript/runtime"
)

type menuArgs struct {
	Path []string `json:"path" doc:"The names, from the menu bar down to the item."`
	runtime.Scope
	Timeout *runtime.Seconds `json:"timeout,omitempty" doc:"Seconds to wait for each name; 5 by default." min:"0"`
	background
}

func (a *menuArgs) Check() error {
	if len(a.Path) == 0 || slices.Contains(a.Path, "") {
		return errors.New(`give the names in order, as in menu{"File", "Save"}`)
	}
	return nil
}

var _ = declare(runtime.Op{
	Name: "menu", Kind: runtime.Act, Main: []string{"path"}, Amounts: []string{"click"},
	Doc: "Chooses a menu item by its path. The first name may be a menu button, or an item of an open menu.", Example: `menu{"File", "Save As"}`,
}, func(c *runtime.Call, args menuArgs) (nothing, error) {
	var parent *runtime.Target
	for depth, name := range args.Path {
		entry := runtime.Target{Name: name, Wanted: runtime.MenuEntry, Scope: args.Scope, Timeout: args.Timeout}
		if args.Background {
			entry.Within, parent = parent, &entry
		} else if err := clickEntry(c, entry, depth); err != nil {
			return nothing{}, err
		}
	}
	if !args.Background {
		return nothing{}, nil
	}
	item, err := c.Control(*parent, true)
	if err != nil {
		return nothing{}, err
	}
	return nothing{}, c.Invoke(item, "")
})

// clickEntry clicks a menu's entry. If it cannot, it closes the menus that the
// call has opened, which would otherwise hold the keyboard and the pointer.
func clickEntry(c *runtime.Call, entry runtime.Target, open int) error {
	if open == 0 {
		entry.Wanted = runtime.MenuOpener
	}
	spot, err := c.Reach(entry, true)
	if err == nil {
		return c.Click(spot.Point, "", 1)
	}
	for range open + 1 {
		if showing, _ := c.MenuIsOpen(); open == 0 || !showing || press(c, "escape") != nil {
			break
		}
	}
	return err
}
