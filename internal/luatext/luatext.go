// Package luatext writes values as Lua source.
package luatext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns a Lua string literal that holds exactly text, on one line.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case unicode.IsGraphic(r) && r != utf8.RuneError:
			out.WriteRune(r)
		default:
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\%03d`, b)
			}
		}
		text = text[size:]
	}
	return out.String() + `"`
}

// Value writes whatever encoding/json can, keeping the order of struct fields.
func Value(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		return Quote(err.Error())
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return next(decoder)
}

func next(decoder *json.Decoder) string {
	token, _ := decoder.Token() // the input is Marshal's own
	switch token := token.(type) {
	case nil:
		return "nil"
	case string:
		return Quote(token)
	case json.Delim:
		var items []string
		for decoder.More() {
			prefix := ""
			if token == '{' {
				name, _ := decoder.Token()
				prefix = key(fmt.Sprint(name)) + " = "
			}
			items = append(items, prefix+next(decoder))
		}
		_, _ = decoder.Token()
		return "{" + strings.Join(items, ", ") + "}"
	}
	return fmt.Sprint(token)
}

var reserved = []string{
	"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
	"in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
}

func key(name string) string {
	odd := func(r rune) bool {
		return r != '_' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, odd) || slices.Contains(reserved, name) {
		return "[" + Quote(name) + "]"
	}
	return name
}
