// Package bindings declares every primitive, once. To add one, write its
// argument struct, its function and its declare in the file of its topic.
package bindings

import (
	"slices"
	"strings"

	"github.com/cuscript/cuscript/runtime"
)

var declared []*runtime.Op

func declare[A, R any](op runtime.Op, run func(*runtime.Call, A) (R, error)) *runtime.Op {
	declared = append(declared, runtime.Declare(op, run))
	return declared[len(declared)-1]
}

// All returns the primitives, in order of name.
func All() []*runtime.Op {
	return slices.SortedFunc(slices.Values(declared), func(a, b *runtime.Op) int { return strings.Compare(a.Name, b.Name) })
}

type nothing = runtime.Nothing

// orElse is the value of an option, or its default when it was left out.
func orElse[T any](option *T, fallback T) T {
	if option == nil {
		return fallback
	}
	return *option
}
