package luaworker

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// capMemory lets the process map limit more bytes of data. Past that the kernel
// refuses, and the Go runtime ends the process.
func capMemory(limit int64) error {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var skip, dataPages int64
	if _, err := fmt.Sscan(string(statm), &skip, &skip, &skip, &skip, &skip, &dataPages); err != nil {
		return err
	}
	// Each thread that the runtime starts later maps a stack, which counts too.
	const threadStacks = 48 << 20
	most := uint64(dataPages*int64(os.Getpagesize()) + limit + threadStacks)
	if err := unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}); err != nil {
		return err
	}
	return unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most})
}
