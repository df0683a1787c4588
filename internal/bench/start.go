package main

import (
	"encoding/json"
	"fmt"

	"github.com/cuscript/cuscript/runtime"
)

func (sc *scene) starts() ([]comparison, error) {
	position := func(binary string) measure { return sc.cli(binary, round{Timed: []call{{Op: "position"}}}) }
	stack := "import cv2, pyatspi, PIL.ImageGrab"
	size := fmt.Sprintf("%dx%d", screen.W, screen.H)
	return []comparison{
		{
			work: "One CLI call, beside xdotool", target: "0.25x, plain", sample: measure.warm, ours: position,
			peers: []peer{{"xdotool", sc.process("xdotool", "getmouselocation")}}, check: answers(parked, readPointer),
		},
		{
			work: "One CLI call, beside Python", target: "10x", sample: measure.warm, slow: true, ours: position,
			peers: []peer{{"`" + stack + "`", sc.process(python, "-c", stack)}},
		},
		{
			work: "Private desktop up", target: "0.67x", sample: measure.warm, slow: true,
			ours: func(binary string) measure {
				return sc.comesUp(binary, "headless", "--screen", size, "--", "echo", "up")
			},
			peers: []peer{{"bare Xvfb", sc.comesUp("Xvfb", "-displayfd", "1", "-screen", "0", size+"x24", "-nolisten", "tcp")}},
		},
	}, sc.do(call{"move", args{"x": parked.X, "y": parked.Y}})
}

// comesUp times a server until it says that it is ready.
func (s *stage) comesUp(program string, args ...string) measure {
	return repeated(func() ([]byte, float64, error) {
		stop, seconds, err := s.start(program, args...)
		if err == nil {
			stop()
		}
		return nil, seconds, err
	})
}

// readPointer takes xdotool's spelling or cuscript's.
func readPointer(answer []byte) (at runtime.Point, err error) {
	if _, err = fmt.Sscanf(string(answer), "x:%d y:%d", &at.X, &at.Y); err != nil {
		err = json.Unmarshal(answer, &at)
	}
	return at, err
}
