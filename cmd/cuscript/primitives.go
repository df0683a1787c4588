package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cuscript/cuscript/internal/shape"
	"github.com/cuscript/cuscript/runtime"
)

// opAnnotation marks a primitive's command with its name.
const opAnnotation = "op"

func kebab(name string) string { return strings.ReplaceAll(name, "_", "-") }

// addPrimitives gives each primitive a command. Only those named in args get
// their flags, since making them all would be most of a call's start-up.
func addPrimitives(root *cobra.Command, flags *commonFlags, args []string) {
	groups := map[string]*cobra.Command{}
	for _, op := range flags.ops {
		if op.Kind == runtime.Script {
			continue
		}
		parent, name := root, op.Name
		if space, member, ok := strings.Cut(name, "."); ok {
			if groups[space] == nil {
				groups[space] = group(space, "")
				groups[space].GroupID = "primitives"
				root.AddCommand(groups[space])
			}
			parent, name = groups[space], member
			parent.Short = strings.TrimPrefix(parent.Short+", "+kebab(name), ", ")
		}
		command := &cobra.Command{
			Use: kebab(name), Short: op.Doc, Example: "  In Lua: " + op.Example, Annotations: map[string]string{opAnnotation: op.Name},
			RunE: func(command *cobra.Command, values []string) error {
				return callOnce(command, flags, op, values, func(reply runtime.Reply) error { return printEnvelope(runtime.Wrap(op.Name, reply, nil)) })
			},
		}
		if name != kebab(name) {
			command.Aliases = []string{name}
		}
		if parent == root {
			command.GroupID = "primitives"
		}
		if slices.Contains(args, name) || slices.Contains(args, kebab(name)) {
			addFlags(command, op)
		}
		parent.AddCommand(command)
	}
}

// positional lists the arguments that the command line may give without a flag.
// A target's name is one only when there is no other.
func positional(op *runtime.Op) []string {
	if len(op.Main) > 1 && op.Main[0] == "name" {
		return op.Main[1:]
	}
	return op.Main
}

func addFlags(command *cobra.Command, op *runtime.Op) {
	for _, slot := range positional(op) {
		command.Use += " [" + strings.ToUpper(slot) + "]"
	}
	set := command.Flags()
	set.SortFlags = false
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(kebab(name)) })
	for _, field := range op.Args().Fields {
		switch s := field.Shape; {
		case s.Kind == shape.Boolean:
			set.Bool(field.Name, false, field.Doc)
		case s.Kind == shape.List || s.Elem != nil:
			set.StringArray(field.Name, nil, field.Doc+" Repeat the flag for each `item`.")
		case s.Kind == shape.Table && s.Field("x") != nil && s.Field("name") == nil:
			set.String(field.Name, "", field.Doc+" Give its `numbers` with commas.")
		case s.Kind == shape.Table:
			set.String(field.Name, "", field.Doc+" Give a name, or `JSON`.")
		case s.Choices != nil:
			set.String(field.Name, "", field.Doc+" One of "+strings.Join(s.Choices, ", ")+".")
		default:
			set.String(field.Name, "", field.Doc)
		}
		if field.Shape.Type == reflect.TypeFor[runtime.Text]() {
			set.String("secret", "", "Takes --"+field.Name+" from this environment `variable`, which the policy must list.")
		}
	}
}

// arguments collects a primitive's flags and positional values by name.
func arguments(command *cobra.Command, op *runtime.Op, values []string) (map[string]any, error) {
	set, given := command.Flags(), map[string][]string{}
	for _, field := range op.Args().Fields {
		if flag := set.Lookup(field.Name); flag.Changed {
			given[field.Name] = []string{flag.Value.String()}
			if list, ok := flag.Value.(pflag.SliceValue); ok {
				given[field.Name] = list.GetSlice()
			}
		}
	}
	for _, slot := range positional(op) {
		if len(values) > 0 && given[slot] == nil {
			count := 1
			if op.Args().Field(slot).Shape.Kind == shape.List {
				count = len(values)
			}
			given[slot], values = values[:count], values[count:]
		}
	}
	if len(values) > 0 {
		return nil, usage(command, "%d argument(s) too many; put text that has spaces in quotes", len(values))
	}
	args := map[string]any{}
	for _, field := range op.Args().Fields {
		if secret, _ := set.GetString("secret"); secret != "" && field.Shape.Type == reflect.TypeFor[runtime.Text]() {
			args[field.Name] = map[string]any{"secret": secret}
		} else if texts := given[field.Name]; texts != nil {
			value, err := flagValue(field.Shape, texts)
			if err != nil {
				return nil, usage(command, "--%s: %v", kebab(field.Name), err)
			}
			args[field.Name] = value
		}
	}
	return args, nil
}

// flagValue gives a flag's texts the structure of their shape. The decoder
// does the rest, as it does for Lua.
func flagValue(s *shape.Shape, texts []string) (any, error) {
	structured := s.Kind == shape.Table || s.Kind == shape.List && s.Elem.Kind != shape.String
	if text := strings.TrimSpace(texts[0]); structured && len(texts) == 1 && (strings.HasPrefix(text, "[") || s.Kind == shape.Table && strings.HasPrefix(text, "{")) {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return nil, fmt.Errorf(`this is not JSON such as {"role": "button"}: %w`, err)
		}
		return value, nil
	}
	switch {
	case s.Kind == shape.List:
		if s.Elem.Kind == shape.Number || s.Type == reflect.TypeFor[runtime.Modifiers]() {
			texts = strings.Split(strings.Join(texts, ","), ",")
		}
		items := make([]any, len(texts))
		for i, text := range texts {
			var err error
			if items[i], err = flagValue(s.Elem, []string{text}); err != nil {
				return nil, err
			}
		}
		return items, nil
	case s.Elem != nil:
		pairs := map[string]any{}
		for _, text := range texts {
			name, value, _ := strings.Cut(text, "=")
			pairs[name] = value
		}
		return pairs, nil
	}
	return texts[0], nil
}

// grantPaths lets a call use the files that the user typed.
func grantPaths(options *runtime.Options, s *shape.Shape, value any) {
	switch value := value.(type) {
	case string:
		if s.Type == reflect.TypeFor[runtime.InputPath]() {
			options.AllowRead = append(options.AllowRead, value)
		} else if s.Type == reflect.TypeFor[runtime.OutputPath]() {
			options.AllowWrite = append(options.AllowWrite, value)
		}
	case []any:
		for _, item := range value {
			if s.Elem != nil {
				grantPaths(options, s.Elem, item)
			}
		}
	case map[string]any:
		for name, item := range value {
			if field := s.Field(name); field != nil {
				grantPaths(options, field.Shape, item)
			}
		}
	}
}

func callOnce(command *cobra.Command, flags *commonFlags, op *runtime.Op, values []string, show func(runtime.Reply) error) error {
	args, err := arguments(command, op, values)
	if err != nil {
		return err
	}
	return flags.withSession(op.Name, func(options *runtime.Options) {
		options.KeepButtons = true
		grantPaths(options, op.Args(), args)
		// These are the files that apps.launch hands to an application.
		files, _ := command.Flags().GetStringArray("args")
		options.AllowRead = append(options.AllowRead, pathsAmong(files)...)
	}, func(session *runtime.Session) error {
		reply, err := session.Call(command.Context(), op.Name, args)
		if err != nil {
			return err
		}
		return show(reply)
	})
}

func printEnvelope(envelope runtime.Envelope) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(envelope)
}
