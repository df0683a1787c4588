package runtime

import (
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
)

func (s selector) fitsName(name string) bool {
	return name != "" && (s.name == "" || foldName(name) == s.name) &&
		strings.Contains(fold(name), s.part) && (s.pattern == nil || s.pattern.MatchString(name))
}

// named keeps the candidates that answer to the target's name.
func (s selector) named(candidates, all []*desktop.Node) ([]*desktop.Node, error) {
	// Labels cost calls, so they are read only where they can matter.
	byName := keep(candidates, func(n *desktop.Node) bool { return s.fitsName(n.Name) })
	labels := keep(all, func(n *desktop.Node) bool { return n.Role == desktop.RoleLabel && s.fitsName(n.Name) })
	hasControl := slices.ContainsFunc(byName, func(n *desktop.Node) bool { return !IsPassive(n.Role) })
	captions := keep(labels, func(label *desktop.Node) bool { return !slices.ContainsFunc(byName, isAround(label)) })
	if hasControl && len(captions) == 0 {
		return withoutEchoes(byName), nil
	}
	labelled := keep(candidates, func(n *desktop.Node) bool {
		return n.Role.IsField() || n.Name == "" && !IsPassive(n.Role) && n.Role != desktop.RoleCell
	})
	if err := s.describe(s.tree, labelled, desktop.Label); err != nil {
		return nil, err
	}
	nodes := keep(candidates, func(n *desktop.Node) bool { return s.fitsName(n.Name) || s.fitsName(n.Label) })
	switch {
	case len(nodes) > 0:
		return withoutEchoes(nodes), nil
	case len(captions) > 0 && (s.target.Wanted == Field || s.role != ""):
		if nodes, err := s.beside(captions, keep(labelled, func(n *desktop.Node) bool { return n.Role != desktop.RoleScrollBar }), all); err != nil || len(nodes) > 0 {
			return nodes, err
		}
	}
	// A row of settings names the one control in it.
	if inRows := keep(labelled, s.isInNamedRow); len(inRows) > 0 {
		return outermost(inRows), nil
	}
	if row, column, ok := parseAddress(s.target.Name); ok && (s.role == "" || s.role == desktop.RoleCell) {
		cells, err := s.cells(all, row, column)
		return keep(cells, func(n *desktop.Node) bool { return s.fitsName(n.Name) }), err
	}
	return nil, nil
}

func (s selector) isInNamedRow(n *desktop.Node) bool {
	around := ancestors(n)
	i := slices.IndexFunc(around, func(outer *desktop.Node) bool { return outer.Role == desktop.RoleListItem })
	return i >= 0 && s.fitsName(around[i].Name)
}

// outermost drops the nodes that lie inside others of nodes.
func outermost(nodes []*desktop.Node) []*desktop.Node {
	return keep(nodes, func(n *desktop.Node) bool { return !slices.ContainsFunc(nodes, isAround(n)) })
}

// isAround returns a test for the strict ancestors of node.
func isAround(node *desktop.Node) func(*desktop.Node) bool {
	around := ancestors(node)
	return func(other *desktop.Node) bool { return slices.Contains(around, other) }
}

// withoutEchoes leaves one node for each thing that a person sees: a button
// rather than the label inside it, a field rather than its caption.
func withoutEchoes(nodes []*desktop.Node) []*desktop.Node {
	matched, holdsControl, captioned := map[*desktop.Node]bool{}, map[*desktop.Node]bool{}, map[string]bool{}
	for _, n := range nodes {
		matched[n] = true
		if IsPassive(n.Role) {
			continue
		}
		for outer := n.Parent; outer != nil && !holdsControl[outer]; outer = outer.Parent {
			holdsControl[outer] = true
		}
		if n.Role.IsField() || n.Name == "" || n.Role == desktop.RoleSwitch || n.Role == desktop.RoleCheckBox || n.Role == desktop.RoleRadioButton {
			captioned[foldName(n.Name)], captioned[foldName(n.Label)] = true, true
		}
	}
	isEcho := func(n *desktop.Node) bool {
		return IsPassive(n.Role) && (holdsControl[n] || n.Role == desktop.RoleLabel && captioned[foldName(n.Name)])
	}
	return keep(nodes, func(n *desktop.Node) bool {
		for outer := n.Parent; outer != nil; outer = outer.Parent {
			// A page or window may well share its title with a control in it.
			if matched[outer] && !isEcho(outer) && foldName(NameOf(outer)) == foldName(NameOf(n)) &&
				(IsPassive(n.Role) || outer == n.Parent && outer.Role != desktop.RoleTab && n.Role != desktop.RoleMenuItem) {
				return false
			}
		}
		return !isEcho(n)
	})
}

// beside finds the fields that captions name only by standing next to them:
// the nearest control to the right, or else just below.
func (s selector) beside(captions, fields, all []*desktop.Node) (nodes []*desktop.Node, err error) {
	neighbours := keep(all, func(n *desktop.Node) bool {
		return !IsPassive(n.Role) && n.Role != desktop.RoleTab || n.Role == desktop.RoleLabel
	})
	if err := s.describe(s.tree, neighbours, desktop.Geometry); err != nil {
		return nil, err
	}
	for _, caption := range captions {
		for _, way := range []relation{{direction: right}, {direction: down}} {
			var nearest *desktop.Node
			least := 1 << 30
			if way.direction == down {
				least = 2 * caption.Box.Dy()
			}
			for _, n := range neighbours {
				if d, ok := gap(caption.Box, n.Box, way.direction); ok && d < least && n.Window == caption.Window {
					nearest, least = n, d
				}
			}
			if slices.Contains(fields, nearest) {
				nodes = append(nodes, nearest)
				break
			}
		}
	}
	return slices.Compact(nodes), nil
}
