// Package cputime measures work rather than waiting, so that a busy machine does not change what a time limit allows.
package cputime

import "time"

// Stopwatch is started by Start.
type Stopwatch struct {
	wall time.Time
	cpu  time.Duration
}

// Start returns a running Stopwatch.
func Start() Stopwatch { return Stopwatch{wall: time.Now(), cpu: used()} }

// Elapsed returns the most that one goroutine can have worked since Start. That is the CPU time of the whole process,
// but no more than the time that has passed, as other threads add to it.
func (s Stopwatch) Elapsed() time.Duration { return min(used()-s.cpu, time.Since(s.wall)) }
