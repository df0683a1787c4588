package runtime

import (
	"context"
	"fmt"
	"os"

	"github.com/cuscript/cuscript/policies"
)

// sharing is a session's standing with other runs, and with the person at the desktop.
type sharing struct {
	// stop ends the call or script in progress.
	stop context.CancelCauseFunc
	// unwatch and unclaim are nil until there is something to undo.
	unwatch, unclaim func()
}

// begin returns the context of one call or script, which the policy's running
// time and the emergency stop both end.
func (s *Session) begin(ctx context.Context) (context.Context, func()) {
	ctx, stop := context.WithCancelCause(ctx)
	s.sharing.stop = stop
	limit := Seconds(s.policy.Limit(policies.RunTime)).Duration()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, exhausted(s.policy, policies.RunTime, "the running time"))
	return ctx, func() {
		undo(&s.sharing.unwatch)
		if ctx.Err() != nil {
			s.releaseButtons()
		}
		if len(s.pressed) == 0 {
			undo(&s.sharing.unclaim)
		}
		cancel()
		stop(nil)
	}
}

func undo(action *func()) {
	if *action != nil {
		(*action)()
		*action = nil
	}
}

// watchPerson arms the emergency stop until this call or script ends.
func (s *Session) watchPerson() (err error) {
	if stop := s.sharing.stop; s.sharing.unwatch == nil {
		s.sharing.unwatch, err = s.desk.Sharing.WatchPerson(func(reason string) { stop(Errorf(Stopped, "stopped: %s", reason)) })
	}
	return err
}

// claim waits until no other run is acting on the desktop, and keeps others
// off it until this call or script ends.
func (c *Call) claim() error {
	s := c.s
	if s.sharing.unclaim != nil {
		return nil
	}
	return c.Until(nil, Label("a turn on this desktop"), func() (err error) {
		var holder string
		s.sharing.unclaim, holder, err = s.desk.Sharing.Claim(fmt.Sprintf("%.100s, process %d", s.options.Title, os.Getpid()))
		if err != nil || s.sharing.unclaim != nil {
			return err
		}
		busy := Unmetf("another run holds it: %.200q", holder).WithHint("let that run end, or give this one a desktop of its own with --headless")
		busy.code = Busy
		return busy
	})
}
