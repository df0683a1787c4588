package headless

import (
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/cuscript/cuscript/internal/child"
	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/proc"
)

// The janitor is a process of its own, so that it can clean up after a
// cuscript that was killed. Its cue is the end of its standard input.
var janitor = child.Register("janitor", func(args []string) error {
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	_, _ = io.Copy(io.Discard, os.Stdin)
	endProcesses(args[0])
	return removeTree(args[0])
})

func startJanitor(dir string) (stop func(), err error) {
	cmd, err := janitor.Command(dir)
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		_ = lifeline.Close()
		_ = cmd.Wait()
	}), nil
}

// runsIn knows a desktop's processes by their environment. Chromium overwrites
// that with its title, and is known by the files that it holds.
func runsIn(dir string, p proc.Process) bool {
	env := desktop.Env(p.Env())
	return env.Get(marker) == dir || env.Get("PATH") == "" && env.Get("HOME") == "" && p.HasOpen(dir)
}

// endProcesses ends a desktop's processes and their descendants. SIGTERM comes
// first, so that Xvfb removes its socket.
func endProcesses(dir string) {
	const grace, limit = 2 * time.Second, 10 * time.Second
	warned := map[int]bool{}
	belongs := func(p proc.Process) bool { return warned[p.PID] || runsIn(dir, p) }
	for start := time.Now(); time.Since(start) < limit; time.Sleep(3 * time.Millisecond) {
		// The janitor of a desktop inside this one has its own work to finish.
		left := slices.DeleteFunc(proc.Families(belongs), func(p proc.Process) bool { return p.Command() == os.Args[0] })
		if len(left) == 0 {
			return
		}
		for _, p := range left {
			switch {
			case time.Since(start) > grace:
				_ = syscall.Kill(p.PID, syscall.SIGKILL)
			case !warned[p.PID]:
				_ = syscall.Kill(p.PID, syscall.SIGTERM)
				_ = syscall.Kill(p.PID, syscall.SIGCONT)
			}
			warned[p.PID] = true
		}
	}
}

// removeTree also removes folders that a program made read-only.
func removeTree(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
