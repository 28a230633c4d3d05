// Package engine runs renders: once each, from the cache if their inputs are unchanged, and in worker processes that
// can be stopped.
package engine

import (
	"runtime"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// Limits bounds one render in a worker.
type Limits struct {
	// Time is CPU time, so that a busy machine gives the same result.
	Time   time.Duration
	Memory uint64
	// Wait is the time on the clock after which a worker is taken to hang. The default is defaultWait.
	Wait time.Duration
}

// DefaultLimits are far above what the largest public charts need.
var DefaultLimits = Limits{Time: 20 * time.Second, Memory: 1 << 30}

// Options configures an Engine.
type Options struct {
	// Worker is the command that calls Serve. Without one, renders run in this process, and without limits.
	Worker []string
	Limits Limits
	// Cache may be nil.
	Cache *Cache
	// Done is called, from any goroutine, after each render that had to run.
	Done func()
}

// Engine holds the workers and the cache, for any number of trees. It is safe for concurrent use.
type Engine struct {
	options Options
	pool    *pool
}

// New returns an Engine. Its workers start when they are needed, and run until StopWorkers.
func New(options Options) *Engine {
	e := &Engine{options: options}
	if len(options.Worker) > 0 {
		e.pool = newPool(options.Worker, options.Limits, runtime.GOMAXPROCS(0))
		sandboxJQ(options.Worker)
	}
	return e
}

// StopWorkers stops the idle workers. A later render starts them again.
func (e *Engine) StopWorkers() {
	if e.pool != nil {
		e.pool.stopIdle()
	}
}

var (
	encoding, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode()
	decoding, _ = cbor.DecOptions{MaxArrayElements: 1 << 30, MaxMapPairs: 1 << 30, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)
