// Package engine runs renders: once each, from the cache if their inputs are unchanged, and in worker processes that
// can be stopped.
package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Request is one of three kinds of render.
type Request struct {
	Source *render.Request
	Set    *appset.Request
	File   *loose.Request
	// Query is no render, and only the sandbox sends one.
	Query *jq.Query `cbor:",omitempty"`
}

// reply is a finished render.
type reply struct {
	// Result is an encoded output.Result.
	Result []byte
	Inputs []source.Input
	// Answers sums up what the inputs said. It is zero for a result that must not be cached.
	Answers source.Digest
	// Spent is set by a worker that holds so many charts that its next render might be blamed for their memory.
	Spent bool
}

// Limits bounds one render in a worker.
type Limits struct {
	Time   time.Duration
	Memory uint64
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
	// Done is called, from any goroutine, after each render that was not in the cache.
	Done func()
}

// Engine runs renders. It is safe for concurrent use.
type Engine struct {
	workspace *source.Workspace
	options   Options
	local     executor
	pool      *pool
	results   sync.Map // source.Digest to func() *output.Result

	// Rendered and Reused count the renders that ran and those that the cache answered.
	Rendered, Reused atomic.Int64
}

// New returns an Engine, which must be closed.
func New(workspace *source.Workspace, options Options) *Engine {
	e := &Engine{workspace: workspace, options: options, local: executor{workspace: workspace}}
	if len(options.Worker) > 0 {
		e.pool = newPool(options.Worker, greeting{workspace.Spec, options.Limits}, runtime.GOMAXPROCS(0))
		sandboxJQ(options.Worker)
	}
	return e
}

// Close stops the workers.
func (e *Engine) Close() {
	if e.pool != nil {
		e.pool.close()
	}
}

var (
	encoding, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode()
	decoding, _ = cbor.DecOptions{MaxArrayElements: 1 << 30, MaxMapPairs: 1 << 30, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// Run returns a render's result, which callers share and must not change.
func (e *Engine) Run(ctx context.Context, request Request) *output.Result {
	encoded, err := encoding.Marshal(request)
	if err != nil {
		return failed(err)
	}
	key := source.Digest(sha256.Sum256(encoded))
	result, _ := e.results.LoadOrStore(key, sync.OnceValue(func() *output.Result {
		data, cached := e.options.Cache.render(key, e.workspace)
		if cached {
			e.Reused.Add(1)
		} else {
			finished := e.execute(ctx, request, encoded)
			e.options.Cache.putRender(key, finished)
			data = finished.Result
			if e.Rendered.Add(1); e.options.Done != nil {
				e.options.Done()
			}
		}
		result := &output.Result{Digest: sha256.Sum256(data), Size: len(data)}
		if err := decoding.Unmarshal(data, result); err != nil {
			return failed(err)
		}
		return result
	}))
	return result.(func() *output.Result)()
}

func (e *Engine) execute(ctx context.Context, request Request, encoded []byte) reply {
	if e.pool == nil || e.isHarmless(request) {
		return e.local.execute(request)
	}
	finished, err := e.pool.run(ctx, request.subject(), encoded)
	if exceeded, ok := errors.AsType[limitError](err); ok {
		return uncached(&output.Result{Gaps: []output.Gap{output.Limit(string(exceeded))}})
	} else if err != nil {
		return uncached(failed(err))
	}
	return finished
}

// maxHarmlessSize is the largest YAML file that this process parses itself. Dense text takes 200 times its size.
const maxHarmlessSize = 256 << 10

// isHarmless reports whether a request runs no code and needs little memory.
func (e *Engine) isHarmless(request Request) bool {
	if request.File == nil || loose.IsJinja(request.File.Path) {
		return false
	}
	data, _ := e.workspace.Local.Read(request.File.Path) // The render reports the error.
	return len(data) <= maxHarmlessSize
}

// subject is the same for all requests that run the same templates. It is empty if no other request does.
func (r Request) subject() string {
	if r.Source == nil {
		return ""
	}
	return r.Source.From.String() + " " + manifest.String(r.Source.Source, "path")
}

func failed(cause any) *output.Result {
	reason := fmt.Sprintf("the renderer failed: %v", cause)
	gap := output.NewGap(output.ErrorGap, reason, output.Advice{Action: output.ReportBug})
	return &output.Result{Gaps: []output.Gap{gap}}
}

func uncached(result *output.Result) reply {
	data, _ := encoding.Marshal(result) // It holds only strings.
	return reply{Result: data}
}

// executor renders in this process.
type executor struct {
	workspace *source.Workspace
	renderer  render.Renderer
}

func (x *executor) execute(request Request) (finished reply) {
	recorder := x.workspace.Record()
	defer func() {
		if cause := recover(); cause != nil { // The libraries panic on some malformed input.
			result := failed(cause)
			redact(result, request, recorder)
			finished = uncached(result)
		}
	}()
	var result *output.Result
	switch {
	case request.Source != nil:
		result = x.renderer.Render(*request.Source, recorder)
	case request.Set != nil:
		result = appset.Generate(*request.Set, recorder)
	default:
		result = loose.Read(*request.File, recorder)
	}
	finished.Inputs = recorder.Inputs()
	redact(result, request, recorder)
	var err error
	if finished.Result, err = encoding.Marshal(result); err != nil {
		return uncached(failed(err))
	}
	if !recorder.Unrepeatable {
		finished.Answers = answers(x.workspace, finished.Inputs)
	}
	return finished
}

func answers(workspace *source.Workspace, inputs []source.Input) source.Digest {
	all := make([]byte, 0, len(inputs)*sha256.Size)
	for _, input := range inputs {
		answer := workspace.Answer(input)
		all = append(all, answer[:]...)
	}
	return sha256.Sum256(all)
}
