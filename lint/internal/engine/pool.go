package engine

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/synclint/synclint/lint/internal/source"
)

// pool holds worker processes, each started when it is first needed and replaced when it dies.
type pool struct {
	command []string
	limits  Limits
	// free bounds the renders under way, and idle holds the workers that have none.
	free chan struct{}
	lock sync.Mutex
	idle []*worker
}

// defaultWait lets a render use all its CPU time on a machine that gives it a thirtieth of a core.
const defaultWait = 10 * time.Minute

// limitError says which limit a render ran into.
type limitError string

func (e limitError) Error() string { return string(e) }

type worker struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	crash   crashWatcher
	// spec is the workspace that it has open.
	spec *source.Spec
}

func newPool(command []string, limits Limits, size int) *pool {
	return &pool{command: command, limits: limits, free: make(chan struct{}, size)}
}

func (p *pool) take() (*worker, error) {
	p.lock.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		p.lock.Unlock()
		return w, nil
	}
	p.lock.Unlock()
	w := &worker{process: exec.Command(p.command[0], p.command[1:]...)}
	// Two threads: one renders, and the other can always run the watch.
	w.process.Env = []string{"GOMAXPROCS=2", "TZ=UTC", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	w.process.Stderr = &w.crash
	in, inErr := w.process.StdinPipe()
	out, outErr := w.process.StdoutPipe()
	hello, encodeErr := encoding.Marshal(p.limits)
	if err := errors.Join(inErr, outErr, encodeErr, w.process.Start()); err != nil {
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	w.in, w.out = in, bufio.NewReaderSize(out, 64<<10)
	_ = writeFrame(in, hello) // If the worker is gone, its first request says so.
	return w, nil
}

// reserve waits until fewer requests are under way than the pool has room for.
func (p *pool) reserve(ctx context.Context) (release func(), err error) {
	select {
	case p.free <- struct{}{}:
		return func() { <-p.free }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// run has a reserved worker answer a request. spec is the workspace that it is about, and nil for a jq query.
func (p *pool) run(ctx context.Context, spec *source.Spec, request []byte) (finished reply, err error) {
	w, err := p.take()
	if err != nil {
		return reply{}, err
	}
	limits := p.limits
	wait := cmp.Or(limits.Wait, defaultWait)
	ctx, cancel := context.WithTimeoutCause(ctx, wait, limitError(fmt.Sprintf("rendering did not end within %s", wait)))
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = w.process.Process.Kill() })
	finished, err = w.ask(spec, request)
	if spare() && err == nil {
		if finished.Spent {
			w.stop()
			return finished, nil
		}
		p.lock.Lock()
		defer p.lock.Unlock()
		p.idle = append(p.idle, w)
		return finished, nil
	}
	w.stop()
	switch status := w.process.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return reply{}, context.Cause(ctx)
	case errors.Is(err, errReplyTooLarge):
		return reply{}, err
	case status == exitOutOfTime:
		return reply{}, limitError(fmt.Sprintf("rendering ran past the time limit of %s", limits.Time))
	case status == exitOutOfMemory || w.crash.outOfMemory:
		return reply{}, limitError(fmt.Sprintf("rendering needed more than the memory limit of %d MiB", limits.Memory>>20))
	default:
		return reply{}, fmt.Errorf("the process that rendered it ended with status %d", status)
	}
}

func (w *worker) ask(spec *source.Spec, request []byte) (finished reply, err error) {
	if spec != w.spec {
		w.spec = spec
		opening, _ := encoding.Marshal(Request{Workspace: spec}) // It holds only strings and bytes.
		_ = writeFrame(w.in, opening)                            // If the worker is gone, the request says so.
	}
	if err := writeFrame(w.in, request); err != nil {
		return finished, err
	}
	err = readFrame(w.out, &finished)
	return finished, err
}

func (w *worker) stop() {
	_ = w.process.Process.Kill() // It may be dead already.
	_ = w.process.Wait()
}

func (p *pool) stopIdle() {
	p.lock.Lock()
	defer p.lock.Unlock()
	var stopping sync.WaitGroup
	for _, w := range p.idle {
		stopping.Go(w.stop)
	}
	stopping.Wait()
	p.idle = nil
}

// crashWatcher discards a worker's standard error, which may quote manifests, but notes how it died.
type crashWatcher struct{ outOfMemory bool }

func (c *crashWatcher) Write(text []byte) (int, error) {
	for _, sign := range []string{"out of memory", "stack overflow", "cannot allocate memory"} {
		c.outOfMemory = c.outOfMemory || bytes.Contains(text, []byte(sign))
	}
	return len(text), nil
}
