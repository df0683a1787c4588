//go:build linux

package atspi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
)

// clickActions are the toolkits' spellings of what a click does, best first.
var clickActions = []string{"click", "press", "toggle", "check", "uncheck", "jump", "open", "showmenu", "select", "activate", "dodefault"}

// Invoke implements desktop.Accessibility.
func (d *Driver) Invoke(ctx context.Context, node *desktop.Node, name string) error {
	if err := checkUsable(ctx, node); err != nil {
		return err
	}
	e := elementOf(node)
	var offered []string
	b := e.app.batch()
	e.readActions(b, &offered)
	if err := b.run(ctx); err != nil {
		return err
	}
	wanted := []string{name}
	if name == "" {
		wanted = clickActions
		if e.app.toolkit == atk && node.Role == desktop.RoleCell {
			wanted = []string{"toggle"} // To activate a row is a double click.
		}
	}
	for _, want := range wanted {
		if i := slices.IndexFunc(offered, func(s string) bool { return strings.EqualFold(s, want) }); i >= 0 {
			if err := e.perform(ctx, e.call(action, "DoAction", int32(i))); err != nil {
				return err
			}
			return awaitActivation(ctx, node)
		}
	}
	switch {
	case name != "":
		return fmt.Errorf("%w: it has no action %q, only %q", desktop.ErrUnsupported, name, offered)
	case node.Role == desktop.RoleComboBox && len(node.Children) > 0 && node.Children[0].Role == desktop.RoleButton:
		return d.Invoke(ctx, node.Children[0], "") // GTK 4 leaves the action to a button inside.
	case node.Parent == nil:
		return fmt.Errorf("%w: it has no default action", desktop.ErrUnsupported)
	}
	return e.selectIn(ctx, elementOf(node.Parent))
}

// pressShownFor is how long a toolkit shows a button as pressed before it clicks
// it. It tells nobody when, and drops a second action meanwhile.
var pressShownFor = map[toolkit]time.Duration{gtk4: 260 * time.Millisecond, qt: 110 * time.Millisecond}

func awaitActivation(ctx context.Context, node *desktop.Node) error {
	if node.Role != desktop.RoleButton {
		return nil
	}
	select {
	case <-time.After(pressShownFor[elementOf(node).app.toolkit]):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// selectIn makes the element the only selected one, as a click would.
func (e *element) selectIn(ctx context.Context, container *element) error {
	if err := container.require(ctx, selection, "it has no default action; click it instead"); err != nil {
		return err
	}
	index, err := ask[int32](ctx, e.app.link(), e.call(accessible, "GetIndexInParent"))
	if err != nil {
		return err
	}
	if container.role != nativeComboBox && container.role != nativeTabList {
		// A list that must have a selection refuses, and takes only one anyway.
		if err := container.perform(ctx, container.call(selection, "ClearSelection")); err != nil && !errors.Is(err, desktop.ErrUnsupported) {
			return err
		}
	}
	if e.app.toolkit == atk && container.states.has(stateManagesDescendants) && !container.states.has(stateEditable) {
		// GTK 3 lists select rows, not cells.
		row, err := ask[int32](ctx, e.app.link(), container.call(table, "GetRowAtIndex", index))
		if err != nil {
			return err
		}
		return e.perform(ctx, container.call(table, "AddRowSelection", row))
	}
	return e.perform(ctx, container.call(selection, "SelectChild", index))
}

// checkUsable is needed because toolkits accept calls on disabled controls.
func checkUsable(ctx context.Context, node *desktop.Node) error {
	switch err := refresh(ctx, []*desktop.Node{node}); {
	case err != nil:
		return err
	case node.States.Has(desktop.Defunct):
		return desktop.ErrGone
	case !node.States.Has(desktop.Enabled):
		return fmt.Errorf("%w: it is disabled", desktop.ErrUnsupported)
	}
	return nil
}

// require fails with reason unless the element has an interface.
func (e *element) require(ctx context.Context, iface, reason string) error {
	offered, err := ask[[]string](ctx, e.app.link(), e.call(accessible, "GetInterfaces"))
	if err == nil && !slices.Contains(offered, iface) {
		return fmt.Errorf("%w: %s", desktop.ErrUnsupported, reason)
	}
	return err
}

// perform makes a call that runs the application's own code, which may open a
// modal dialog and stay there.
func (e *element) perform(ctx context.Context, r request) (refusal error) {
	b := &batch{link: e.app.bus}
	// The ATK bridge serves nothing more on a connection until the call returns,
	// so the call gets a connection of its own.
	if e.app.socket != "" {
		spare, err := dial(ctx, e.app.socket)
		if err != nil {
			return failure(err, false)
		}
		defer spare.close()
		b.link = spare
	}
	try(b, r, func(answer any, err error) {
		if refusal, b.stopped = err, true; answer == false {
			refusal = fmt.Errorf("%w: the application declined", desktop.ErrUnsupported)
		}
	})
	// Qt and GTK 4 answer only after the dialog, but serve later calls meanwhile.
	get(b, e.app.root.call(accessible, "GetRole"), func(uint32) { b.stopped = true })
	// An action such as Quit ends the application before it can answer.
	if err := b.run(ctx); err != nil && !errors.Is(err, desktop.ErrGone) {
		return err
	}
	return refusal
}
