//go:build linux

package atspi

import (
	"image"

	"github.com/godbus/dbus/v5"
)

// The interfaces of AT-SPI.
const (
	accessible   = "org.a11y.atspi.Accessible"
	action       = "org.a11y.atspi.Action"
	application  = "org.a11y.atspi.Application"
	component    = "org.a11y.atspi.Component"
	editableText = "org.a11y.atspi.EditableText"
	selection    = "org.a11y.atspi.Selection"
	table        = "org.a11y.atspi.Table"
	text         = "org.a11y.atspi.Text"
	numeric      = "org.a11y.atspi.Value"
	properties   = "org.freedesktop.DBus.Properties"
)

const (
	screenCoordinates uint32 = 0
	windowCoordinates uint32 = 1

	labelledBy uint32 = 2
	popupFor   uint32 = 15
)

var (
	daemon   = object{"org.freedesktop.DBus", "/org/freedesktop/DBus"}
	registry = object{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}
)

// object is the address of something on a bus.
type object struct {
	bus  string
	path dbus.ObjectPath
}

func (o object) exists() bool { return o.path != "" && o.path != "/org/a11y/atspi/null" }

// request is a method call that has not been sent yet.
type request struct {
	to            object
	iface, method string
	args          []any
}

func (o object) call(iface, method string, args ...any) request {
	return request{o, iface, method, args}
}

func (o object) property(iface, name string) request { return o.call(properties, "Get", iface, name) }

func (o object) setNumber(number float64) request {
	return o.call(properties, "Set", numeric, "CurrentValue", dbus.MakeVariant(number))
}

func (r request) message() *dbus.Message {
	message := &dbus.Message{Type: dbus.TypeMethodCall, Body: r.args, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldDestination: dbus.MakeVariant(r.to.bus),
		dbus.FieldPath:        dbus.MakeVariant(r.to.path),
		dbus.FieldInterface:   dbus.MakeVariant(r.iface),
		dbus.FieldMember:      dbus.MakeVariant(r.method),
	}}
	if len(r.args) > 0 {
		message.Headers[dbus.FieldSignature] = dbus.MakeVariant(dbus.SignatureOf(r.args...))
	}
	if r.to != registry {
		message.Flags = dbus.FlagNoAutoStart
	}
	return message
}

// relations holds the targets of each kind of relation.
type relations map[uint32][]object

// decode converts a value from godbus. One of the wrong shape gives T's zero.
func decode[T any](value any) (result T) {
	if variant, ok := value.(dbus.Variant); ok {
		value = variant.Value()
	}
	switch out := any(&result).(type) {
	case *object:
		*out = object{field[string](value, 0), field[dbus.ObjectPath](value, 1)}
	case *[]object:
		for _, item := range decode[[][]any](value) {
			*out = append(*out, decode[object](item))
		}
	case *stateSet:
		if words := decode[[]uint32](value); len(words) == 2 {
			*out = stateSet(words[0]) | stateSet(words[1])<<32
		}
	case *image.Rectangle:
		// GTK 3 puts what is out of sight at the lowest integer.
		const nowhere = -1 << 30
		x, y, w, h := field[int](value, 0), field[int](value, 1), field[int](value, 2), field[int](value, 3)
		if x > nowhere && y > nowhere && w > 0 && h > 0 {
			*out = image.Rect(x, y, x+w, y+h)
		}
	case *relations:
		*out = relations{}
		for _, item := range decode[[][]any](value) {
			kind := field[uint32](item, 0)
			(*out)[kind] = append((*out)[kind], field[[]object](item, 1)...)
		}
	case *int:
		*out = int(decode[int32](value))
	default:
		result, _ = value.(T)
	}
	return result
}

// field decodes one member of a D-Bus struct.
func field[T any](value any, index int) (result T) {
	if members, _ := value.([]any); index < len(members) {
		return decode[T](members[index])
	}
	return result
}
