package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cuscript/cuscript/runtime"
)

// traces are the flags for each setting of the trace.
var traces = []struct {
	name  string
	flags []string
}{{"trace on", nil}, {"trace off", []string{"--trace", runtime.TraceOff}}}

// clickPolicies starts with the baseline, and ends with it again to show the noise.
var clickPolicies = []string{"permissive", "guarded", "rules.yaml", "permissive"}

func timePolicy(s *stage) error {
	p := &probe{stage: s}
	defer p.close()
	if err := p.restart(); err != nil {
		return err
	}
	return errors.Join(timeClicks(s), timeHostCalls(s))
}

func timeClicks(s *stage) (failures error) {
	// The pad does not repaint when clicked, so no wait for it hides the policy's share.
	byName := args{"name": "Pad"}
	pad, err := ask[struct{ Center runtime.Point }](s, call{"uia.find", byName})
	if err != nil {
		return err
	}
	printHead("The policy's cost on a click",
		"Through Lua, with the policies taking turns. The file adds apps, windows, regions and keys rules to guarded. "+
			"The target is under 10%; the last column shows how much of a difference is noise.",
		"Click", "permissive", "guarded", "A file of rules", "permissive again")
	for _, click := range []call{{"click", args{"x": pad.Center.X, "y": pad.Center.Y}}, {"click", byName}} {
		for _, trace := range traces {
			name := "`" + click.String() + "`, " + trace.name
			if !s.only.MatchString(name) {
				continue
			}
			results, err := clicksInTurn(s, click, trace.flags)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
				printRow(name, failed, "", "", "")
				continue
			}
			base := results[0].median()
			row := []string{name, millis(base)}
			for _, r := range results[1:] {
				row = append(row, fmt.Sprintf("%s (%+.1f%%)", millis(r.median()), 100*(r.median()/base-1)))
			}
			printRow(row...)
		}
	}
	return failures
}

// clicksInTurn returns a result for each of clickPolicies. Short turns, in an
// order that rotates, spread the machine's drift over all alike.
func clicksInTurn(s *stage, click call, flags []string) ([]result, error) {
	const clicks = 15
	// The probe must have received them all, with the one that warms up.
	counted := func(sample int) round {
		r := round{Timed: []call{click}}
		switch sample {
		case 0:
			r.Before = []call{resetProbe}
		case clicks:
			r.After = []call{{"uia.invoke", args{"role": "button", "name": "Count"}}, statusShows(strconv.Itoa(clicks + 1))}
		}
		return r
	}
	results := make([]result, len(clickPolicies))
	for turn := range s.runs {
		for i := range clickPolicies {
			i = (i + turn) % len(clickPolicies)
			r, err := s.lua(s.native, counted, slices.Concat(flags, []string{"--policy", clickPolicies[i]})...).warm(clicks)
			if err != nil {
				return nil, err
			}
			results[i].add(r)
		}
	}
	return results, nil
}

func timeHostCalls(s *stage) (failures error) {
	printHead("One call from Lua to the host",
		"Under the default policy. `sleep` does no work of its own, and its target is under 100 µs. `position` also asks the X server.",
		"Call", "Trace on", "Trace off")
	for _, c := range []call{{"sleep", args{"seconds": 0}}, {Op: "position"}} {
		if !s.only.MatchString(c.Op) {
			continue
		}
		row := []string{"`" + c.String() + "`"}
		for _, trace := range traces {
			r, err := s.lua(s.native, just(c), trace.flags...).warm(200 * s.runs)
			if err != nil {
				row, failures = append(row, failed), errors.Join(failures, fmt.Errorf("%s, %s: %w", c.Op, trace.name, err))
				continue
			}
			row = append(row, figure(r.median()*1e6)+" µs")
		}
		printRow(row...)
	}
	return failures
}
