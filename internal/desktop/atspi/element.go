//go:build linux

package atspi

import (
	"image"

	"github.com/cuscript/cuscript/internal/desktop"
)

// element is a Node's Handle: the control as its toolkit reports it.
type element struct {
	object
	app    *app
	role   nativeRole
	name   string
	states stateSet
	// cached is its entry in the snapshot that its tree was read from, if any.
	cached *item
	// collapsed is set when a control that claims to be visible is not.
	collapsed bool
	// isPopover marks a GTK 4 widget that has a window of its own.
	isPopover bool
	// isSheetCell spares asking each of a thousand cells for its role.
	isSheetCell bool
	// lastWay is how far the wheel was last asked to bring a Qt item.
	lastWay image.Point
}

func (a *app) newNode(o object, parent *desktop.Node) *desktop.Node {
	node := &desktop.Node{Key: o.bus + string(o.path), Handle: &element{object: o, app: a, isSheetCell: isSheet(parent)}, Parent: parent}
	if parent != nil {
		node.Window = parent.Window
	}
	return node
}

func elementOf(node *desktop.Node) *element { return node.Handle.(*element) }

func (e *element) extents() request {
	if e.app.toolkit == gtk4 {
		return e.call(component, "GetExtents", windowCoordinates)
	}
	return e.call(component, "GetExtents", screenCoordinates)
}

// readFacts reads the role, name and states, then calls done.
func (e *element) readFacts(b *batch, done func()) {
	answered := countdown(3, done)
	if e.isSheetCell {
		e.role = nativeCell
		answered()
	} else {
		get(b, e.call(accessible, "GetRole"), func(role uint32) { e.role = nativeRole(role); answered() })
	}
	get(b, e.property(accessible, "Name"), func(name string) { e.name = name; answered() })
	try(b, e.call(accessible, "GetState"), func(states stateSet, err error) {
		if e.states = states; err != nil {
			e.states = stateDefunct
		}
		answered()
	})
}

// checkSize finds out whether a doubtful control takes up room, then calls done.
func checkSize(b *batch, node *desktop.Node, done func()) {
	e := elementOf(node)
	if !claimsToShowWhenHidden(node) {
		done()
		return
	}
	try(b, e.extents(), func(box image.Rectangle, err error) {
		if e.collapsed = err == nil && box.Empty(); box.Empty() || e.app.toolkit != gtk4 || node.Parent == nil {
			done()
			return
		}
		// A GTK 4 page that was once in front keeps its size, but contains no point.
		at := centre(box)
		try(b, e.call(component, "Contains", int32(at.X), int32(at.Y), windowCoordinates), func(inside bool, err error) {
			e.collapsed = err == nil && !inside
			done()
		})
	})
}

// translate fills in a node's basics from its element. Its parent comes first.
func translate(node *desktop.Node) {
	node.Role, node.NativeRole = roleOf(node)
	node.Name = nameOf(node)
	node.States = statesOf(node)
	keyByAddress(node)
}

// countdown returns a function that calls done on its nth call.
func countdown(n int, done func()) func() {
	return func() {
		if n--; n == 0 {
			done()
		}
	}
}

// nearest returns node or its closest ancestor that passes test, or nil.
func nearest(node *desktop.Node, test func(*desktop.Node) bool) *desktop.Node {
	for node != nil && !test(node) {
		node = node.Parent
	}
	return node
}

func parentRole(node *desktop.Node) nativeRole {
	if node.Parent == nil {
		return 0
	}
	return elementOf(node.Parent).role
}
