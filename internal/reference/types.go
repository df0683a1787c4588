// Package reference describes the primitives to people, editors and models,
// all from their declarations.
package reference

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cuscript/cuscript/internal/shape"
	"github.com/cuscript/cuscript/runtime"
)

// kinds is the order of the reference.
var kinds = []runtime.Kind{runtime.Look, runtime.Wait, runtime.Act, runtime.Check, runtime.Script}

// shared are the groups of keys that many primitives take, and that are
// described once.
var shared = []reflect.Type{reflect.TypeFor[runtime.Target](), reflect.TypeFor[runtime.WindowTarget]()}

// ownFields splits a primitive's keys into its own and the shared group, if any.
func ownFields(args *shape.Shape) (own []shape.Field, group reflect.Type) {
	for _, field := range args.Fields {
		if slices.Contains(shared, field.From) {
			group = field.From
		} else {
			own = append(own, field)
		}
	}
	return own, group
}

// TypeName writes a shape as LuaLS does. input adds the other forms that it accepts.
func TypeName(s *shape.Shape, input bool) string {
	var name string
	switch {
	case s.Choices != nil:
		quoted := make([]string, len(s.Choices))
		for i, choice := range s.Choices {
			quoted[i] = strconv.Quote(choice)
		}
		name = strings.Join(quoted, "|")
	case s.Kind == shape.List && strings.Contains(TypeName(s.Elem, input), "|"):
		name = "(" + TypeName(s.Elem, input) + ")[]"
	case s.Kind == shape.List:
		name = TypeName(s.Elem, input) + "[]"
	case s.Kind == shape.Table && s.Elem != nil:
		name = "table<string, " + TypeName(s.Elem, input) + ">"
	case s.Kind == shape.Table:
		name = s.Type.Name()
	case input && s.Type == reflect.TypeFor[runtime.Pixels]():
		name = string(shape.Number)
	default:
		name = string(s.Kind)
	}
	if input && s.Also != "" {
		name += "|" + s.Also
	}
	return name
}

// tables returns the named table types that the primitives take or return.
func tables(ops []*runtime.Op) (found []*shape.Shape) {
	var visit func(s *shape.Shape)
	visit = func(s *shape.Shape) {
		if s == nil || slices.Contains(found, s) {
			return
		}
		if s.Kind == shape.Table && s.Elem == nil {
			found = append(found, s)
		}
		visit(s.Elem)
		for _, field := range s.Fields {
			visit(field.Shape)
		}
	}
	for _, group := range shared {
		visit(shape.Of(group))
	}
	for _, op := range ops {
		for _, field := range op.Args().Fields {
			visit(field.Shape)
		}
		visit(op.Result())
	}
	slices.SortFunc(found, func(a, b *shape.Shape) int { return strings.Compare(a.Type.Name(), b.Type.Name()) })
	return found
}

// Schema describes a shape to an MCP client. Targets inside targets are left open.
func Schema(s *shape.Shape) *jsonschema.Schema { return schema(s, nil) }

func schema(s *shape.Shape, outer []*shape.Shape) *jsonschema.Schema {
	switch {
	case s.Kind == shape.List:
		return &jsonschema.Schema{Type: "array", Items: schema(s.Elem, outer)}
	case s.Kind != shape.Table:
		scalar := &jsonschema.Schema{Type: string(s.Kind)}
		for _, choice := range s.Choices {
			scalar.Enum = append(scalar.Enum, choice)
		}
		return scalar
	}
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	if slices.Contains(outer, s) {
		return object
	}
	for _, field := range s.Fields {
		property := schema(field.Shape, append(outer, s))
		property.Description, property.Minimum = field.Doc, field.Min
		object.Properties[field.Name] = property
		if field.Required {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}

// Brief lists the primitives and target keys in as few words as a model needs.
func Brief(ops []*runtime.Op) string {
	names := func(fields []shape.Field) (list []string) {
		for _, field := range fields {
			if field.Required {
				field.Name += "*"
			}
			list = append(list, field.Name)
		}
		return list
	}
	var lines []string
	for _, group := range shared {
		lines = append(lines, group.Name()+" keys: "+strings.Join(names(shape.Of(group).Fields), " "))
	}
	lines = append(lines, "Primitives (* is required):")
	for _, kind := range kinds {
		for _, op := range ofKind(ops, kind) {
			own, group := ownFields(op.Args())
			keys := names(own)
			if group != nil {
				keys = slices.Insert(keys, 0, group.Name())
			}
			lines = append(lines, op.Name+"{"+strings.Join(keys, " ")+"}")
		}
	}
	return strings.Join(lines, "\n")
}

func ofKind(ops []*runtime.Op, kind runtime.Kind) []*runtime.Op {
	return slices.DeleteFunc(slices.Clone(ops), func(op *runtime.Op) bool { return op.Kind != kind })
}
