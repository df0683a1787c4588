//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/runtime/trace"
)

// startedIn returns the environments, by name, of the processes whose working
// folder or environment names dir.
func startedIn(dir string) map[string]desktop.Env {
	found := map[string]desktop.Env{}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		env, _ := os.ReadFile(process + "/environ")
		if cwd, _ := os.Readlink(process + "/cwd"); cwd == dir || strings.Contains(string(env), dir) {
			name, _ := os.ReadFile(process + "/comm")
			found[strings.TrimSpace(string(name))] = strings.Split(string(env), "\x00")
		}
	}
	return found
}

func TestHeadlessLeavesNothing(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
		u := withoutDesktop(t)
		u.env = append(u.env, "STARTED_IN="+u.dir)
		r := u.lua(`apps.launch("galculator") `+started+`while true do end`, "--headless")
		u.awaitStart()
		running := startedIn(u.dir)
		home := running["galculator"].Get("HOME")
		if _, err := os.Stat(home); err != nil || running["Xvfb"] == nil {
			t.Fatalf("only %q are seen: %v", slices.Sorted(maps.Keys(running)), err)
		}
		_ = r.cmd.Process.Signal(signal)
		r.exits(code)
		desktoptest.Eventually(t, func() error {
			if _, err := os.Stat(filepath.Dir(home)); err == nil || len(startedIn(u.dir)) > 0 {
				return fmt.Errorf("after %v, %s or %q are left", signal, home, slices.Sorted(maps.Keys(startedIn(u.dir))))
			}
			return nil
		})
	}
}

// Chromium overwrites its environment, and can hang instead of leaving with its display.
func TestHeadlessEndsAFrozenBrowser(t *testing.T) {
	u := withoutDesktop(t)
	flags := `"--no-first-run", "--disable-background-networking", "--disable-component-update", "about:blank"`
	if os.Geteuid() == 0 {
		flags += `, "--no-sandbox"`
	}
	r := u.lua(`fs.write("cuscript-out/pid", apps.launch{"chromium", args = {`+flags+`}}.pid) `+started+`sleep(60)`, "--headless", "--allow-launch", "chromium")
	u.awaitStart()
	pid, _ := strconv.Atoi(u.read("cuscript-out/pid"))
	if pid == 0 || syscall.Kill(pid, syscall.SIGSTOP) != nil {
		t.Fatal("the browser is not process ", pid)
	}
	_ = r.cmd.Process.Signal(os.Interrupt)
	r.exits(130)
	same(t, slices.Sorted(maps.Keys(startedIn(u.dir))))
}

func TestHeadlessRunsACommand(t *testing.T) {
	u := withoutDesktop(t)
	u.cuscript("headless", "--screen", "640x480", "--", "sh", "-c", `ls -A "$HOME" | wc -l; "$0" monitors; exit 9`, u.binary).
		exits(9, "0\n", `"w":640`)
}

func TestTraceAndLog(t *testing.T) {
	u := atDesktop(t)
	u.openPad("Pad", 100, 100)
	u.lua("click('Send')\nclick{name = 'Nothing', timeout = 0}", "--trace", "trace", "--log", "log").exits(1, "trace: ")
	var events []string
	for line := range strings.Lines(u.read("trace/trace.jsonl")) {
		var event trace.Event
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		events = append(events, strings.Join(strings.Fields(fmt.Sprint(event.Phase, " ", event.Op, " ", event.Where, " ", event.Decision)), " "))
	}
	same(t, events[1:], "begin click recipe.lua:1", "end click allowed", "begin click recipe.lua:2", "end click allowed", "exit")
	if !strings.Contains(u.read("trace/trace.jsonl"), `"version":1`) || !strings.Contains(u.read("log"), `recipe.lua:1 click{name = "Send"}`) {
		t.Error(u.read("trace/trace.jsonl"), u.read("log"))
	}
	files, _ := filepath.Glob(u.dir + "/trace/*.png")
	u.cuscript("ocr", files[0]).exits(0, "Balance 4711")
	for _, file := range append(files, u.dir+"/trace", u.dir+"/trace/trace.jsonl", u.dir+"/log") {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", file, err)
		}
	}
}
