package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
)

// pool holds worker processes, each started when it is first needed and replaced when it dies.
type pool struct {
	command []string
	hello   greeting
	// free bounds the renders under way, and idle holds the workers that have none.
	free chan struct{}
	lock sync.Mutex
	idle []*worker
	// overruns holds the limits that the renders of each subject ran into.
	overruns map[string][]limitError
}

// limitError says which limit a render ran into.
type limitError string

func (e limitError) Error() string { return string(e) }

// maxOverruns keeps a chart that loops from taking the whole time limit for each of its Applications.
const maxOverruns = 3

type worker struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	crash   crashWatcher
}

func newPool(command []string, hello greeting, size int) *pool {
	return &pool{command: command, hello: hello, free: make(chan struct{}, size), overruns: map[string][]limitError{}}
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
	// Two threads: one renders, and the other can always run the memory watch.
	w.process.Env = []string{"GOMAXPROCS=2", "TZ=UTC", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	w.process.Stderr = &w.crash
	in, inErr := w.process.StdinPipe()
	out, outErr := w.process.StdoutPipe()
	hello, encodeErr := encoding.Marshal(p.hello)
	if err := errors.Join(inErr, outErr, encodeErr, w.process.Start()); err != nil {
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	w.in, w.out = in, bufio.NewReaderSize(out, 64<<10)
	_ = writeFrame(in, hello) // If the worker is gone, its first request says so.
	return w, nil
}

func (p *pool) run(ctx context.Context, subject string, request []byte) (reply, error) {
	select {
	case p.free <- struct{}{}:
		defer func() { <-p.free }()
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
	p.lock.Lock()
	overruns := p.overruns[subject]
	p.lock.Unlock()
	if len(overruns) >= maxOverruns {
		return reply{}, overruns[0] + " for other Applications of this source, so it was not tried"
	}
	finished, err := p.ask(ctx, request)
	if exceeded, ok := errors.AsType[limitError](err); ok && subject != "" {
		p.lock.Lock()
		defer p.lock.Unlock()
		p.overruns[subject] = append(p.overruns[subject], exceeded)
	}
	return finished, err
}

func (p *pool) ask(ctx context.Context, request []byte) (finished reply, err error) {
	w, err := p.take()
	if err != nil {
		return reply{}, err
	}
	limits := p.hello.Limits
	ctx, cancel := context.WithTimeoutCause(ctx, limits.Time, limitError(fmt.Sprintf("rendering ran past the time limit of %s", limits.Time)))
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = w.process.Process.Kill() })
	if err = writeFrame(w.in, request); err == nil {
		err = readFrame(w.out, &finished)
	}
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
	case status == exitOutOfMemory || w.crash.outOfMemory:
		return reply{}, limitError(fmt.Sprintf("rendering needed more than the memory limit of %d MiB", limits.Memory>>20))
	default:
		return reply{}, fmt.Errorf("the process that rendered it ended with status %d", status)
	}
}

func (w *worker) stop() {
	_ = w.process.Process.Kill() // It may be dead already.
	_ = w.process.Wait()
}

func (p *pool) close() {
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
