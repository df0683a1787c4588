// Package local puts together the drivers for this machine's own desktop.
package local

import (
	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/atspi"
	"github.com/cuscript/cuscript/internal/desktop/x11"
	"github.com/cuscript/cuscript/internal/desktop/xdg"
)

// Open connects to the desktop that env names.
func Open(env desktop.Env) (*desktop.Desktop, error) {
	d, err := x11.Open(env)
	if err != nil {
		return nil, err
	}
	accessibility, closeDisplay := atspi.New(env), d.Close
	d.Accessibility = accessibility
	d.Apps = xdg.Apps{Env: env, Accessible: atspi.Enable}
	d.Close = func() {
		accessibility.Close()
		closeDisplay()
	}
	return d, nil
}
