//go:build !linux

package headless

import (
	"context"

	"github.com/cuscript/cuscript/internal/desktop"
)

// Start fails: only Linux can run a second desktop out of sight.
func Start(context.Context, Options) (*Desktop, error) {
	return nil, &desktop.MissingError{Cause: "private desktops exist only on Linux", Fix: "run without --headless"}
}
