package engine

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/synclint/synclint/internal/cputime"
	"github.com/synclint/synclint/lint/internal/limit"
	"github.com/synclint/synclint/lint/internal/source"
)

// A worker's exit status when it passes a limit.
const (
	exitOutOfMemory = 42
	exitOutOfTime   = 43
)

// maxReplySize bounds what one render can make the main process hold.
const maxReplySize = 256 << 20

const errReplyTooLarge = limitError("its output is over the render size limit of 256 MiB")

func writeFrame(to io.Writer, data []byte) error {
	_, err := to.Write(append(binary.LittleEndian.AppendUint64(make([]byte, 0, 8+len(data)), uint64(len(data))), data...))
	return err
}

func readFrame(from io.Reader, into any) error {
	var header [8]byte
	if _, err := io.ReadFull(from, header[:]); err != nil {
		return err
	}
	size := binary.LittleEndian.Uint64(header[:])
	if size > maxReplySize {
		return errReplyTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(from, data); err != nil {
		return err
	}
	return decoding.Unmarshal(data, into)
}

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("synclint does not use the network while it renders")
}

// Serve makes this process a worker: it renders the requests on standard input until that closes.
func Serve() error {
	in, out := bufio.NewReader(os.Stdin), os.Stdout
	os.Stdout = os.Stderr // Whatever a library prints must stay out of the replies.
	// The renderers are written never to download; this holds even if one is wrong. The empty environment that a
	// worker starts with does the same for programs, as no PATH finds them.
	http.DefaultTransport = noNetwork{}

	var limits Limits
	if err := readFrame(in, &limits); err != nil {
		return err
	}
	debug.SetMaxStack(int(limits.Memory / 4))
	limit.RelaxCollector(96<<20, limits.Memory*3/4)
	var underWay atomic.Pointer[cputime.Stopwatch]
	go watch(limits, os.Getppid(), &underWay)
	var renderer *executor
	for {
		var request Request
		if err := readFrame(in, &request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if request.Workspace != nil {
			workspace, err := source.Open(*request.Workspace)
			if err != nil {
				return err
			}
			renderer = &executor{workspace: workspace}
			continue
		}
		underWay.Store(new(cputime.Start()))
		var finished reply
		if request.Query != nil {
			finished = answerQuery(*request.Query)
		} else {
			finished = renderer.execute(request)
		}
		finished.Spent = finished.Spent || limit.Live() > limits.Memory/4
		data, err := encoding.Marshal(finished)
		underWay.Store(nil)
		if err == nil {
			err = writeFrame(out, data)
		}
		if err != nil {
			return err
		}
	}
}

// watch ends this process when it passes a limit. underWay times the request that is being answered, if there is one.
func watch(limits Limits, parent int, underWay *atomic.Pointer[cputime.Stopwatch]) {
	for range time.Tick(limit.PollInterval) {
		// A worker that loops reads nothing, and so would never notice that synclint was killed.
		if limit.Heap() > limits.Memory || os.Getppid() != parent {
			os.Exit(exitOutOfMemory)
		}
		if request := underWay.Load(); request != nil && request.Elapsed() > limits.Time {
			os.Exit(exitOutOfTime)
		}
	}
}
