//go:build !native && !linux

package vision

import (
	"os"
	"os/exec"
)

// slate is the file through which a program is shown one image after another.
type slate struct {
	*os.File
	path string // as the program knows it
}

func newSlate(*exec.Cmd) (*slate, error) {
	file, err := os.CreateTemp("", "cuscript-line-*.pgm")
	if err != nil {
		return nil, err
	}
	return &slate{File: file, path: file.Name()}, nil
}

func (s *slate) close() {
	s.Close()
	_ = os.Remove(s.path)
}
