//go:build !native

package vision

import (
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// slate is the file through which a program is shown one image after another.
// It is in memory, so nothing of the screen reaches a disk.
type slate struct {
	*os.File
	path string // as the program knows it
}

func newSlate(program *exec.Cmd) (*slate, error) {
	fd, err := unix.MemfdCreate("line", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "line")
	program.ExtraFiles = []*os.File{file}
	return &slate{File: file, path: "/proc/self/fd/3"}, nil
}

func (s *slate) close() { s.Close() }
