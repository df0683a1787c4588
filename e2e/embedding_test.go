//go:build linux

package e2e

import (
	"context"
	"image"
	"testing"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/runtime"
)

func TestTheGoAPIAndItsOwnPrimitivesKeepToThePolicy(t *testing.T) {
	u := atDesktop(t)
	bank, notes := u.openPad("My Bank", 100, 100), u.openPad("Notes", 700, 100)
	bank.received()
	poke := runtime.Declare(runtime.Op{Name: "poke", Kind: runtime.Act}, func(c *runtime.Call, at runtime.Point) (runtime.Nothing, error) {
		return runtime.Nothing{}, c.Click(image.Pt(int(at.X), int(at.Y)), "", 1)
	})
	session, err := runtime.Open(runtime.Options{Ops: append(bindings.All(), poke), Env: u.Env, Trace: runtime.TraceOff})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close(nil)
	for _, op := range []string{"click", "poke"} {
		for title, isDenied := range map[string]bool{"My Bank": true, "Notes": false} {
			x, y := u.canvas(title)
			_, err := session.Call(context.Background(), op, map[string]any{"x": float64(x), "y": float64(y)})
			if failed := runtime.AsError(err); isDenied != (failed != nil) || isDenied && failed.Code != runtime.Denied {
				t.Errorf("%s at %s gave %v", op, title, err)
			}
		}
	}
	same(t, bank.received())
	if downs := notes.received("down"); len(downs) != 2 {
		t.Errorf("the permitted window received %q", downs)
	}
}
