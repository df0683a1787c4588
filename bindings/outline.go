package bindings

import (
	"fmt"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/luatext"
	"github.com/cuscript/cuscript/runtime"
)

// outline writes one line for each control worth telling of, indented by
// nesting. live adds refs and the focus, which differ from run to run.
func outline(roots []*desktop.Node, live bool) (lines []string) {
	var visit func(nodes []*desktop.Node, indent, outerName string)
	visit = func(nodes []*desktop.Node, indent, outerName string) {
		for _, node := range nodes {
			name := runtime.NameOf(node)
			isRoot := indent == ""
			if !isRoot && runtime.IsPassive(node.Role) && (name == "" || name == outerName) || isFiller(node) {
				visit(node.Children, indent, outerName)
				continue
			}
			lines = append(lines, indent+outlineLine(node, live))
			visit(node.Children, indent+" ", name)
		}
	}
	visit(roots, "", "")
	return lines
}

// isFiller is true of scroll bars and empty cells, which would crowd out the rest.
func isFiller(node *desktop.Node) bool {
	isEmpty := node.Value == "" && (node.Name == "" || node.States.Has(desktop.Editable)) && node.States&(desktop.Focused|desktop.Checked) == 0
	return node.Role == desktop.RoleScrollBar || node.Role == desktop.RoleCell && isEmpty
}

func outlineLine(node *desktop.Node, live bool) string {
	words := []string{string(node.Role)}
	name := runtime.NameOf(node)
	if name != "" {
		words = append(words, excerpt(name, live))
	}
	if node.Value != "" && node.Value != name {
		words = append(words, "= "+excerpt(node.Value, live))
	}
	shown := desktop.Checked | desktop.Selected | desktop.Expanded | desktop.Modal
	if live {
		shown |= desktop.Focused
	}
	words = append(words, (node.States & shown).Names()...)
	if !node.States.Has(desktop.Enabled) && !runtime.IsPassive(node.Role) {
		words = append(words, "disabled")
	}
	if live {
		words = append(words, "["+runtime.RefOf(node)+"]")
	}
	return strings.Join(words, " ")
}

// excerpt quotes an application's text, so that it cannot pass for another line.
func excerpt(text string, shorten bool) string {
	if short := fmt.Sprintf("%.200s", text); shorten && short != text {
		return luatext.Quote(short) + "…"
	}
	return luatext.Quote(text)
}
