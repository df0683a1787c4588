// Package shape describes Go argument and result types, so that decoding, flags,
// schemas and docs all come from one struct.
//
// A field's json tag names it, and the field is required unless that tag says
// omitempty or omitzero. The doc tag describes it, and min bounds a number.
package shape

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Kind is a type as scripts see it.
type Kind string

// The kinds, named as in LuaLS.
const (
	String  Kind = "string"
	Number  Kind = "number"
	Integer Kind = "integer"
	Boolean Kind = "boolean"
	List    Kind = "list"
	Table   Kind = "table"
	Any     Kind = "any"
)

// Shape describes one Go type.
type Shape struct {
	Kind Kind
	Type reflect.Type
	// Fields belong to a Table, with those of embedded structs among them. A
	// Table without any is a map.
	Fields []Field
	// Elem is the item of a List or map.
	Elem    *Shape
	Choices []string
	// Also describes another form that the type accepts, as a LuaLS type.
	Also string
}

// Field is one key of a table.
type Field struct {
	Name, Doc string
	Required  bool
	Min       *float64
	Shape     *Shape
	// From is the struct that declares the field.
	From  reflect.Type
	index []int
}

// Enum is a string type with fixed values.
type Enum interface{ Choices() []string }

// Flexible is a type that accepts a second form, such as a list for a box.
type Flexible interface {
	// Also names that form, as a LuaLS type.
	Also() string
	// Rewrite turns that form into the usual one, and leaves other values alone.
	Rewrite(value any) any
}

// Checked is a type with rules of its own, applied once it is decoded.
type Checked interface{ Check() error }

var (
	mutex  sync.Mutex
	shapes = map[reflect.Type]*Shape{}
)

// Of describes t.
func Of(t reflect.Type) *Shape {
	mutex.Lock()
	defer mutex.Unlock()
	return describe(t)
}

func describe(t reflect.Type) *Shape {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s, ok := shapes[t]; ok {
		return s
	}
	s := &Shape{Type: t}
	shapes[t] = s
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		s.Kind = String
	case t.Kind() == reflect.Bool:
		s.Kind = Boolean
	case zero.CanInt() || zero.CanUint():
		s.Kind = Integer
	case zero.CanFloat():
		s.Kind = Number
	case t.Kind() == reflect.Slice:
		s.Kind, s.Elem = List, describe(t.Elem())
	case t.Kind() == reflect.Map:
		s.Kind, s.Elem = Table, describe(t.Elem())
	case t.Kind() == reflect.Struct:
		s.Kind, s.Fields = Table, fields(t)
	default:
		s.Kind = Any
	}
	sample := reflect.New(t).Interface()
	if enum, ok := sample.(Enum); ok {
		s.Choices = enum.Choices()
	}
	if flexible, ok := sample.(Flexible); ok {
		s.Also = flexible.Also()
	}
	return s
}

func fields(t reflect.Type) (all []Field) {
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		field := Field{Name: name, Doc: f.Tag.Get("doc"), Required: options == "", Shape: describe(f.Type), From: t, index: f.Index}
		if len(f.Index) > 1 {
			field.From = t.Field(f.Index[0]).Type
		}
		if least, err := strconv.ParseFloat(f.Tag.Get("min"), 64); err == nil {
			field.Min = &least
		}
		all = append(all, field)
	}
	return all
}

// Field returns the field of that name, or nil.
func (s *Shape) Field(name string) *Field {
	for i := range s.Fields {
		if s.Fields[i].Name == name {
			return &s.Fields[i]
		}
	}
	return nil
}
