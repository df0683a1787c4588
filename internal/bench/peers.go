package main

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/cuscript/cuscript/runtime"
)

// comparison is one piece of work, done by cuscript and by its peers.
type comparison struct {
	work, target string
	// sample is measure.warm or measure.cold, for all sides alike.
	sample func(measure, int) (result, error)
	// slow work gets fewer samples.
	slow  bool
	ours  func(binary string) measure
	peers []peer
	// check fails if a side's answer is wrong. Its remark goes beside the time.
	// It is called straight after that side has run, peers first.
	check func(answer []byte, isOurs bool) (remark string, err error)
}

// peer is a measure with a name.
type peer struct {
	name string
	measure
}

// The applications on the screen.
const (
	factory    = "gtk3-widget-factory"
	calculator = "galculator"
)

// landmark is the control of the factory that is searched for, by name and by picture.
const landmark = "Sans Regular"

// parked is a place for the pointer, away from both windows.
var parked = runtime.Point{X: 1500, Y: 900}

// scene is a stage with the applications open.
type scene struct {
	*stage
	hasMSS   bool
	landmark runtime.Box
}

func openScene(s *stage) (*scene, error) {
	if _, _, err := s.output(s.native, "apps", "launch", factory, "--allow-launch", factory); err != nil {
		return nil, err
	}
	err := s.do(
		call{"windows.move", args{"app": factory, "x": 20, "y": 20}},
		call{"apps.launch", args{"app": calculator}},
		call{"windows.move", args{"app": calculator, "x": 1500, "y": 20}},
		call{"move", args{"x": parked.X, "y": parked.Y}},
		// Only now has the factory been drawn without the focus.
		call{"wait_idle", args{"app": calculator}},
	)
	if err != nil {
		return nil, err
	}
	found, err := ask[struct{ Box runtime.Box }](s, findLandmark)
	_, _, noMSS := s.output(python, "-c", "import mss")
	return &scene{stage: s, hasMSS: noMSS == nil, landmark: found.Box}, err
}

func comparePeers(s *stage) error {
	sc, err := openScene(s)
	if err != nil {
		return err
	}
	note := "On one screen with " + factory + " and " + calculator + ", under the default policy, with the trace on. " +
		"A ratio is the fastest peer's time over cuscript's. A \"first\" figure is the first call of a new process, without its start. " +
		"dogtail connects while it is imported, which is not counted. " +
		"OpenCV and Tesseract are handed a screenshot, while cuscript's time includes taking one."
	if !sc.hasMSS {
		note += " mss is left out, as " + python + " cannot import it; it captures faster than Pillow."
	}
	printHead("Beside the peers", note, "Work", "Peers", "Native", "Ratio", "Plain", "Ratio", "Target")
	var failures error
	// What changes the screen comes after what needs it unchanged.
	for _, prepare := range []func() ([]comparison, error){sc.captures, sc.matches, sc.trees, sc.readings, sc.recipes, sc.starts} {
		comparisons, err := prepare()
		failures = errors.Join(failures, err)
		for _, c := range comparisons {
			if s.only.MatchString(c.work) {
				failures = errors.Join(failures, c.run(s))
			}
		}
	}
	return failures
}

func (c comparison) run(s *stage) (failures error) {
	// take returns a cell and its median, which is 0 on failure.
	take := func(name string, m measure, isOurs bool) (string, float64) {
		runs := s.runs
		if c.slow {
			runs = s.fewRuns()
		}
		r, err := c.sample(m, runs)
		var remark string
		if err == nil && c.check != nil {
			remark, err = c.check(r.Answer, isOurs)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %s: %w", c.work, name, err))
			return failed, 0
		}
		if remark != "" {
			remark = " (" + remark + ")"
		}
		return millis(r.median()) + remark, r.median()
	}

	var peers []string
	var fastest float64
	for _, p := range c.peers {
		cell, seconds := take(p.name, p.measure, false)
		peers = append(peers, p.name+" "+cell)
		if seconds > 0 {
			fastest = min(cmp.Or(fastest, seconds), seconds)
		}
	}
	row := []string{c.work, strings.Join(peers, "; ")}
	for _, build := range []struct{ name, binary string }{{"native", s.native}, {"plain", s.plain}} {
		cell, seconds := take(build.name, c.ours(build.binary), true)
		ratio := ""
		if seconds > 0 && fastest > 0 {
			ratio = figure(fastest/seconds) + "x"
		}
		row = append(row, cell, ratio)
	}
	printRow(append(row, c.target)...)
	return failures
}

// inLua is the usual way for cuscript to do a comparison's work.
func (sc *scene) inLua(p plan) func(string) measure {
	return func(binary string) measure { return sc.lua(binary, p) }
}

// answers makes a check that every side gives want, once read has put its
// answer into that form.
func answers[T any](want T, read func([]byte) (T, error)) func([]byte, bool) (string, error) {
	return func(answer []byte, _ bool) (string, error) {
		got, err := read(answer)
		if err == nil && !reflect.DeepEqual(got, want) {
			err = fmt.Errorf("got %+v, want %+v", got, want)
		}
		return "", err
	}
}
