package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/runtime"
)

// primitiveCase says how to time one primitive. files/cases.yaml has them all.
type primitiveCase struct {
	Args          args
	Before, After []call
	// Status is what the probe must report afterwards, and Gives a part of the
	// JSON that the call must return.
	Status, Gives string
	// Policy is for a primitive that the default refuses. It applies to Lua only.
	Policy string
}

// loadCases fails unless there is exactly one case for every primitive.
func loadCases() (cases map[string]primitiveCase, err error) {
	text, err := files.ReadFile("files/cases.yaml")
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&cases); err != nil {
		return nil, fmt.Errorf("files/cases.yaml: %w", err)
	}
	unused := maps.Clone(cases)
	for _, op := range bindings.All() {
		if _, ok := cases[op.Name]; !ok {
			err = errors.Join(err, fmt.Errorf("%s has no case; add one to internal/bench/files/cases.yaml", op.Name))
		}
		delete(unused, op.Name)
	}
	for name := range unused {
		err = errors.Join(err, fmt.Errorf("internal/bench/files/cases.yaml has a case for %s, which is no primitive", name))
	}
	return cases, err
}

func (c primitiveCase) round(op string) round {
	r := round{Before: c.Before, Timed: []call{{op, c.Args}}, After: c.After}
	if c.Status != "" {
		r.Before, r.After = slices.Concat([]call{resetProbe}, r.Before), slices.Concat(r.After, []call{statusShows(c.Status)})
	}
	return r
}

func timePrimitives(s *stage) (failures error) {
	cases, err := loadCases()
	if err != nil {
		return err
	}
	s.env = append(s.env, "BENCH_SECRET=opensesame")
	p := &probe{stage: s}
	defer p.close()
	if err := p.restart(); err != nil {
		return err
	}
	swatch, err := ask[struct{ Box runtime.Box }](s, call{"uia.find", args{"name": "Swatch"}})
	if err != nil {
		return err
	}
	if err := s.do(call{"screenshot", args{"output": "swatch.png", "region": swatch.Box}}); err != nil {
		return err
	}

	printHead("Every primitive",
		"The native build, under the default policy and with the trace on, against a small GTK 3 application. "+
			"Lua repeats the call in one recipe, so its caches are warm. The CLI's time is from start to exit.",
		"Call", "Lua", "CLI")
	for _, op := range bindings.All() {
		if !s.only.MatchString(op.Name) {
			continue
		}
		c := cases[op.Name]
		var flags []string
		if c.Policy != "" {
			flags = []string{"--policy", c.Policy}
		}
		doors := []peer{{"Lua", s.lua(s.native, always(c.round(op.Name)), flags...)}}
		if op.Kind != runtime.Script {
			doors = append(doors, peer{"the CLI", s.cli(s.native, c.round(op.Name))})
		}
		cells := []string{"", "none"}
		for i, door := range doors {
			r, err := door.warm(s.fewRuns())
			if err == nil && !bytes.Contains(r.Answer, []byte(c.Gives)) {
				err = fmt.Errorf("got %.300s, want it to hold %s", r.Answer, c.Gives)
			}
			if err == nil {
				cells[i] = millis(r.median())
				continue
			}
			cells[i], failures = failed, errors.Join(failures, fmt.Errorf("%s through %s: %w", op.Name, door.name, err))
			if err := p.restart(); err != nil {
				return errors.Join(failures, err)
			}
		}
		printRow("`"+call{op.Name, c.Args}.String()+"`", cells[0], cells[1])
	}
	return failures
}
