// Package limit bounds the time and memory that untrusted code may use.
package limit

import (
	"context"
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/synclint/synclint/internal/cputime"
)

// PollInterval is how often memory is measured.
const PollInterval = 25 * time.Millisecond

// read returns a size of the heap, without the ballast.
func read(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return max(sample[0].Value.Uint64(), uint64(len(ballast))) - uint64(len(ballast))
}

// Heap returns the size of this process's heap.
func Heap() uint64 { return read("/memory/classes/heap/objects:bytes") }

// Live returns how much of the heap was in use at the last collection.
func Live() uint64 { return read("/gc/heap/live:bytes") }

// ballast is never touched, and so takes no memory. The collector counts it as live, and waits that much longer. Go has
// no setting for a least size of the heap, and a high GOGC that is lowered after a collection comes too late.
var ballast []byte

// RelaxCollector trades memory for speed while the heap is small, where collecting would take a third of a run.
// headroom is the garbage that the heap may gather between collections, beyond its own size. The collector works harder
// again as the heap nears ceiling. Call it before any other goroutine starts.
func RelaxCollector(headroom, ceiling uint64) {
	debug.SetMemoryLimit(int64(ceiling + headroom))
	ballast = make([]byte, headroom)
}

// Within returns a context that ends when the CPU time is used up, or when the heap has grown by more than memory
// bytes. Its cause names the limit.
func Within(parent context.Context, duration time.Duration, memory uint64) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	// Nearly everything ends before the first poll, and then costs no goroutine.
	timer := time.AfterFunc(min(duration, PollInterval), func() {
		watch := cputime.Start()
		ceiling := Heap() + memory
		for ; ctx.Err() == nil; time.Sleep(PollInterval) {
			if watch.Elapsed() >= duration {
				cancel(fmt.Errorf("it ran past the time limit of %s", duration))
			} else if Heap() > ceiling {
				cancel(fmt.Errorf("it needed more than the memory limit of %d MiB", memory>>20))
			}
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}
