package bindings

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime"
)

// holds waits until the target's one match passes check.
func holds(c *runtime.Call, target runtime.Target, check func(*runtime.Found) error) (nothing, error) {
	_, err := c.WaitFor(target, check)
	return nothing{}, err
}

var errNoControl = runtime.Errorf(runtime.BadInput, "this check needs a control").WithHint("give role, name, id or ref")

var _ = declare(runtime.Op{
	Name: "expect.to_be_visible", Kind: runtime.Check, Main: []string{"name"},
	Doc: "Checks that the target is showing.", Example: `expect{text = "Saved"}:to_be_visible()`,
}, func(c *runtime.Call, target runtime.Target) (nothing, error) { return holds(c, target, nil) })

var _ = declare(runtime.Op{
	Name: "expect.to_be_hidden", Kind: runtime.Check, Main: []string{"name"},
	Doc: "Checks that the target has no match.", Example: `expect{role = "dialog"}:to_be_hidden()`,
}, gone)

type stateArgs struct {
	runtime.Target
	Expected *bool `json:"expected,omitempty" doc:"False checks the opposite."`
}

func declareStateCheck(state desktop.State, example string) *runtime.Op {
	name := state.Names()[0]
	return declare(runtime.Op{
		Name: "expect.to_be_" + name, Kind: runtime.Check, Main: []string{"name", "expected"},
		Doc: "Checks that the control is " + name + ".", Example: example,
	}, func(c *runtime.Call, args stateArgs) (nothing, error) {
		return holds(c, args.Target, func(found *runtime.Found) error {
			switch node := found.Node(); {
			case node == nil:
				return errNoControl
			case node.States.Has(state) == orElse(args.Expected, true):
				return nil
			case node.States.Has(state):
				return runtime.Unmetf("it is %s", name)
			}
			return runtime.Unmetf("it is not %s", name)
		})
	})
}

var (
	_ = declareStateCheck(desktop.Enabled, `expect{name = "Send"}:to_be_enabled()`)
	_ = declareStateCheck(desktop.Checked, `expect{name = "Remember me"}:to_be_checked(false)`)
	_ = declareStateCheck(desktop.Focused, `expect{name = "Search"}:to_be_focused()`)
)

type textArgs struct {
	runtime.Target
	Expected *string `json:"expected,omitempty" doc:"The whole text."`
	Contains *string `json:"contains,omitempty" doc:"Part of the text, instead."`
	Matches  *string `json:"matches,omitempty" doc:"A regular expression (RE2), instead."`
}

func (a *textArgs) Check() error {
	if a.Expected == nil && a.Contains == nil && a.Matches == nil {
		return errors.New("give the expected text, or contains, or matches")
	}
	if _, err := regexp.Compile(orElse(a.Matches, "")); err != nil {
		return fmt.Errorf("matches is a regular expression, not a Lua pattern: %w", err)
	}
	return a.Target.Check()
}

// compare checks have, with both sides passed through tidy.
func (a textArgs) compare(have string, tidy func(string) string) error {
	switch have = tidy(have); {
	case a.Expected != nil && have != tidy(*a.Expected):
		return runtime.Unmetf("it has %.300q, not %.300q", have, *a.Expected)
	case a.Contains != nil && !strings.Contains(have, tidy(*a.Contains)):
		return runtime.Unmetf("it has %.300q, which lacks %.300q", have, *a.Contains)
	case a.Matches != nil && !regexp.MustCompile(*a.Matches).MatchString(have):
		return runtime.Unmetf("it has %.300q, which does not match %.300q", have, *a.Matches)
	}
	return nil
}

var errPassword = runtime.Errorf(runtime.BadInput, "a password field's text cannot be read")

var _ = declare(runtime.Op{
	Name: "expect.to_have_text", Kind: runtime.Check, Main: []string{"name", "expected"},
	Doc:     "Checks the text that the target shows, ignoring runs of space. A target that is no control is read by OCR.",
	Example: `expect{role = "text", id = "result"}:to_have_text("42")`,
}, func(c *runtime.Call, args textArgs) (nothing, error) {
	return holds(c, args.Target, func(found *runtime.Found) error {
		have, err := shownText(c, found, args.Language)
		if err != nil {
			return err
		}
		return args.compare(have, func(text string) string { return strings.Join(strings.Fields(text), " ") })
	})
})

func shownText(c *runtime.Call, found *runtime.Found, language string) (string, error) {
	node := found.Node()
	switch {
	case node == nil && found.Text != "":
		return found.Text, nil
	case node == nil:
		page, err := c.ReadScreen(runtime.Scope{Region: &found.Box}, language)
		return page.Text(), err
	case node.Role == desktop.RolePassword:
		return "", errPassword
	case node.Value != "" || node.Role.IsField() || node.Role == desktop.RoleCell && node.States.Has(desktop.Editable):
		return node.Value, nil
	case node.Name != "":
		return node.Name, nil
	}
	var parts []string
	for inner := range desktop.Walk(node.Children...) {
		if inner.Role == desktop.RoleLabel && len(inner.Children) == 0 {
			parts = append(parts, inner.Name)
		}
	}
	return strings.Join(parts, " "), nil
}

var _ = declare(runtime.Op{
	Name: "expect.to_have_value", Kind: runtime.Check, Main: []string{"name", "expected"},
	Doc: "Checks a control's exact value.", Example: `expect{name = "Volume"}:to_have_value(80)`,
}, func(c *runtime.Call, args textArgs) (nothing, error) {
	return holds(c, args.Target, func(found *runtime.Found) error {
		switch node := found.Node(); {
		case node == nil:
			return errNoControl
		case node.Role == desktop.RolePassword:
			return errPassword
		case node.Role != desktop.RoleText && node.Role != desktop.RoleCell && sameNumber(node.Value, orElse(args.Expected, "")):
			return nil
		}
		return args.compare(found.Value, func(text string) string { return text })
	})
})

type countArgs struct {
	runtime.Target
	Expected int `json:"expected" doc:"How many matches." min:"0"`
}

var _ = declare(runtime.Op{
	Name: "expect.to_have_count", Kind: runtime.Check, Main: []string{"name", "expected"},
	Doc: "Checks how many matches the target has.", Example: `expect{role = "tab"}:to_have_count(3)`,
}, func(c *runtime.Call, args countArgs) (nothing, error) {
	return nothing{}, c.Until(args.Timeout, args.Target, func() error {
		found, err := c.FindAll(args.Target)
		if err = unlessAbsent(err); err != nil || len(found) == args.Expected {
			return err
		}
		return runtime.Unmetf("it has %d matches, not %d", len(found), args.Expected)
	})
})
