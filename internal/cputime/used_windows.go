package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

// used returns the CPU time of this process, in user and in kernel mode.
func used() time.Duration {
	var created, exited, kernel, user windows.Filetime
	// A process may always ask about itself.
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	return duration(kernel) + duration(user)
}

// duration reads a count of 100 ns. Filetime's own method would take it for a date.
func duration(ticks windows.Filetime) time.Duration {
	return time.Duration(int64(ticks.HighDateTime)<<32|int64(ticks.LowDateTime)) * 100
}
