package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Renders holds the decoded renders of one tree, and follows that tree as it changes. Run is safe for concurrent use,
// but no other method may be called beside it.
type Renders struct {
	engine    *Engine
	workspace *source.Workspace
	// spec is what workers open. Each state of the tree has its own, so that they can tell it from the last.
	spec  *source.Spec
	local *executor
	// SparesCache keeps new renders out of the cache.
	SparesCache bool

	lock  sync.Mutex
	slots map[source.Digest]*slot
	// readers leads from each file to the requests that read it.
	readers  source.Index[source.Digest]
	overruns map[string][]limitError

	// Rendered and Reused count, for the current state, the renders that ran and those that the cache answered.
	Rendered, Reused atomic.Int64
}

// slot is the render of one request.
type slot struct {
	// lock is held while the render is checked or made.
	lock sync.Mutex
	kept
	// isCurrent is unset while a change may have reached it, and isUsed until it is asked for after a Sweep.
	isCurrent, isUsed bool
}

// kept is a decoded result, with the inputs that it follows from and the sum of what they said.
type kept struct {
	result  *output.Result
	inputs  inputs
	answers source.Digest
}

func (k kept) isRepeatable() bool { return k.answers != source.Digest{} }

// Open starts on a tree.
func (e *Engine) Open(workspace *source.Workspace) *Renders {
	r := &Renders{engine: e, slots: map[source.Digest]*slot{}}
	r.enter(workspace)
	return r
}

func (r *Renders) enter(workspace *source.Workspace) {
	r.workspace = workspace
	r.spec = new(workspace.Spec)
	r.local = &executor{workspace: workspace}
	r.overruns = map[string][]limitError{}
	r.Rendered.Store(0)
	r.Reused.Store(0)
}

// Fork starts on another tree, such as a base revision. It shares each render whose inputs are the same there.
func (r *Renders) Fork(workspace *source.Workspace) *Renders {
	fork := r.engine.Open(workspace)
	for request, s := range r.slots {
		fork.slots[request] = &slot{kept: s.kept}
	}
	return fork
}

// Advance moves on to the tree's next state. Only the renders that the changes reach will be checked again.
func (r *Renders) Advance(workspace *source.Workspace, changes source.Changes) {
	r.enter(workspace)
	// The index is filled only now, as most runs never get here.
	for request, s := range r.slots {
		if !s.isRepeatable() {
			s.isCurrent = false
		} else if s.isCurrent && !r.readers.Has(request) {
			r.readers.Add(request, s.inputs, workspace)
		}
	}
	for request := range r.readers.Reached(changes) {
		r.slots[request].isCurrent = false
		r.readers.Remove(request)
	}
}

// Sweep forgets the renders that nobody has asked for since the last Sweep.
func (r *Renders) Sweep() {
	for request, s := range r.slots {
		if !s.isUsed {
			delete(r.slots, request)
			r.readers.Remove(request)
		}
		s.isUsed = false
	}
}

// Run returns a render's result, which callers share and must not change.
func (r *Renders) Run(ctx context.Context, request Request) *output.Result {
	encoded, err := encoding.Marshal(request)
	if err != nil {
		return failed(err)
	}
	key := source.Digest(sha256.Sum256(encoded))
	s := r.slotFor(key)
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.isCurrent && !r.stillHolds(s.kept) {
		s.kept = decode(r.obtain(ctx, key, request, encoded))
	}
	s.isCurrent, s.isUsed = true, true
	return s.result
}

func (r *Renders) slotFor(request source.Digest) *slot {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.slots[request] == nil {
		r.slots[request] = &slot{}
	}
	return r.slots[request]
}

func (r *Renders) stillHolds(k kept) bool {
	return k.isRepeatable() && k.inputs.answers(r.workspace) == k.answers
}

func decode(finished reply) kept {
	result := &output.Result{Digest: sha256.Sum256(finished.Result)}
	if err := decoding.Unmarshal(finished.Result, result); err != nil {
		return kept{result: failed(err)}
	}
	return kept{result, finished.Inputs, finished.Answers}
}

// obtain takes a render from the cache, or makes it.
func (r *Renders) obtain(ctx context.Context, key source.Digest, request Request, encoded []byte) reply {
	options := r.engine.options
	if cached, found := options.Cache.render(key, r.workspace); found {
		r.Reused.Add(1)
		return cached
	}
	finished := r.execute(ctx, request, encoded)
	if !r.SparesCache {
		options.Cache.putRender(key, finished)
	}
	r.Rendered.Add(1)
	if options.Done != nil {
		options.Done()
	}
	return finished
}

func (r *Renders) execute(ctx context.Context, request Request, encoded []byte) reply {
	if r.engine.pool == nil || r.isHarmless(request) {
		return r.local.execute(request)
	}
	finished, err := r.inWorker(ctx, request.subject(), encoded)
	if exceeded, ok := errors.AsType[limitError](err); ok {
		return uncached(&output.Result{Gaps: []output.Gap{output.Limit(string(exceeded))}})
	} else if err != nil {
		return uncached(failed(err))
	}
	return finished
}

// maxOverruns keeps a chart that loops from taking the whole time limit for each of its Applications.
const maxOverruns = 3

func (r *Renders) inWorker(ctx context.Context, subject string, request []byte) (reply, error) {
	release, err := r.engine.pool.reserve(ctx)
	if err != nil {
		return reply{}, err
	}
	defer release()
	r.lock.Lock()
	overruns := r.overruns[subject]
	r.lock.Unlock()
	if len(overruns) >= maxOverruns {
		return reply{}, overruns[0] + " for other Applications of this source, so it was not tried"
	}
	finished, err := r.engine.pool.run(ctx, r.spec, request)
	if exceeded, ok := errors.AsType[limitError](err); ok && subject != "" {
		r.lock.Lock()
		defer r.lock.Unlock()
		r.overruns[subject] = append(r.overruns[subject], exceeded)
	}
	return finished, err
}

// maxHarmlessSize is the largest YAML file that this process parses itself. Dense text takes 200 times its size.
const maxHarmlessSize = 256 << 10

// isHarmless reports whether a request runs no code and needs little memory.
func (r *Renders) isHarmless(request Request) bool {
	if request.File == nil || loose.IsJinja(request.File.Path) {
		return false
	}
	data, _ := r.workspace.Local.Read(request.File.Path) // The render reports the error.
	return len(data) <= maxHarmlessSize
}
