// Package parallel spreads work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for every item, in no fixed order. A panic in do is raised again in the caller.
func Each[T any](items []T, do func(T)) { Indexed(len(items), func(i int) { do(items[i]) }) }

// Indexed calls do for every number below n, as Each does.
func Indexed(n int, do func(int)) {
	var next atomic.Int64
	var failure atomic.Pointer[any]
	var running sync.WaitGroup
	// More goroutines than cores, so that a worker process finds its next request waiting.
	for range min(n, 2*runtime.GOMAXPROCS(0)) {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(&cause)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	running.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}
