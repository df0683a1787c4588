package repl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/runtime"
)

var (
	lastWord = regexp.MustCompile(`[\w.]*$`)
	// atKey finds the call whose table is open, where a key may start.
	atKey  = regexp.MustCompile(`([\w.]+)\s*\(?\s*\{(?:[^{}]*[,;])?\s*$`)
	closed = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	table  = regexp.MustCompile(`\{[^{}]*\}`)
)

// skeleton drops the strings and tables of text that are complete.
func skeleton(text string) string {
	for text = closed.ReplaceAllString(text, ""); table.MatchString(text); {
		text = table.ReplaceAllString(text, "")
	}
	return text
}

// complete extends the word at the end of text as far as its choices agree:
// a primitive, a check after a colon, or a key inside a call's braces.
func complete(ops []*runtime.Op, text string) (extended string, choices []string) {
	word := lastWord.FindString(text)
	head := strings.TrimSuffix(text, word)
	open := skeleton(head)
	if strings.ContainsAny(open, `"'`) {
		return text, nil
	}
	call := atKey.FindStringSubmatch(open)
	for _, op := range ops {
		switch check, isCheck := strings.CutPrefix(op.Name, "expect."); {
		case call != nil && (op.Name == call[1] || call[1] == "expect" && check == "to_be_visible"):
			for _, field := range op.Args().Fields {
				choices = append(choices, field.Name)
			}
		case call == nil && isCheck == strings.HasSuffix(head, ":"):
			choices = append(choices, check)
		}
	}
	if call == nil && !strings.HasSuffix(head, ":") {
		choices = append(choices, "expect", "print", "step", "now", "require", "json.encode", "json.decode")
	}
	choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, word) })
	if slices.Sort(choices); len(choices) == 0 {
		return text, nil
	}
	common := choices[0]
	for !strings.HasPrefix(choices[len(choices)-1], common) {
		common = common[:len(common)-1]
	}
	return head + common, choices
}
