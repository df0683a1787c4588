//go:build linux

package x11

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"
)

var interpreters = []string{
	"python", "pypy", "perl", "ruby", "node", "nodejs", "gjs", "gjs-console", "lua", "luajit",
	"wish", "tclsh", "php", "java", "mono", "mono-sgen", "dotnet",
}

// optionsWithValue are interpreters' options whose value is not the script.
var optionsWithValue = []string{"-W", "-X", "-cp", "-classpath", "--class-path", "--module-path", "--add-opens", "--add-modules"}

// askPID asks which process owns window. The function that it returns waits
// for the answer, which is 0 for a process on another machine.
func (w *windows) askPID(window xproto.Window) func() int {
	if w.serverKnowsPIDs == nil {
		// A server on another machine, or in another container, counts other processes than ours.
		w.serverKnowsPIDs = new(w.has("X-Resource") && w.askServerForPID(w.setup.ResourceIdBase)() == os.Getpid())
	}
	if *w.serverKnowsPIDs {
		known := w.askServerForPID(uint32(window))
		return func() int {
			if pid := known(); pid != 0 {
				return pid
			}
			return w.askWindowForPID(window)()
		}
	}
	return w.askWindowForPID(window)
}

func (w *windows) askServerForPID(resource uint32) func() int {
	cookie := res.QueryClientIds(w.x, 1, []res.ClientIdSpec{{Client: resource, Mask: res.ClientIdMaskLocalClientPID}})
	return func() int {
		reply, err := await(w.conn, cookie)
		if err != nil || len(reply.Ids) == 0 || len(reply.Ids[0].Value) == 0 {
			return 0
		}
		return int(reply.Ids[0].Value[0])
	}
}

func (w *windows) askWindowForPID(window xproto.Window) func() int {
	pid, machine := w.property(window, "_NET_WM_PID"), w.property(window, "WM_CLIENT_MACHINE")
	return func() int {
		if hostname, _ := os.Hostname(); machine.text() != hostname {
			return 0
		}
		return int(pid.number())
	}
}

// programName returns the file name of a process's program or script, or "".
func programName(pid int) string {
	if pid == 0 {
		return ""
	}
	arguments := func() []string {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return strings.Split(string(line), "\x00")
	}
	path, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	if err != nil {
		// The link is closed to us for other users' and set-id programs.
		path = arguments()[0]
	}
	_, name := filepath.Split(strings.TrimSuffix(path, " (deleted)"))
	if slices.Contains(interpreters, strings.TrimRight(name, "0123456789.")) {
		if script := scriptName(arguments()[1:]); script != "" {
			return script
		}
	}
	return name
}

// scriptName finds the script or module among an interpreter's arguments.
func scriptName(arguments []string) string {
	for i := 0; i < len(arguments); i++ {
		switch argument := arguments[i]; {
		case argument == "-c" || argument == "-e" || argument == "-":
			return ""
		case slices.Contains(optionsWithValue, argument):
			i++
		case !strings.HasPrefix(argument, "-"):
			_, name := filepath.Split(argument)
			return name
		}
	}
	return ""
}

// isAsleep reports whether a process is waiting for something to do, or is
// gone. One that is running, stopped or waiting for a disk is not.
func isAsleep(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	state := bytes.TrimSpace(stat[bytes.LastIndexByte(stat, ')')+1:])
	return len(state) == 0 || state[0] == 'S' || state[0] == 'Z'
}
