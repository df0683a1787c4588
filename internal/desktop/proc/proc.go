//go:build linux

// Package proc reads Linux's process table.
package proc

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Process is a live process.
type Process struct{ PID, Parent, Session int }

// Find looks a process up. One that has ended but is not yet reaped is absent.
func Find(pid int) (Process, bool) {
	p := Process{PID: pid}
	stat := p.read("stat")
	// The fields follow the program's name, which may itself hold ')'.
	var state rune
	var group int
	_, err := fmt.Sscanf(string(stat[bytes.LastIndexByte(stat, ')')+1:]), " %c %d %d %d", &state, &p.Parent, &group, &p.Session)
	return p, err == nil && state != 'Z'
}

// Families returns the processes that isRoot accepts, and their descendants.
func Families(isRoot func(Process) bool) []Process {
	entries, _ := os.ReadDir("/proc")
	var found []Process
	others := map[int][]Process{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if p, ok := Find(pid); ok && isRoot(p) {
			found = append(found, p)
		} else if ok {
			others[p.Parent] = append(others[p.Parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, others[found[i].PID]...)
	}
	return found
}

// Env returns the environment that the process started with, if we may read it.
func (p Process) Env() []string { return strings.Split(string(p.read("environ")), "\x00") }

// HasOpen reports whether the process holds a file under dir.
func (p Process) HasOpen(dir string) bool {
	folder := fmt.Sprintf("/proc/%d/fd/", p.PID)
	descriptors, _ := os.ReadDir(folder)
	return slices.ContainsFunc(descriptors, func(descriptor os.DirEntry) bool {
		path, _ := os.Readlink(folder + descriptor.Name())
		return strings.HasPrefix(path, dir+"/")
	})
}

// Command returns the process's argv[0].
func (p Process) Command() string {
	command, _, _ := strings.Cut(string(p.read("cmdline")), "\x00")
	return command
}

func (p Process) read(file string) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.PID, file))
	return data
}
