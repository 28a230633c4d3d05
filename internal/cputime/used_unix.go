//go:build unix

package cputime

import (
	"syscall"
	"time"
)

// used returns the CPU time of this process, in user and in kernel mode.
func used() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for other arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
