package bindings

import "github.com/cuscript/cuscript/runtime"

var _ = declare(runtime.Op{
	Name: "wait_for", Kind: runtime.Wait, Main: []string{"name"},
	Doc: "Waits until a target has exactly one match, and returns it.", Example: `wait_for{window = "Preferences"}`,
}, func(c *runtime.Call, target runtime.Target) (*runtime.Found, error) { return c.WaitFor(target, nil) })

var _ = declare(runtime.Op{
	Name: "wait_gone", Kind: runtime.Wait, Main: []string{"name"},
	Doc: "Waits until a target has no match.", Example: `wait_gone{role = "progress_bar", timeout = 60}`,
}, gone)

func gone(c *runtime.Call, target runtime.Target) (nothing, error) {
	return nothing{}, c.Until(target.Timeout, runtime.Label(target.String()+" going away"), func() error {
		found, err := c.FindAll(target)
		if err != nil {
			return unlessAbsent(err)
		}
		return runtime.Unmetf("it is still there: %s", found[0])
	})
}

type idleArgs struct {
	Quiet *runtime.Seconds `json:"quiet,omitempty" doc:"Seconds without change that count as idle; 0.3 by default." min:"0"`
	runtime.Scope
	Timeout *runtime.Seconds `json:"timeout,omitempty" doc:"Seconds to wait; 5 by default." min:"0"`
}

var _ = declare(runtime.Op{
	Name: "wait_idle", Kind: runtime.Wait, Main: []string{"quiet"},
	Doc: "Waits until the picture stops changing. A blinking caret does not count.", Example: `wait_idle{quiet = 0.5}`,
}, func(c *runtime.Call, args idleArgs) (nothing, error) {
	return nothing{}, c.UntilIdle(args.Scope, orElse(args.Quiet, 0.3), args.Timeout)
})

type sleepArgs struct {
	Seconds runtime.Seconds `json:"seconds" doc:"How long." min:"0"`
}

func (sleepArgs) Offline() bool { return true }

var _ = declare(runtime.Op{
	Name: "sleep", Kind: runtime.Wait, Main: []string{"seconds"},
	Doc: "Pauses. Targets and checks wait by themselves, so this is seldom needed.", Example: `sleep(0.5)`,
}, func(c *runtime.Call, args sleepArgs) (nothing, error) { return nothing{}, c.Sleep(args.Seconds) })
