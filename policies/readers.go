package policies

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/cuscript/cuscript/internal/suggest"
)

const (
	maxItems   = 10000
	maxRegions = 100
	maxLimit   = 1e9
	maxPixels  = 1e6
)

// parser walks YAML nodes itself, so that every complaint has a line.
type parser struct {
	*layer
	known []string // the names of the primitives
	// path is the key being read, such as "apps.allow".
	path string
	// size counts the text read, which aliases can multiply.
	size int
}

type (
	reader  func(*yaml.Node) error
	readers map[string]reader
	// cleaner checks a list's item and gives it the form that decisions compare.
	cleaner func(*entry) error
)

func (r readers) names() []string { return slices.Sorted(maps.Keys(r)) }

// find returns the spelling that names has for word, or "".
func find(names []string, word string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(word)) }); i >= 0 {
		return names[i]
	}
	return ""
}

func (p *parser) errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.source, n.Line, fmt.Sprintf(format, args...))
}

func target(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return target(n).Tag == "!!null" }

func (p *parser) mapping(fields readers) reader {
	return func(n *yaml.Node) error {
		outer, names := p.path, fields.names()
		if n.Kind != yaml.MappingNode {
			return p.errorAt(n, "expected keys with values here; the keys are %s", strings.Join(names, ", "))
		}
		seen := map[string]bool{}
		for pair := range slices.Chunk(n.Content, 2) {
			key := find(names, target(pair[0]).Value)
			switch {
			case key == "":
				return p.errorAt(pair[0], "%s", suggest.Unknown("key", target(pair[0]).Value, names))
			case seen[key]:
				return p.errorAt(pair[0], "%q is given twice; merge the two", key)
			}
			if seen[key] = true; isNull(pair[1]) && p.foreign != nil {
				continue // there, null inherits
			} else if isNull(pair[1]) {
				return p.errorAt(pair[0], "%q has no value; give one, or remove the key", key)
			}
			p.path = strings.TrimPrefix(outer+"."+key, ".")
			p.lines[p.path] = pair[0].Line
			if err := fields[key](target(pair[1])); err != nil {
				return err
			}
		}
		return nil
	}
}

func (p *parser) list(into *[]entry, clean cleaner) reader {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.SequenceNode {
			return p.errorAt(n, "%s must be a list, such as [%.40q]", p.path, n.Value)
		} else if len(n.Content) > maxItems {
			return p.errorAt(n, "%s has more than %d items; use patterns or shorter parts", p.path, maxItems)
		}
		*into = []entry{}
		for _, item := range n.Content {
			e := entry{line: item.Line}
			if err := p.text(&e.text)(target(item)); err != nil {
				return err
			}
			if err := clean(&e); err != nil {
				return p.errorAt(item, "%v", err)
			}
			*into = append(*into, e)
		}
		return nil
	}
}

func (p *parser) text(into *string) reader {
	return func(n *yaml.Node) error {
		if p.size += len(n.Value); p.size > maxFileMB<<20 {
			return p.errorAt(n, "with its aliases written out, the file is larger than the limit of %d MB", maxFileMB)
		}
		if *into = strings.TrimSpace(n.Value); n.Kind != yaml.ScalarNode || isNull(n) || *into == "" {
			return p.errorAt(n, "%s needs text here; put it in quotes if it has a colon, # or bracket", p.path)
		}
		// Taken as part of the text, they would keep a deny from ever matching.
		if n.Style == 0 && strings.IndexAny(*into, "“”„‘’") == 0 {
			return p.errorAt(n, `%.80s has curly quotes; use straight ones (")`, *into)
		}
		return nil
	}
}

// numberIn reads a number, and never text that looks like one.
func numberIn(n *yaml.Node, least, most float64) (value float64, ok bool) {
	n = target(n)
	ok = n.Kind == yaml.ScalarNode && !isNull(n) && n.Decode(&value) == nil
	return value, ok && least <= value && value <= most
}

func (p *parser) limit(limit Limit) reader {
	return func(n *yaml.Node) error {
		value, ok := numberIn(n, 0, maxLimit)
		if !ok {
			return p.errorAt(n, "%s must be a number from 0 to %s, without a unit or quotes", p.path, number(maxLimit))
		}
		p.limits[limit] = value
		return nil
	}
}

func (p *parser) regionList(n *yaml.Node) error {
	const want = "%s is a list of up to %d [x, y, w, h] in whole pixels, with w and h above 0, such as [[0, 0, 800, 600]]"
	if n.Kind != yaml.SequenceNode || len(n.Content) > maxRegions {
		return p.errorAt(n, want, p.path, maxRegions)
	}
	p.regions = []image.Rectangle{}
	for _, item := range n.Content {
		box, ok := boxOf(target(item))
		if !ok {
			return p.errorAt(item, want, p.path, maxRegions)
		}
		p.regions = append(p.regions, box)
	}
	return nil
}

func boxOf(n *yaml.Node) (image.Rectangle, bool) {
	var box [4]int
	if n.Kind != yaml.SequenceNode || len(n.Content) != len(box) {
		return image.Rectangle{}, false
	}
	for i, item := range n.Content {
		value, ok := numberIn(item, -maxPixels, maxPixels)
		if !ok || value != math.Trunc(value) {
			return image.Rectangle{}, false
		}
		box[i] = int(value)
	}
	return image.Rect(0, 0, box[2], box[3]).Add(image.Pt(box[0], box[1])), box[2] > 0 && box[3] > 0
}
