package main

// probe is the running application of files/probe.py.
type probe struct {
	*stage
	stop func()
}

// restart replaces the application, which a failed call may have left in any state.
func (p *probe) restart() error {
	p.close()
	var err error
	if p.stop, _, err = p.start(python, "probe.py"); err != nil {
		return err
	}
	return p.do(call{"windows.focus", args{"title": "Probe"}}, statusShows("ready"), call{Op: "wait_idle"})
}

func (p *probe) close() {
	if p.stop != nil {
		p.stop()
	}
}

// resetProbe clears the status line and the count of presses.
var resetProbe = call{"uia.invoke", args{"role": "button", "name": "Reset"}}

// statusShows checks what the probe says that it last received.
func statusShows(text string) call {
	return call{"expect.to_have_text", args{"role": "text", "name": "Status", "expected": text}}
}
