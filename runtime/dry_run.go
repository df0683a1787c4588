package runtime

import (
	"errors"
	"maps"
	"slices"

	"github.com/cuscript/cuscript/runtime/trace"
)

// errDryRun ends a call at the moment when it would have acted or waited.
var errDryRun = errors.New("dry run")

type dryRunResult struct {
	DryRun  bool       `json:"dry_run"`
	Skipped string     `json:"skipped"`
	Box     *trace.Box `json:"box,omitempty"`
}

// holdsDryRunResult reports whether a script passes on what a dry run gave it.
func holdsDryRunResult(value any) bool {
	switch value := value.(type) {
	case Positional:
		return slices.ContainsFunc(value, holdsDryRunResult)
	case []any:
		return slices.ContainsFunc(value, holdsDryRunResult)
	case map[string]any:
		return value["dry_run"] == true && value["skipped"] != nil || slices.ContainsFunc(slices.Collect(maps.Values(value)), holdsDryRunResult)
	}
	return false
}

// skipsWaiting is true of a dry run's waits and checks, since what they await has not been done.
func (c *Call) skipsWaiting() bool {
	return c.s.options.DryRun && (c.op.Kind == Wait || c.op.Kind == Check)
}
