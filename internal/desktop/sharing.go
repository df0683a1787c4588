package desktop

// Sharing keeps order between a run, other runs, and the person at the desktop.
type Sharing interface {
	// Claim takes the desktop's input for this run, which label describes. If
	// another run has it, Claim returns at once with that run's label and a nil
	// release. A claim ends with its process, however that ends.
	Claim(label string) (release func(), holder string, err error)
	// WatchPerson calls stop, from another goroutine, when someone other than
	// this Desktop presses Escape or moves the pointer into a corner of the
	// screen. It takes no input away from applications, and costs nothing while
	// there is none. stop is called each time, one call at a time; it must not
	// block or call cancel. No call outlasts cancel.
	WatchPerson(stop func(reason string)) (cancel func(), err error)
}
