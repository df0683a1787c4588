package policies

import (
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/cuscript/cuscript/internal/keys"
	"github.com/cuscript/cuscript/internal/suggest"
)

// parser walks YAML nodes itself, so that every complaint has a line.
type parser struct {
	*layer
	known []string // the names of the primitives
}

type (
	reader  func(*yaml.Node) error
	readers map[string]reader
	// cleaner checks a list's item and returns the form that decisions compare.
	cleaner func(string) (string, error)
)

func parse(l *layer, text string, actions []string) (*layer, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, extra yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty; the least that a policy says is `base: %s`", l.source, Default)
	} else if err != nil {
		return nil, syntaxError(l.source, err)
	}
	p := parser{l, actions}
	for {
		switch err := decoder.Decode(&extra); {
		case errors.Is(err, io.EOF):
			return l, p.file()(document.Content[0])
		case err != nil:
			return nil, syntaxError(l.source, err)
		case extra.Content[0].Tag != "!!null":
			return nil, p.errorAt(&extra, "a second document starts here; remove the ---")
		}
	}
}

func syntaxError(source string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		return fmt.Errorf("%s:%s; check the brackets, and indent with spaces", source, rest)
	}
	return fmt.Errorf("%s: %s", source, message)
}

func (p parser) file() reader {
	p.limits = map[Limit]float64{}
	limits := readers{}
	for _, limit := range Limits {
		limits[string(limit)] = p.limit(limit)
	}
	return p.mapping(readers{
		"name": func(n *yaml.Node) error { return p.text(n, &p.name) },
		"base": func(n *yaml.Node) error { p.base.line = n.Line; return p.text(n, &p.base.text) },
		"actions": p.mapping(readers{
			"allow": p.list(&p.actions.allow, p.action), "deny": p.list(&p.actions.deny, p.action),
			"confirm": p.list(&p.confirm, p.action), "dry_run": p.list(&p.dryRun, p.action),
		}),
		"apps":    p.rules(&p.apps, appPattern),
		"windows": p.rules(&p.windows, func(part string) (string, error) { return foldTitle(part), nil }),
		"keys":    p.rules(&p.keys, chord),
		"regions": p.regionList,
		"launch":  p.mapping(readers{"allow": p.list(&p.launch, p.program)}),
		"files":   p.mapping(readers{"read": p.list(&p.read, p.folder), "write": p.list(&p.write, p.folder)}),
		"secrets": p.list(&p.secrets, func(name string) (string, error) { return name, nil }),
		"limits":  p.mapping(limits),
	})
}

func (p parser) errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.source, n.Line, fmt.Sprintf(format, args...))
}

func target(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func (p parser) mapping(fields readers) reader {
	return func(n *yaml.Node) error {
		names := func() []string { return slices.Sorted(maps.Keys(fields)) }
		if n.Kind != yaml.MappingNode {
			return p.errorAt(n, "expected keys with values here; the keys are %s", strings.Join(names(), ", "))
		}
		seen := map[string]bool{}
		for pair := range slices.Chunk(n.Content, 2) {
			key := strings.ToLower(pair[0].Value)
			read, ok := fields[key]
			switch {
			case !ok:
				return p.errorAt(pair[0], "%s", suggest.Unknown("key", pair[0].Value, names()))
			case seen[key]:
				return p.errorAt(pair[0], "%q is given twice; merge the two", key)
			case target(pair[1]).Tag == "!!null":
				return p.errorAt(pair[0], "%q has no value; give one, or remove the key", key)
			}
			seen[key] = true
			if err := read(target(pair[1])); err != nil {
				return err
			}
		}
		return nil
	}
}

func (p parser) rules(into *rules, clean cleaner) reader {
	return p.mapping(readers{"allow": p.list(&into.allow, clean), "deny": p.list(&into.deny, clean)})
}

func (p parser) list(into *[]entry, clean cleaner) reader {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.SequenceNode {
			return p.errorAt(n, "expected a list here, such as [%.40s]", n.Value)
		}
		*into = append([]entry{}, *into...)
		for _, item := range n.Content {
			var text string
			if err := p.text(target(item), &text); err != nil {
				return err
			}
			text, err := clean(text)
			if err != nil {
				return p.errorAt(item, "%v", err)
			}
			*into = append(*into, entry{text, item.Line})
		}
		return nil
	}
}

func (p parser) text(n *yaml.Node, into *string) error {
	if *into = strings.TrimSpace(n.Value); n.Kind != yaml.ScalarNode || n.Tag == "!!null" || *into == "" {
		return p.errorAt(n, "expected text here; put it in quotes if it has a colon or bracket")
	}
	return nil
}

func (p parser) limit(limit Limit) reader {
	return func(n *yaml.Node) error {
		var value float64
		if err := n.Decode(&value); err != nil || value < 0 || value > 1e9 || math.IsNaN(value) {
			return p.errorAt(n, "%s must be a number from 0 to 1000000000, without a unit", limit)
		}
		p.limits[limit] = value
		return nil
	}
}

func (p parser) regionList(n *yaml.Node) error {
	const want = "regions is a list of [x, y, w, h] with w and h above 0, such as [[0, 0, 800, 600]]"
	if n.Kind != yaml.SequenceNode {
		return p.errorAt(n, want)
	}
	p.regions = []image.Rectangle{}
	for _, item := range n.Content {
		var box []int32
		if err := item.Decode(&box); err != nil || len(box) != 4 || box[2] <= 0 || box[3] <= 0 {
			return p.errorAt(item, want)
		}
		p.regions = append(p.regions, image.Rect(0, 0, int(box[2]), int(box[3])).Add(image.Pt(int(box[0]), int(box[1]))))
	}
	return nil
}

var actionSpelling = strings.NewReplacer("-", "_", " ", ".")

// action accepts a primitive, a pattern that fits one, or Acting.
func (p parser) action(name string) (string, error) {
	name = actionSpelling.Replace(strings.ToLower(name))
	if p.isPreset || name == Acting || slices.ContainsFunc(p.known, func(action string) bool { return fitsAction(name, action) }) {
		return name, nil
	}
	return "", errors.New(suggest.Unknown("primitive", name, p.known))
}

func appPattern(name string) (string, error) {
	if _, err := path.Match(name, ""); err != nil {
		return "", fmt.Errorf("%q is not a valid pattern; only * and ? are needed", name)
	}
	return strings.ToLower(name), nil
}

func chord(text string) (string, error) {
	parsed, err := keys.Parse(text)
	return parsed.String(), err
}

func (p parser) program(name string) (string, error) {
	if filepath.Base(name) == name {
		return name, nil
	}
	return p.absolute(name)
}

func (p parser) folder(name string) (string, error) {
	if p.isPreset {
		return filepath.Clean(name), nil
	}
	name, err := p.absolute(name)
	if err != nil {
		return "", err
	}
	return RealPath(name)
}

// absolute starts a path at the policy file's folder, or at home for "~".
func (p parser) absolute(name string) (string, error) {
	if name == "~" || strings.HasPrefix(name, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, name[1:]), err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(p.source), name)
	}
	return filepath.Abs(name)
}
