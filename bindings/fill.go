package bindings

import (
	"errors"
	"image"
	"strconv"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime"
)

type fillArgs struct {
	runtime.Target
	With runtime.Text `json:"with" doc:"The new text, number or choice, or a secret."`
	background
}

var _ = declare(runtime.Op{
	Name: "fill", Kind: runtime.Act, Main: []string{"name", "with"}, Amounts: []string{"type_text"},
	Doc:     "Replaces a field's text, or chooses in a combo box, and reads it back.",
	Example: `fill{name = "City", with = "Oslo"}`,
}, fill)

func fill(c *runtime.Call, args fillArgs) (nothing, error) {
	if args.Background {
		if err := c.AmountsTo("uia.set_value"); err != nil {
			return nothing{}, err
		}
		return setValue(c, args)
	}
	// Text that is refused must not cost the field its old text.
	if _, err := c.Expected(args.With); err != nil {
		return nothing{}, err
	}
	args.Wanted = runtime.Field
	spot, err := c.Reach(args.Target, true)
	if err != nil {
		return nothing{}, err
	}
	field := editorOf(spot.Found)
	switch node := field.Node(); {
	case node == nil:
		// Without a control there is nothing to read back.
		return nothing{}, inTurn(func() error { return clickAt(c, spot.Point) }, func() error { return retype(c, args.With) })
	case node.Role == desktop.RoleComboBox && !node.States.Has(desktop.Editable):
		return nothing{}, choose(c, spot, args)
	case node.Role == desktop.RoleSlider:
		return setValue(c, args)
	case node.Role == desktop.RoleCell:
		return nothing{}, fillCell(c, spot, args)
	}
	return nothing{}, fillText(c, spot, field, args)
}

// editorOf returns the text field inside a combo box that has one, or else found.
func editorOf(found *runtime.Found) *runtime.Found {
	if node := found.Node(); node != nil && (node.Role == desktop.RoleComboBox || node.Role == desktop.RoleSpinButton) {
		for inner := range desktop.Walk(node.Children...) {
			if inner.Role == desktop.RoleText && inner.States.Has(desktop.Editable) {
				return found.Inner(inner)
			}
		}
	}
	return found
}

func writable(found *runtime.Found) error {
	node := found.Node()
	switch node.Role {
	case desktop.RoleSlider, desktop.RoleComboBox, desktop.RoleSpinButton, desktop.RoleScrollBar, desktop.RoleCell:
		return nil
	}
	if !node.States.Has(desktop.Editable) {
		return runtime.Errorf(runtime.Failed, "%s is read-only", found).WithHint("choose a field that takes text")
	}
	return nil
}

func clickAt(c *runtime.Call, point image.Point) error {
	if err := c.AmountsTo("click"); err != nil {
		return err
	}
	return c.Click(point, "", 1)
}

// retype replaces all the text of the control that has the focus.
func retype(c *runtime.Call, text runtime.Text) error {
	if err := press(c, "mod+a"); err != nil {
		return err
	}
	if text == "" {
		return press(c, "backspace")
	}
	return c.Type(text, 0)
}

func fillText(c *runtime.Call, spot runtime.Spot, field *runtime.Found, args fillArgs) error {
	if err := writable(field); err != nil {
		return err
	}
	if c.Spans(args.With, "\n\t") {
		// Typed, these keys would submit a form, leave the field, or be indented.
		if !field.Node().States.Has(desktop.Multiline) {
			return runtime.Errorf(runtime.BadInput, "%s holds one line, but the text has a newline or tab", field).
				WithHint(`fill it, then press("enter") or press("tab")`)
		}
		if err := c.SetValue(field, args.With); !errors.Is(err, desktop.ErrUnsupported) {
			return inTurn(func() error { return err }, func() error { return focus(c, spot, field, args) }, func() error { return readBack(c, field, args, nil) })
		} else if c.Spans(args.With, "\t") {
			return runtime.Errorf(runtime.Failed, "%s would lose the focus at the text's tab", field).WithHint(`use clipboard.set and press("mod+v")`)
		}
	}
	trimmed := false
	return inTurn(
		func() error { return focus(c, spot, field, args) },
		func() error { return retype(c, args.With) },
		func() error {
			return readBack(c, field, args, func(have, want string) error {
				// A field that completes what is typed leaves its guess selected.
				if trimmed || want == "" || len(have) <= len(want) || !strings.EqualFold(have[:len(want)], want) {
					return nil
				}
				trimmed = true
				return press(c, "delete")
			})
		},
	)
}

// focus gives a field the keyboard, and makes sure of it before anything is typed.
func focus(c *runtime.Call, spot runtime.Spot, field *runtime.Found, args fillArgs) error {
	hasFocus := func() error {
		if err := c.Refresh(field); err != nil {
			return err
		}
		if inWindow, err := c.HasFocus(field); err != nil || inWindow && field.Node().States.Has(desktop.Focused) {
			return err
		}
		return runtime.Unmetf("it does not take the focus")
	}
	if hasFocus() == nil {
		return nil
	}
	// The middle of a narrow spin button is one of its arrows.
	point := spot.Point
	if role := spot.Node().Role; args.Offset == nil && (role == desktop.RoleSpinButton || role == desktop.RoleComboBox) {
		point.X = spot.Visible.Min.X + min(spot.Visible.Dy(), spot.Visible.Dx())/3
	}
	if err := clickAt(c, point); err != nil {
		return err
	}
	return c.Until(args.Timeout, args.Target, hasFocus)
}

// readBack waits until a field holds what was entered. onMismatch may mend it.
func readBack(c *runtime.Call, field *runtime.Found, args fillArgs, onMismatch func(have, want string) error) error {
	want, err := c.Expected(args.With)
	role := field.Node().Role
	if err != nil || role == desktop.RolePassword {
		return err
	}
	return c.Until(args.Timeout, runtime.Label("reading "+args.String()+" back"), func() error {
		if err := c.Refresh(field); err != nil {
			return err
		}
		have := field.Value
		switch {
		case have == want,
			role == desktop.RoleComboBox && strings.EqualFold(strings.TrimSpace(have), strings.TrimSpace(want)),
			(role == desktop.RoleSlider || role == desktop.RoleSpinButton) && sameNumber(have, want):
			return nil
		case onMismatch != nil:
			if err := onMismatch(have, want); err != nil {
				return err
			}
		}
		if args.With.IsSecret() {
			return runtime.Unmetf("it holds something else")
		}
		return runtime.Unmetf("it holds %.200q", have).WithHint("if the field reformats or limits its text, use click and type_text")
	})
}

func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(strings.TrimSpace(a), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(b), 64)
	return errX == nil && errY == nil && x == y
}

// choose picks a combo box's item: through accessibility, or else from its list.
func choose(c *runtime.Call, spot runtime.Spot, args fillArgs) error {
	item, err := args.With.Plain()
	if err != nil {
		return err
	}
	if err = c.SetValue(spot.Found, args.With); errors.Is(err, desktop.ErrUnsupported) {
		if err = clickAt(c, spot.Point); err == nil {
			err = clickEntry(c, runtime.Target{Name: item, Wanted: runtime.MenuEntry, Scope: args.Scope, Timeout: args.Timeout}, 1)
		}
	}
	if err != nil {
		return err
	}
	return readBack(c, spot.Found, args, nil)
}

// fillCell types over a spreadsheet's cell. The cell then shows a formatted
// value or a formula's result, so there is nothing to compare.
func fillCell(c *runtime.Call, spot runtime.Spot, args fillArgs) error {
	if !spot.Node().States.Has(desktop.Editable) {
		return runtime.Errorf(runtime.Failed, "%s is read-only", spot.Found).WithHint("if it opens an editor, use double_click and type_text")
	} else if c.Spans(args.With, "\n\t") {
		return runtime.Errorf(runtime.BadInput, "a cell holds one line, but the text has a newline or tab").WithHint("use type_text to fill several cells")
	}
	return inTurn(
		func() error { return clickAt(c, spot.Point) },
		func() error { return c.Type(args.With, 0) },
		// This drops the spreadsheet's own completion, or clears the cell for "".
		func() error { return press(c, "delete") },
		func() error { return press(c, "enter") },
	)
}
