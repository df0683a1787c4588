package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"

	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/vision"
)

func (sc *scene) matches() ([]comparison, error) {
	whole, err := sc.screenshot("screen.png")
	if err != nil {
		return nil, err
	}
	size := image.Pt(80, 40)
	place := image.Rectangle{Max: size}.Add(runtime.Center(sc.landmark.Rect()).Sub(size.Div(2)))
	// Turned round, it has the screen's colours but is nowhere on it.
	present, absent := image.NewRGBA(image.Rectangle{Max: size}), image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			colour := whole.At(place.Min.X+x, place.Min.Y+y)
			present.Set(x, y, colour)
			absent.Set(size.X-1-x, size.Y-1-y, colour)
		}
	}
	if err := errors.Join(sc.writePNG("present.png", present), sc.writePNG("absent.png", absent)); err != nil {
		return nil, err
	}

	match := func(work, template string, scales []float64, want runtime.Box) comparison {
		opencv := func(mode string) peer {
			return peer{"OpenCV " + mode, sc.script("match.py", mode, "screen.png", template, fmt.Sprint(vision.DefaultThreshold))}
		}
		options := args{"template": template, "region": screen}
		if scales != nil {
			options["scales"] = scales
		}
		return comparison{
			work: work, target: "10x", sample: measure.warm, ours: sc.inLua(just(call{"match_image", options})),
			peers: []peer{opencv("grey"), opencv("colour")}, check: answers(want, readBox),
		}
	}
	everySize := match("Match 80x40, absent: cuscript's default sizes, the peer's one", "absent.png", nil, runtime.Box{})
	everySize.peers, everySize.target = everySize.peers[:1], ""
	return []comparison{
		match("Match 80x40, present", "present.png", nil, runtime.BoxOf(place)),
		match("Match 80x40, absent: one size", "absent.png", []float64{1}, runtime.Box{}),
		everySize,
	}, nil
}

// readBox returns the box of what was found, which is empty for a miss.
func readBox(answer []byte) (runtime.Box, error) {
	var found struct{ Box runtime.Box }
	if len(answer) == 0 {
		return found.Box, nil
	}
	err := json.Unmarshal(answer, &found)
	return found.Box, err
}
