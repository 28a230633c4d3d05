// Package fetch fills the cache with charts, artifacts, repositories and files. It is the only code that uses the
// network.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/synclint/synclint/lint/internal/source"
)

// Options configures a Fetcher. Only Store is required.
type Options struct {
	Store source.Store
	// Mappings name mirrors. What a mirror serves is stored under the Remote that was asked for.
	Mappings []source.Mapping
	// Progress is called as each distinct Remote ends, never twice at once.
	Progress func(Result)
	// Parallel is how many Remotes one call of Fetch works on at a time. The default is 8.
	Parallel int
	// Attempts is how often a download is tried while it fails in a way that may pass. The default is 3.
	Attempts int
	// Backoff is about how long the first retry waits; each later one waits twice as long. The default is a second.
	Backoff time.Duration
	// Timeout limits one attempt. The default is ten minutes.
	Timeout time.Duration
	// StallTimeout limits how long a server may be silent. The default is 30 seconds.
	StallTimeout time.Duration
	// MaxDownload, if set, lowers the size limit of every kind of download to that many bytes.
	MaxDownload int64
}

// Result is the outcome for one Remote.
type Result struct {
	Remote source.Remote
	// Resolved is the exact version, commit or digest.
	Resolved string
	// Cached is set if the content was there and cannot change, so no server was asked.
	Cached bool
	// Unchanged is set if the server was asked, and the name still stands for what was there.
	Unchanged bool
	// Err gives the cause and, where one is known, the cure. It does not repeat the Remote, and its text is one line
	// without credentials.
	Err error
}

// Fetcher downloads Remotes into a Store. It is safe for concurrent use.
type Fetcher struct {
	options      Options
	transport    *http.Transport
	repositories func() ([]helmRepository, error)
	registries   func() *registryLogins
	indexes      memo[*chartRepository]
	reporting    sync.Mutex
}

// New returns a Fetcher. It reads no file and opens no connection.
func New(options Options) *Fetcher {
	options.Parallel = positiveOr(options.Parallel, 8)
	options.Attempts = positiveOr(options.Attempts, 3)
	options.Backoff = positiveOr(options.Backoff, time.Second)
	options.Timeout = positiveOr(options.Timeout, 10*time.Minute)
	options.StallTimeout = positiveOr(options.StallTimeout, 30*time.Second)
	return &Fetcher{
		options:      options,
		transport:    newTransport(options.StallTimeout),
		repositories: sync.OnceValues(loadHelmRepositories),
		registries:   sync.OnceValue(loadRegistryLogins),
	}
}

func positiveOr[T ~int | ~int64](value, fallback T) T { return cmp.Or(max(value, 0), fallback) }

// Fetch fetches the Remotes and returns their Results in the same order. A failure does not stop the others, and
// leaves what the Store had for that Remote, unless the server says that it does not exist: the Store then keeps that
// answer. Once ctx ends, the remaining Results carry its error.
func (f *Fetcher) Fetch(ctx context.Context, remotes []source.Remote) []Result {
	defer f.transport.CloseIdleConnections()
	results := make([]Result, len(remotes))
	first := map[source.Remote]int{}
	slots := make(chan struct{}, f.options.Parallel)
	var workers sync.WaitGroup
	for i, remote := range remotes {
		if _, repeated := first[remote]; repeated {
			continue
		}
		first[remote] = i
		slots <- struct{}{}
		workers.Go(func() {
			defer func() { <-slots }()
			results[i] = f.fetch(ctx, remote)
			f.report(results[i])
		})
	}
	workers.Wait()
	for i, remote := range remotes {
		results[i] = results[first[remote]]
	}
	return results
}

func (f *Fetcher) report(result Result) {
	if f.options.Progress != nil {
		f.reporting.Lock()
		defer f.reporting.Unlock()
		f.options.Progress(result)
	}
}

func (f *Fetcher) fetch(ctx context.Context, remote source.Remote) Result {
	if err := ctx.Err(); err != nil {
		return Result{Remote: remote, Err: err}
	}
	if f.options.Store.Dir == "" {
		return Result{Remote: remote, Err: errors.New("there is no cache directory; set SYNCLINT_CACHE_DIR")}
	}
	stored, ok := f.options.Store.Get(remote)
	if remote.Kind == source.GitRemote && stored.Format != source.CommitArchive {
		ok = false // An earlier release stored it, without its submodules.
	}
	if !ok {
		stored = source.Fetched{}
	} else if isPinned(remote, stored) {
		return Result{Remote: remote, Resolved: stored.Resolved, Cached: true}
	}
	content, err := f.download(ctx, remote, stored)
	unchanged := ok && content.Format == stored.Format && content.Resolved == stored.Resolved && string(content.Data) == string(stored.Data)
	if err == nil && !unchanged {
		err = f.store(remote, content)
	}
	if isAbsent(err) {
		err = errors.Join(err, f.storeAbsence(remote, err))
	}
	if err != nil {
		return Result{Remote: remote, Err: presentable{err}}
	}
	return Result{Remote: remote, Resolved: content.Resolved, Unchanged: unchanged}
}

// download returns what a Remote stands for now. It reuses stored if that is still the same content.
func (f *Fetcher) download(ctx context.Context, remote source.Remote, stored source.Fetched) (source.Fetched, error) {
	address := source.Mirrored(f.options.Mappings, remote.URL)
	switch remote.Kind {
	case source.ChartRemote:
		return f.chart(ctx, remote, stored)
	case source.OCIRemote:
		return f.artifact(ctx, address, remote.Version, stored)
	case source.GitRemote:
		return f.revision(ctx, address, remote, stored)
	case source.FileRemote:
		return f.file(ctx, address)
	}
	return source.Fetched{}, fmt.Errorf("a source of kind %q cannot be fetched", remote.Kind)
}

func (f *Fetcher) storeAbsence(remote source.Remote, answer error) error {
	return f.options.Store.PutAbsence(remote, source.Absence{
		Answer:     presentable{answer}.Error(),
		FromMirror: source.Mirrored(f.options.Mappings, remote.URL) != remote.URL,
	})
}

// store refuses a chart that is none, since an exact version is never fetched again.
func (f *Fetcher) store(remote source.Remote, content source.Fetched) error {
	if content.Format == source.ChartArchive {
		chart, err := source.UnpackChart(content.Data)
		if err != nil {
			return fmt.Errorf("the download is not a usable chart: %w", err)
		}
		if _, kind := chart.Stat("Chart.yaml"); kind != source.File {
			return errors.New("the download is not a usable chart: it has no Chart.yaml")
		}
	}
	return f.options.Store.Put(remote, content)
}
