package luaworker

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

const maxDepth = 200

// fromLua turns a Lua value into what encoding/json writes. A table whose keys
// are 1 to n is a list; any other is a map with its keys as text.
func fromLua(value lua.LValue, depth int) (any, error) {
	switch value := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(value), nil
	case lua.LNumber:
		if number := float64(value); !math.IsNaN(number) && !math.IsInf(number, 0) {
			return number, nil
		}
		return nil, fmt.Errorf("%v is not a usable number", float64(value))
	case lua.LString:
		if !utf8.ValidString(string(value)) {
			return nil, errors.New("a string is not valid UTF-8; string.sub counts bytes, and may have cut a character")
		}
		return string(value), nil
	case *lua.LTable:
		if depth > maxDepth {
			return nil, fmt.Errorf("a table holds itself, or nests more than %d deep", maxDepth)
		}
		return fromTable(value, depth)
	}
	return nil, fmt.Errorf("a %s cannot be passed here", value.Type())
}

func fromTable(table *lua.LTable, depth int) (any, error) {
	count := 0
	table.ForEach(func(_, _ lua.LValue) { count++ })
	list := make([]any, 0, count)
	for i := 1; i <= count && table.RawGetInt(i) != lua.LNil; i++ {
		item, err := fromLua(table.RawGetInt(i), depth+1)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	if len(list) == count {
		return list, nil
	}
	object := make(map[string]any, count)
	var err error
	table.ForEach(func(key, value lua.LValue) {
		if index, ok := key.(lua.LNumber); ok && index >= 1 && int(index) <= len(list) && index == lua.LNumber(int(index)) {
			object[key.String()] = list[int(index)-1]
		} else if err == nil {
			object[key.String()], err = fromLua(value, depth+1)
		}
	})
	return object, err
}

// toLua turns decoded JSON into a Lua value.
func toLua(state *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		table := state.CreateTable(len(value), 0)
		for i, item := range value {
			table.RawSetInt(i+1, toLua(state, item))
		}
		return table
	case map[string]any:
		// Sorted, so that pairs gives the same order in every run.
		table := state.CreateTable(0, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table.RawSetString(key, toLua(state, value[key]))
		}
		return table
	}
	return lua.LNil
}
