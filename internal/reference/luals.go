package reference

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/shape"
	"github.com/cuscript/cuscript/runtime"
)

// helpers annotates the functions that live in the Lua worker itself.
//
//go:embed helpers.d.lua
var helpers string

// LuaLS returns the definitions for the Lua language server.
func LuaLS(ops []*runtime.Op) string {
	var file strings.Builder
	file.WriteString(helpers)
	for _, table := range tables(ops) {
		fmt.Fprintf(&file, "\n---@class %s\n", table.Type.Name())
		writeFields(&file, table.Fields, slices.Contains(shared, table.Type), nil)
	}
	declared := map[string]bool{"expect": true}
	for _, op := range ops {
		if space, _, ok := strings.Cut(op.Name, "."); ok && !declared[space] {
			declared[space] = true
			fmt.Fprintf(&file, "\n%s = {}\n", space)
		}
		writeFunction(&file, op)
	}
	return file.String()
}

// writeFields marks as optional the keys that may be given without a name.
func writeFields(file *strings.Builder, fields []shape.Field, input bool, main []string) {
	for _, field := range fields {
		if !field.Required || slices.Contains(main, field.Name) {
			field.Name += "?"
		}
		fmt.Fprintf(file, "---@field %s %s %s\n", field.Name, TypeName(field.Shape, input), field.Doc)
	}
}

func writeFunction(file *strings.Builder, op *runtime.Op) {
	args, class := op.Args(), op.Name+".Args"
	own, group := ownFields(args)
	if fmt.Fprintf(file, "\n---@class %s", class); group != nil {
		fmt.Fprintf(file, ": %s", group.Name())
	}
	file.WriteString("\n")
	writeFields(file, own, true, op.Main)

	name, main := op.Name, op.Main
	if op.Kind == runtime.Check {
		name, main = "Expectation:"+strings.TrimPrefix(name, "expect."), main[1:]
	}
	fmt.Fprintf(file, "\n---%s\n---```lua\n---%s\n---```\n", op.Doc, op.Example)
	var parameters []string
	for i, slot := range main {
		accepted := TypeName(args.Field(slot).Shape, true)
		if accepted == "string" {
			accepted += "|number"
		}
		if i == 0 {
			accepted += "|" + class
		}
		if i == 0 && args.Also != "" && op.Kind != runtime.Check {
			accepted += "|" + strings.TrimSuffix(args.Also, "|string")
		}
		fmt.Fprintf(file, "---@param %s? %s\n", slot, accepted)
		parameters = append(parameters, slot)
	}
	if len(args.Fields) > 0 {
		fmt.Fprintf(file, "---@param options? %s\n", class)
		parameters = append(parameters, "options")
	}
	if result := op.Result(); result != nil && op.MayMiss {
		fmt.Fprintf(file, "---@return %s? result\n---@return string? why\n", TypeName(result, false))
	} else if result != nil {
		fmt.Fprintf(file, "---@return %s\n", TypeName(result, false))
	}
	fmt.Fprintf(file, "function %s(%s) end\n", name, strings.Join(parameters, ", "))
}
