package policies

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/cuscript/cuscript/internal/keys"
	"github.com/cuscript/cuscript/internal/suggest"
)

// parse fills l from a file in either format.
func parse(l *layer, text string, actions []string) (*layer, error) {
	root, isJSON, err := document(l.source, text)
	if err != nil {
		return nil, err
	}
	l.lines, l.limits = map[string]int{}, map[Limit]float64{}
	p := &parser{layer: l, known: actions}
	isForeign, err := p.isForeign(root, isJSON)
	switch {
	case err != nil:
	case isForeign:
		err = p.readForeign(root)
	default:
		err = p.mapping(p.ownKeys())(root)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

func (p *parser) ownKeys() readers {
	limits := readers{}
	for _, limit := range Limits {
		limits[string(limit)] = p.limit(limit)
	}
	return readers{
		"$schema": p.text(new(string)),
		"name":    p.text(&p.name),
		"base":    func(n *yaml.Node) error { p.base.line = n.Line; return p.text(&p.base.text)(n) },
		"actions": p.mapping(readers{
			"allow": p.list(&p.actions.allow, p.action), "deny": p.list(&p.actions.deny, p.action),
			"confirm": p.list(&p.confirm, p.action), "dry_run": p.list(&p.dryRun, p.action),
		}),
		"apps":    p.rules(&p.apps, appPattern),
		"windows": p.rules(&p.windows, titlePart),
		"keys":    p.rules(&p.keys, chord),
		"regions": p.regionList,
		"launch":  p.mapping(readers{"allow": p.list(&p.launch, p.program)}),
		"files":   p.mapping(readers{"read": p.list(&p.read, p.folder), "write": p.list(&p.write, p.folder)}),
		"secrets": p.list(&p.secrets, pattern),
		"limits":  p.mapping(limits),
	}
}

func (p *parser) rules(into *rules, clean cleaner) reader {
	return p.mapping(readers{"allow": p.list(&into.allow, clean), "deny": p.list(&into.deny, clean)})
}

var actionSpelling = strings.NewReplacer("-", "_", " ", ".")

// action accepts a primitive, a pattern that fits one, or Acting.
func (p *parser) action(e *entry) error {
	e.text = actionSpelling.Replace(strings.ToLower(e.text))
	if p.isPreset || e.text == Acting || slices.ContainsFunc(p.known, func(action string) bool { return fitsAction(e.text, action) }) {
		return nil
	}
	return errors.New(suggest.Unknown("primitive", e.text, append(slices.Clip(p.known), Acting)))
}

func pattern(e *entry) error {
	if _, err := path.Match(e.text, ""); err != nil {
		return fmt.Errorf("%.80q is not a valid pattern; only * and ? are needed", e.text)
	}
	return nil
}

func appPattern(e *entry) error {
	if e.text = fold(e.text); e.text == "" {
		return errors.New("this name has nothing visible")
	}
	return pattern(e)
}

func titlePart(e *entry) error {
	written := e.text
	switch e.text = fold(written); {
	case e.text == "":
		return fmt.Errorf("%.80q has nothing visible, and would match every title", written)
	case len(e.text) > 2 && e.text[0] == '*' && e.text[len(e.text)-1] == '*':
		return fmt.Errorf("%.80q: titles have no wildcards, since any part matches; write %.80q", written, strings.Trim(written, "*"))
	}
	return nil
}

func chord(e *entry) (err error) {
	if e.text != "*" {
		e.chord, err = keys.Parse(e.text)
		e.text = chordName(e.chord)
	}
	return err
}

func (p *parser) program(e *entry) (err error) {
	if filepath.Base(e.text) == e.text {
		return nil
	}
	if e.text, err = p.beside(e.text); err == nil {
		e.text, err = filepath.Abs(e.text)
	}
	return err
}

func (p *parser) folder(e *entry) (err error) {
	if p.isPreset {
		e.text = filepath.Clean(e.text)
	} else if e.text, err = p.beside(e.text); err == nil {
		e.text, err = RealPath(e.text)
	}
	return err
}
