package rego

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synclint/synclint/internal/cputime"
)

// limits bounds one evaluation. Time is CPU time, and no function that a policy may call waits.
type limits struct {
	application, fleet time.Duration
	// memory is how far the heap may grow, in bytes.
	memory uint64
}

var defaultLimits = limits{application: 10 * time.Second, fleet: 30 * time.Second, memory: 512 << 20}

const (
	pollInterval = 20 * time.Millisecond
	// grace is the time that workers get to stop. OPA cannot be interrupted inside some of its functions.
	grace = 200 * time.Millisecond
)

// task shows the supervisor what one worker is doing.
type task struct{ current atomic.Pointer[step] }

type step struct {
	start   time.Time
	allowed time.Duration
	name    func() string
	// ceiling and watch belong to the supervisor, which sets them when it first sees the step.
	ceiling uint64
	watch   cputime.Stopwatch
}

// begin puts what follows under the limits, until the function that it returns is called.
func (t *task) begin(allowed time.Duration, name func() string) (end func()) {
	t.current.Store(&step{start: time.Now(), allowed: allowed, name: name})
	return func() { t.current.Store(nil) }
}

// supervise calls work on so many goroutines, and cancels them all when one goes past a limit. The goroutines outlast
// single evaluations because OPA needs a deep stack, which is costly to grow.
func (l limits) supervise(ctx context.Context, workers int, work func(context.Context, *task) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tasks, failures, done := make([]task, workers), make([]error, workers), make(chan struct{})
	var running sync.WaitGroup
	for i := range tasks {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failures[i] = fmt.Errorf("internal error in a Rego rule: %v", cause)
				}
			}()
			failures[i] = work(ctx, &tasks[i])
		})
	}
	go func() {
		running.Wait()
		close(done)
	}()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for ctx.Err() == nil {
		select {
		case <-done:
			return cmp.Or(context.Cause(ctx), cmp.Or(failures...))
		case <-poll.C:
			if err := l.exceeded(tasks); err != nil {
				cancel(err)
			}
		}
	}
	select {
	case <-done:
	case <-time.After(grace):
	}
	return context.Cause(ctx)
}

// exceeded judges the step that has run longest: where memory is short, that is the one that took it.
func (l limits) exceeded(tasks []task) error {
	var oldest *step
	for i := range tasks {
		if s := tasks[i].current.Load(); s != nil && (oldest == nil || s.start.Before(oldest.start)) {
			oldest = s
		}
	}
	switch {
	case oldest == nil:
	case oldest.ceiling == 0:
		oldest.ceiling = heap() + l.memory
		oldest.watch = cputime.Start()
	case oldest.watch.Elapsed() > oldest.allowed:
		return fmt.Errorf("%s ran past the time limit of %s", oldest.name(), oldest.allowed)
	case heap() > oldest.ceiling:
		// Garbage does not count.
		if runtime.GC(); heap() > oldest.ceiling {
			return fmt.Errorf("%s needed more than the memory limit of %d MiB", oldest.name(), l.memory>>20)
		}
	}
	return nil
}

func heap() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
