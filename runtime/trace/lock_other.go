//go:build !unix

package trace

import "os"

// tryLock has nothing to do: Windows refuses to remove a file that is open.
func tryLock(*os.File) bool { return true }
