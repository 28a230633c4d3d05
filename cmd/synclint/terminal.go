package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func useColor(w io.Writer) bool { return os.Getenv("NO_COLOR") == "" && isTerminal(w) }

// A run shorter than this shows no progress.
const progressDelay = time.Second

// progress is a line on a terminal that counts renders.
type progress struct {
	out     io.Writer
	lock    sync.Mutex
	next    time.Time
	visible bool
}

func newProgress(out io.Writer) *progress {
	if !isTerminal(out) {
		out = io.Discard
	}
	return &progress{out: out, next: time.Now().Add(progressDelay)}
}

func (p *progress) show(renders int) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if now := time.Now(); now.After(p.next) {
		p.next, p.visible = now.Add(100*time.Millisecond), true
		fmt.Fprintf(p.out, "\rRendering: %d done", renders)
	}
}

func (p *progress) clear() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.visible {
		p.visible = false
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
