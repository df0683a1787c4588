package policies

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

func namedJSON(source string) bool { return strings.EqualFold(filepath.Ext(source), ".json") }

// document parses a file's one document. JSON does not go through the YAML
// parser, which refuses some of it, such as escaped emoji.
func document(source, text string) (root *yaml.Node, isJSON bool, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, false, emptyError(source)
	}
	syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	switch {
	case !broken:
		tokens := jsonTokens{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
		tokens.UseNumber()
		return tokens.node(), true, nil
	case namedJSON(source):
		line := lineAt(text, int(syntax.Offset)-1)
		return nil, false, fmt.Errorf("%s:%d: %w; JSON has double quotes, no comments and no comma after the last item", source, line, syntax)
	}
	root, err = yamlDocument(source, text)
	return root, false, err
}

func emptyError(source string) error {
	least := "base: " + Default
	if namedJSON(source) {
		least = `{"base": "` + Default + `"}`
	}
	return fmt.Errorf("%s:1: the file is empty; the least that a policy says is `%s`", source, least)
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:max(0, offset)], "\n") }

func yamlDocument(source, text string) (root *yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, emptyError(source)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, yamlError(source, text, err)
		case isNull(next.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("%s:%d: a second document starts here; remove the ---", source, next.Line)
		default:
			root = next.Content[0]
		}
	}
}

var (
	linePrefix    = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// yamlError also finds the lines that the library leaves out.
func yamlError(source, text string, err error) error {
	prefix := linePrefix.FindStringSubmatch(err.Error())
	cause := err.Error()[len(prefix[0]):]
	offset, fix := 0, `check the brackets and the indentation, and put quotes around "*"`
	if anchor := unknownAnchor.FindStringSubmatch(cause); anchor != nil {
		offset, fix = strings.Index(text, "*"+anchor[1]), "put quotes around a pattern that starts with *"
	} else if strings.HasPrefix(cause, "control characters") {
		offset, fix = strings.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }), "remove it"
	}
	line, err := strconv.Atoi(prefix[1])
	if err != nil {
		line = lineAt(text, offset)
	}
	// These cannot be seen, and the library notices them up to a line late.
	lines := strings.Split(text, "\n")
	for i := max(0, line-2); i < min(line+1, len(lines)); i++ {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " "), "\t") {
			return fmt.Errorf("%s:%d: the line is indented with a tab; use spaces", source, i+1)
		} else if strings.Contains(lines[i], ":\u00a0") {
			return fmt.Errorf("%s:%d: a no-break space follows the colon; use an ordinary one", source, i+1)
		}
	}
	return fmt.Errorf("%s:%d: %.200s; %s", source, line, cause, fix)
}

// jsonTokens turns valid JSON into the nodes that the same YAML would give.
type jsonTokens struct {
	*json.Decoder
	text string
	// line is the line at the offset counted.
	line, counted int
}

func (j *jsonTokens) node() *yaml.Node {
	token, _ := j.Token() // the text is known to be valid
	end := int(j.InputOffset())
	j.line, j.counted = j.line+strings.Count(j.text[j.counted:end], "\n"), end
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: j.line, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case nil:
		n.Tag, n.Value = "!!null", "null"
	case string:
		n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
	case json.Delim:
		if n.Kind, n.Value = yaml.SequenceNode, ""; token == '{' {
			n.Kind = yaml.MappingNode
		}
		for j.More() {
			n.Content = append(n.Content, j.node())
		}
		_, _ = j.Token()
	}
	return n
}
