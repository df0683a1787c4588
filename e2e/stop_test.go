//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"
)

const started = `fs.write("cuscript-out/started", "") `

func (u *user) awaitStart() {
	u.t.Helper()
	u.awaitFile("cuscript-out/started")
	if err := os.Remove(u.dir + "/cuscript-out/started"); err != nil {
		u.t.Fatal(err)
	}
}

func TestEmergencyStop(t *testing.T) {
	u := atDesktop(t)
	pad := u.openPad("Pad", 100, 100)
	stops := map[string]func(*run){
		"Escape": func(*run) { u.Output("xdotool", "key", "Escape") },
		"corner": func(*run) { u.Output("xdotool", "mousemove", "0", "0", "mousemove", "700", "700") },
		"Ctrl+C": func(r *run) { _ = r.cmd.Process.Signal(os.Interrupt) },
	}
	for name, stop := range stops {
		for _, doing := range []string{
			`while true do end`, `sleep(60)`, `wait_for{name = "Nothing", timeout = 600}`, `hold("shift+F6", 60)`,
			`type_text{string.rep("X", 9000), interval = 0.1}`, `drag{"Canvas", "Send", duration = 60, modifiers = {"ctrl"}}`,
		} {
			t.Run(name+" "+doing, func(t *testing.T) {
				u := u.in(t)
				pad.received()
				r := u.lua(started + `while true do pcall(function() ` + doing + ` end) end`)
				u.awaitStart()
				if strings.HasPrefix(doing, "hold") || strings.HasPrefix(doing, "type") || strings.HasPrefix(doing, "drag") {
					pad.Until("key ")
				}
				stop(r)
				r.exits(130, "stopped")
				u.nothingIsHeld()
			})
		}
	}
	u.lua(`press("escape") hold("escape", 0.05) move{x = 0, y = 0} move{x = 1399, y = 999} wait_idle(0.1)`).exits(0)
}

func TestRunsTakeTurns(t *testing.T) {
	u := atDesktop(t)
	pad := u.openPad("Pad", 100, 100)
	u.write("first.lua", `press("a") `+started+`for _ = 1, 9 do sleep(0.05) press("a") end`)
	first := u.cuscript("run", "first.lua")
	u.awaitStart()
	second := u.cuscript("type-text", "bbb")
	first.exits(0)
	second.exits(0)
	same(t, []string{pad.city()}, "aaaaaaaaaabbb")

	u.write("endless.lua", `press("F6") `+started+`sleep(60)`)
	endless := u.cuscript("run", "endless.lua")
	u.awaitStart()
	u.cuscript("type-text", "c").exits(1, `"code":"busy"`, "endless.lua, process ")
	u.cuscript("uia", "find", "Send").exits(0) // Looking takes no turn.
	_ = endless.cmd.Process.Kill()
	u.cuscript("type-text", "d").exits(0)
	same(t, pad.received("city"), "city aaaaaaaaaabbbd")
}
