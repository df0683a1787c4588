package reference

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/keys"
	"github.com/cuscript/cuscript/internal/shape"
	"github.com/cuscript/cuscript/runtime"
)

//go:embed preface.md
var preface string

var headings = map[runtime.Kind]string{
	runtime.Look:   "## Looks\n\nA look answers at once. A miss is `nil` and the reason in Lua, and exit code 1 on the command line.",
	runtime.Wait:   "## Waits\n\nA wait raises an error when its time is up.",
	runtime.Act:    "## Actions\n\nAn action waits for its target, and returns once the application has read the input.",
	runtime.Check:  "## Checks\n\nA check retries until it holds, and raises an error when its time is up.",
	runtime.Script: "## Files and secrets\n\nThese need no desktop.",
}

// Markdown returns the reference page.
func Markdown(ops []*runtime.Op) string {
	var page strings.Builder
	page.WriteString(preface)
	for _, kind := range kinds {
		fmt.Fprintf(&page, "\n%s\n", headings[kind])
		for _, op := range ofKind(ops, kind) {
			fmt.Fprintf(&page, "\n### %s\n\n%s\n\n```lua\n%s\n```\n", op.Name, op.Doc, op.Example)
			own, group := ownFields(op.Args())
			writeTable(&page, own, true)
			var notes []string
			if group != nil {
				notes = append(notes, fmt.Sprintf("Takes the keys of a [%s](#%s).", group.Name(), strings.ToLower(group.Name())))
			}
			if len(op.Main) > 0 {
				notes = append(notes, "Without a name: `"+strings.Join(op.Main, "`, then `")+"`.")
			}
			if result := op.Result(); result != nil {
				notes = append(notes, "Returns `"+TypeName(result, false)+"`.")
			}
			if len(op.Amounts) > 0 {
				notes = append(notes, "Policy rules against `"+strings.Join(op.Amounts, "`, `")+"` cover it.")
			}
			if len(notes) > 0 {
				fmt.Fprintf(&page, "\n%s\n", strings.Join(notes, " "))
			}
		}
	}
	page.WriteString("\n## Tables\n")
	for _, table := range tables(ops) {
		fmt.Fprintf(&page, "\n### %s\n", table.Type.Name())
		writeTable(&page, table.Fields, false)
	}
	fmt.Fprintf(&page, "\n## Roles\n\n%s. Each system's own spellings, such as `push button`, work too.\n", codeList(desktop.Roles))
	fmt.Fprintf(&page, "\n## Keys\n\nAny single character, `mod` (the system's main modifier), and %s. "+
		"Case is ignored, and the names that X11, browsers and PyAutoGUI use work too.\n", codeList(keys.Named()))
	return page.String()
}

func codeList[T ~string](items []T) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = "`" + string(item) + "`"
	}
	return strings.Join(quoted, ", ")
}

func writeTable(page *strings.Builder, fields []shape.Field, markRequired bool) {
	if len(fields) > 0 {
		page.WriteString("\n| Key | Type | Meaning |\n|---|---|---|\n")
	}
	for _, field := range fields {
		if field.Required && markRequired {
			field.Doc = "Required. " + field.Doc
		}
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", field.Name, strings.ReplaceAll(TypeName(field.Shape, markRequired), "|", " or "), field.Doc)
	}
}
