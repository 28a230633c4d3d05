package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/watch"
)

// minSettling is how long changes on disk are gathered, as a checkout makes many. An edit never waits for it.
const minSettling = 50 * time.Millisecond

// repository decides when one repository is checked: at once after an edit, which cancels the work under way, and soon
// after a change on disk, which does not.
type repository struct {
	home
	workspace *workspace
	ctx       context.Context
	stop      context.CancelFunc
	// edited and written each hold one signal, that documents or onDisk has news.
	edited, written chan struct{}
	jobs            chan func(context.Context, *checker)
	// shown is what the editor was last told. It is nil before the first run.
	shown atomic.Pointer[display]

	lock      sync.Mutex
	documents []*document
	onDisk    map[string]bool
	// interrupt ends the work under way.
	interrupt context.CancelCauseFunc
}

func newRepository(w *workspace, at home) *repository {
	ctx, stop := context.WithCancel(w.ctx)
	return &repository{
		home: at, workspace: w, ctx: ctx, stop: stop,
		edited: make(chan struct{}, 1), written: make(chan struct{}, 1),
		jobs:   make(chan func(context.Context, *checker)),
		onDisk: map[string]bool{}, interrupt: func(error) {},
	}
}

func signal(news chan<- struct{}) {
	select {
	case news <- struct{}{}:
	default:
	}
}

// setDocuments takes all that are open. Given a reason, it cancels the work under way.
func (r *repository) setDocuments(documents []*document, reason error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.documents = documents
	if reason != nil {
		r.interrupt(reason)
	}
	signal(r.edited)
}

func (r *repository) changedOnDisk(path string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.onDisk[path] = true
	signal(r.written)
}

// news is what has happened since the last check.
type news struct {
	documents []*document
	onDisk    map[string]bool
}

func (n news) hasConfig() bool {
	for path := range n.onDisk {
		if slices.Contains(configNames, filepath.Base(path)) {
			return true
		}
	}
	return false
}

// takeNews also returns a context that the next edit ends.
func (r *repository) takeNews() (context.Context, news) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.interrupt(nil)
	var ctx context.Context
	ctx, r.interrupt = context.WithCancelCause(r.ctx)
	taken := news{r.documents, r.onDisk}
	r.onDisk = map[string]bool{}
	return ctx, taken
}

func (r *repository) run() {
	editor := r.workspace.editor
	defer editor.publish(r, nil, nil)
	var once sync.Once
	cannotWatch := func(err error) {
		once.Do(func() {
			editor.show(protocol.MessageWarning, "only the editor's own changes will be followed: "+err.Error())
		})
	}
	if watcher, err := watch.Start(r.root, r.changedOnDisk, cannotWatch); err != nil {
		cannotWatch(err)
	} else {
		defer watcher.Close()
	}
	c := newChecker(r.home, r.workspace.options)
	defer c.close()

	var settled <-chan time.Time
	settling := minSettling
	for {
		var job func(context.Context, *checker)
		select {
		case <-r.ctx.Done():
			return
		case <-r.written:
			if settled == nil {
				settled = time.After(settling)
			}
			continue
		case <-settled:
			settled = nil
		case <-r.edited:
		case job = <-r.jobs:
		}
		start := time.Now()
		ctx := r.check(c)
		// A file that is written all the time, such as a log, must not take a whole core.
		settling = min(max(minSettling, time.Since(start)), time.Second)
		if job != nil {
			job(ctx, c)
		}
	}
}

// check brings the editor up to date, unless the context that it returns has ended.
func (r *repository) check(c *checker) context.Context {
	ctx, taken := r.takeNews()
	if taken.hasConfig() {
		r.workspace.refresh() // A session keeps its root, which a configuration can move.
	}
	editor := r.workspace.editor
	err := guarded(func() error {
		if err := c.check(ctx, taken); err != nil {
			return err
		}
		last := r.shown.Load()
		next := newDisplay(c, last)
		r.shown.Store(next)
		next.send(editor, r, last)
		return nil
	})
	switch {
	case errors.Is(err, errMoved):
		r.workspace.replace(r)
	case err != nil && ctx.Err() == nil:
		editor.show(protocol.MessageError, err.Error())
	}
	return ctx
}

// ask has a repository do a job when it is up to date. An edit cancels it.
func ask[Result any](
	ctx context.Context, r *repository, job func(context.Context, *checker) (Result, error),
) (Result, error) {
	var result Result
	done := make(chan error, 1)
	run := func(untilEdit context.Context, c *checker) {
		both, cancel := context.WithCancelCause(untilEdit)
		defer cancel(nil)
		defer context.AfterFunc(ctx, func() { cancel(errCancelled) })()
		err := both.Err()
		if err == nil {
			err = guarded(func() (err error) {
				result, err = job(both, c)
				return err
			})
		}
		if both.Err() != nil {
			err = context.Cause(both)
		}
		done <- err
	}
	select {
	case r.jobs <- run:
		err := <-done
		return result, err
	case <-ctx.Done():
		return result, errCancelled
	case <-r.ctx.Done():
		return result, errCancelled
	}
}
