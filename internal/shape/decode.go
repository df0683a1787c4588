package shape

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cuscript/cuscript/internal/suggest"
)

const maxDepth = 32

// Decode fills the struct that into points at from decoded JSON. Text and
// numbers convert to each other, since flags and script arguments are text.
func Decode(value, into any) error {
	destination := reflect.ValueOf(into).Elem()
	return Of(destination.Type()).decode(value, destination, "", 0)
}

func (s *Shape) decode(value any, into reflect.Value, path string, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("the arguments nest more than %d deep", maxDepth)
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(s.Type))
		into = into.Elem()
	}
	self := into.Addr().Interface()
	if flexible, ok := self.(Flexible); ok {
		value = flexible.Rewrite(value)
	}
	var err error
	switch s.Kind {
	case List:
		err = s.decodeList(value, into, path, depth)
	case Table:
		err = s.decodeTable(value, into, path, depth)
	default:
		err = s.decodeScalar(value, into, path)
	}
	if checked, ok := self.(Checked); ok && err == nil {
		return at(path, checked.Check())
	}
	return err
}

func at(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (s *Shape) decodeScalar(value any, into reflect.Value, path string) error {
	text, ok := scalarText(value)
	switch number, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64); {
	case s.Kind == Any && value != nil:
		into.Set(reflect.ValueOf(value))
	case !ok:
		return s.mismatch(value, path)
	case s.Choices != nil:
		if !slices.Contains(s.Choices, strings.ToLower(text)) {
			return fmt.Errorf("%s must be one of %s, not %.40q", path, strings.Join(s.Choices, ", "), text)
		}
		into.SetString(strings.ToLower(text))
	case s.Kind == String:
		into.SetString(text)
	case s.Kind == Boolean && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
		into.SetBool(strings.EqualFold(text, "true"))
	case s.Kind == Boolean || notNumber != nil || math.IsNaN(number):
		return s.mismatch(value, path)
	case math.Abs(number) > math.MaxUint32:
		return fmt.Errorf("%s is too large: %v", path, number)
	case s.Kind == Number:
		into.SetFloat(number)
	case number != math.Trunc(number):
		return s.mismatch(value, path)
	case into.CanUint() && (number < 0 || into.OverflowUint(uint64(number))), into.CanInt() && into.OverflowInt(int64(number)):
		return fmt.Errorf("%s is out of range: %s", path, text)
	default:
		into.Set(reflect.ValueOf(int64(number)).Convert(s.Type))
	}
	return nil
}

func scalarText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case int, bool:
		return fmt.Sprint(value), true
	}
	return "", false
}

func (s *Shape) decodeList(value any, into reflect.Value, path string, depth int) error {
	items, ok := value.([]any)
	if _, single := scalarText(value); single {
		items, ok = []any{value}, true
	}
	if !ok {
		return s.mismatch(value, path)
	}
	into.Set(reflect.MakeSlice(s.Type, len(items), len(items)))
	for i, item := range items {
		if err := s.Elem.decode(item, into.Index(i), fmt.Sprintf("%s[%d]", path, i+1), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shape) decodeTable(value any, into reflect.Value, path string, depth int) error {
	table, ok := value.(map[string]any)
	// Lua cannot tell an empty table from an empty list.
	if list, isList := value.([]any); !ok && (!isList || len(list) > 0) {
		return s.mismatch(value, path)
	}
	if s.Elem != nil {
		into.Set(reflect.MakeMap(s.Type))
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if table[name] == nil {
			continue
		}
		if err := s.decodeKey(name, table[name], into, path, depth); err != nil {
			return err
		}
	}
	for _, field := range s.Fields {
		if field.Required && table[field.Name] == nil {
			return at(path, fmt.Errorf("%q is missing: %s", field.Name, field.Doc))
		}
	}
	return nil
}

func (s *Shape) decodeKey(name string, value any, table reflect.Value, path string, depth int) error {
	inner := strings.TrimPrefix(path+"."+name, ".")
	if s.Elem != nil {
		item := reflect.New(s.Type.Elem()).Elem()
		err := s.Elem.decode(value, item, inner, depth+1)
		table.SetMapIndex(reflect.ValueOf(name).Convert(s.Type.Key()), item)
		return err
	}
	field := s.Field(name)
	if field == nil {
		names := make([]string, len(s.Fields))
		for i, field := range s.Fields {
			names[i] = field.Name
		}
		return at(path, errors.New(suggest.Unknown("option", name, names)))
	}
	into := table.FieldByIndex(field.index)
	if err := field.Shape.decode(value, into, inner, depth+1); err != nil {
		return err
	}
	if field.Min != nil && reflect.Indirect(into).Convert(reflect.TypeFor[float64]()).Float() < *field.Min {
		return fmt.Errorf("%s must be at least %v, not %v", inner, *field.Min, value)
	}
	return nil
}

var wanted = map[Kind]string{
	String: "text", Number: "a number", Integer: "a whole number", Boolean: "true or false", List: "a list", Table: "a table", Any: "a value",
}

func (s *Shape) mismatch(value any, path string) error {
	var got string
	switch value.(type) {
	case nil:
		got = "nil"
	case []any:
		got = "a list"
	case map[string]any:
		got = "a table"
	case string:
		got = fmt.Sprintf("%.40q", value)
	default:
		got = fmt.Sprint(value)
	}
	want := wanted[s.Kind]
	if described, ok := reflect.New(s.Type).Interface().(interface{ Wanted() string }); ok {
		want = described.Wanted()
	}
	if path == "" {
		path = "the argument"
	}
	return fmt.Errorf("%s must be %s, not %s", path, want, got)
}
