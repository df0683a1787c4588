package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/runtime"
)

var findLandmark = call{"uia.find", args{"app": factory, "role": "button", "name": landmark}}

// node is what cuscript's trees and the peer's have in common.
type node struct {
	Name     string
	Box      runtime.Box
	Children []node
}

// descendants lists all that n holds.
func (n node) descendants() (all []node) {
	for _, child := range n.Children {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

// atspi returns a peer as it comes, and with libatspi caching "all" or "facts".
func (sc *scene) atspi(name, cache, script string, args ...string) []peer {
	return []peer{
		{name, sc.script(script, append([]string{"nothing"}, args...)...)},
		{name + " cached", sc.script(script, append([]string{cache}, args...)...)},
	}
}

func (sc *scene) trees() ([]comparison, error) {
	tree, find := sc.inLua(just(call{"uia.tree", args{"app": factory}})), sc.inLua(just(findLandmark))
	// With children cached too, pyatspi loses the buttons of the title bar.
	boxes, details := sc.atspi("pyatspi", "facts", "tree.py", factory, "boxes"), sc.atspi("pyatspi", "facts", "tree.py", factory, "details")
	dogtail := sc.atspi("dogtail", "all", "find.py", factory, landmark)
	sameTree, sameBox := sameControls(), answers(sc.landmark, readBox)
	return []comparison{
		{work: "Tree with boxes, first", target: "5x", sample: measure.cold, slow: true, ours: tree, peers: boxes, check: sameTree},
		{work: "Tree with boxes, again", target: "30x", sample: measure.warm, ours: tree, peers: boxes, check: sameTree},
		// uia.tree always reads these, so only here is the work equal.
		{work: "Tree with labels, values and actions too, first", sample: measure.cold, slow: true, ours: tree, peers: details, check: sameTree},
		{work: "Find by name, first", target: "4x", sample: measure.cold, slow: true, ours: find, peers: dogtail, check: sameBox},
		{work: "Find by name, again", target: "4x", sample: measure.warm, ours: find, peers: dogtail, check: sameBox},
	}, nil
}

// sameControls checks that every tree has the first one's named controls, in
// the same places. Windows are left out: cuscript's boxes omit their shadows.
func sameControls() func([]byte, bool) (string, error) {
	var first []string
	return func(answer []byte, _ bool) (string, error) {
		var tree node
		if err := json.Unmarshal(answer, &tree); err != nil {
			return "", err
		}
		var controls []string
		for _, window := range tree.Children {
			for _, n := range window.descendants() {
				if n.Name != "" {
					controls = append(controls, fmt.Sprintf("%q at %v", n.Name, n.Box))
				}
			}
		}
		if len(controls) == 0 {
			return "", errors.New("the tree has no named control")
		}
		if first == nil {
			first = controls
		}
		if missing := slices.DeleteFunc(slices.Clone(first), func(c string) bool { return slices.Contains(controls, c) }); len(missing) > 0 {
			return "", fmt.Errorf("the tree lacks %s", strings.Join(missing, ", "))
		}
		return fmt.Sprint(len(tree.descendants()), " nodes"), nil
	}
}

// recipes presses twenty of the calculator's keys. Each changes the display,
// so that no check can pass before its click has landed.
func (sc *scene) recipes() ([]comparison, error) {
	var calls []call
	var steps []string
	shown := ""
	for key := range strings.FieldsSeq("1 2 3 4 5 6 7 8 9 AC 9 8 7 6 5 4 3 2 1 AC") {
		if shown = strings.TrimPrefix(shown+key, "0"); key == "AC" {
			shown = "0"
		}
		calls, steps = append(calls, pressKey(key), displayShows(shown)), append(steps, key+"="+shown)
	}
	return []comparison{{
		work: "A checked 20-step recipe", target: "3x", sample: measure.warm, slow: true,
		ours: sc.inLua(just(calls...)), peers: sc.atspi("dogtail", "all", "recipe.py", append([]string{calculator}, steps...)...),
	}}, sc.do(pressKey("AC"), displayShows("0"))
}

func pressKey(name string) call {
	return call{"click", args{"app": calculator, "role": "button", "name": name}}
}

func displayShows(text string) call {
	return call{"expect.to_have_text", args{"app": calculator, "role": "text", "expected": text}}
}
