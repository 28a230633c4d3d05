package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synclint/synclint/lint/internal/source"
)

func fileAt(url string) source.Remote { return source.Remote{Kind: source.FileRemote, URL: url} }

func TestFile(t *testing.T) {
	m := newMachine(t)
	folder := newChartFolder(t)
	files := serve(t, basicAuth(folder))
	remote := fileAt(files.withLogin(testPassword) + "/crds.yaml")
	for _, text := range []string{"kind: A", "kind: B", ""} {
		folder.write("crds.yaml", text)
		if m.fetches(remote, digestOf([]byte(text))).Unchanged || !m.fetches(remote, digestOf([]byte(text))).Unchanged {
			t.Errorf("%q: only the second run should find it unchanged", text)
		}
		m.holds(remote, source.RemoteFileName, text)
	}
	m.fails(fileAt(files.URL+"/crds.yaml"), "401")
	m.fails(fileAt("file://"+filepath.ToSlash(folder.dir)+"/crds.yaml"), "not http or https")
	m.fails(source.Remote{}, "cannot be fetched")
}

func TestOneFailureAmongSuccesses(t *testing.T) {
	m := newMachine(t)
	repository := serve(t, newChartFolder(t, "1.0.0", "3.0.0"))
	var reported []Result // Unguarded: the race detector checks that calls are serial.
	m.options.Progress = func(result Result) { reported = append(reported, result) }
	remotes := []source.Remote{demo(repository.URL, "3.0.0"), demo(repository.URL, "2.0.0"), demo(repository.URL, "1.0.0"), demo(repository.URL, "3.0.0")}
	for i, result := range New(m.options).Fetch(t.Context(), remotes) {
		if result.Remote != remotes[i] || (result.Err != nil) != (i == 1) || result.Err == nil && result.Resolved != remotes[i].Version {
			t.Errorf("result %d is %+v", i, result)
		}
	}
	if len(reported) != 3 {
		t.Errorf("reported %v, want each distinct Remote once", reported)
	}
	repository.expect(t, ".tgz", 2)
}

func TestFailureKeepsWhatWasStored(t *testing.T) {
	m := newMachine(t)
	folder := newChartFolder(t, "1.0.0")
	remote := demo(serve(t, folder).URL, "1.x")
	m.fetches(remote, "1.0.0")
	folder.list("1.1.0", "missing.tgz", "")
	if err := m.run(remote).Err; statusOf(err) != http.StatusNotFound {
		t.Errorf("error %v, want a 404", err)
	}
	m.holds(remote, "Chart.yaml", "1.0.0")
}

func TestDamagedCacheIsFilledAgain(t *testing.T) {
	m := newMachine(t)
	remote := demo(serve(t, newChartFolder(t, "1.0.0")).URL, "1.0.0")
	m.fetches(remote, "1.0.0")
	contents, err := filepath.Glob(filepath.Join(m.options.Store.Dir, "fetched", "content", "*"))
	must(t, err)
	must(t, os.Truncate(contents[0], 20))
	if m.fetches(remote, "1.0.0").Cached {
		t.Error("damaged content counted as cached")
	}
	m.holds(remote, "Chart.yaml", "1.0.0")
}

func TestUnusableCache(t *testing.T) {
	m := newMachine(t)
	remote := demo(serve(t, newChartFolder(t, "1.0.0")).URL, "1.0.0")
	m.options.Store.Dir = m.write("file", "")
	m.fails(remote, "cannot write to the cache")
	m.options.Store.Dir = ""
	m.fails(remote, "SYNCLINT_CACHE_DIR")
}

// failingAtFirst sends the first requests whose path holds part to fail.
func failingAtFirst(times int32, part string, fail http.HandlerFunc, next http.Handler) http.Handler {
	var count atomic.Int32
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, part) && count.Add(1) <= times {
			fail(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func answering(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func cutShort(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "100")
	_, _ = io.WriteString(w, "0040shallow")
}

func TestRetry(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"503": answering(http.StatusServiceUnavailable), "429": answering(http.StatusTooManyRequests), "cut short": cutShort,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			repository := serve(t, failingAtFirst(5, ".tgz", fail, newChartFolder(t, "1.0.0")))
			m.fails(demo(repository.URL, "1.0.0"), "after 3 attempts")
			repository.expect(t, ".tgz", 3)
			m.fetches(demo(repository.URL, "1.0.0"), "1.0.0")
			repository.expect(t, ".tgz", 6)
		})
	}
}

func TestBackoffGrowsAndHonoursRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // Its clock is not the real one.
		retryAfter := []time.Duration{0, 0, 20 * time.Second, time.Hour}
		var starts []time.Time
		_, err := retry(t.Context(), New(Options{Attempts: 5}).options, func(context.Context) (bool, error) {
			if starts = append(starts, time.Now()); len(starts) > len(retryAfter) {
				return true, nil
			}
			return false, &statusError{code: http.StatusTooManyRequests, retryAfter: retryAfter[len(starts)-1]}
		})
		must(t, err)
		for i, want := range [][2]float64{{0.5, 1.5}, {1, 3}, {20, 20}, {30, 30}} {
			if got := starts[i+1].Sub(starts[i]).Seconds(); got < want[0] || got > want[1] {
				t.Errorf("wait %d was %vs, want within %v", i, got, want)
			}
		}
	})
}

func neverAnswer(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestTimeLimits(t *testing.T) {
	m := newMachine(t)
	silent := serve(t, http.HandlerFunc(neverAnswer))
	remotes := []source.Remote{demo(silent.URL, "1.0.0"), source.Repository(silent.URL+"/repo.git", "main"), fileAt(silent.URL)}
	for _, remote := range remotes {
		m.options.Timeout, m.options.StallTimeout = 20*time.Millisecond, 0
		m.fails(remote, "time limit of 20ms")
		m.options.Timeout, m.options.StallTimeout = 0, 20*time.Millisecond
		m.fails(remote, "silent for 20ms", "after 3 attempts")
	}
}

func TestSizeLimit(t *testing.T) {
	m := newMachine(t)
	m.options.MaxDownload = 5000
	endless := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1000))
		}
	}))
	m.fails(demo(endless.URL, "1.0.0"), "size limit of 5000 bytes")
	endless.expect(t, "/", 1)
	m.options.MaxDownload = 0
	announced := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(source.MaxFileSize+1))
	}))
	m.fails(fileAt(announced.URL), "size limit of 32 MiB")
}

func TestCancellation(t *testing.T) {
	m := newMachine(t)
	m.options.Parallel = 2
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	repository := serve(t, failingAtFirst(1, "index.yaml", func(w http.ResponseWriter, r *http.Request) {
		cancel()
		neverAnswer(w, r)
	}, newChartFolder(t, "1.0.0")))
	fetcher := New(m.options)
	remotes := []source.Remote{demo(repository.URL, "1.0.0"), demo(repository.URL, "1.x"), demo(repository.URL, "*")}
	for _, result := range fetcher.Fetch(ctx, remotes) {
		if !errors.Is(result.Err, context.Canceled) {
			t.Errorf("%+v, want it cancelled", result)
		}
	}
	if files := m.cacheFiles(); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}
	must(t, fetcher.Fetch(t.Context(), remotes)[0].Err)
}

func TestDownloadsRunInParallel(t *testing.T) {
	m := newMachine(t)
	m.options.Parallel = 3
	var arrived sync.WaitGroup
	arrived.Add(3)
	files := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived.Done()
		arrived.Wait()
	}))
	for _, result := range New(m.options).Fetch(t.Context(), []source.Remote{fileAt(files.URL + "/a"), fileAt(files.URL + "/b"), fileAt(files.URL + "/c")}) {
		must(t, result.Err)
	}
}

func TestConcurrentRunsShareAStore(t *testing.T) {
	m := newMachine(t)
	versions := []string{"1.0.0", "2.0.0", "3.0.0", "4.0.0"}
	repository := serve(t, newChartFolder(t, versions...))
	var remotes []source.Remote
	for _, version := range versions {
		remotes = append(remotes, demo(repository.URL, version))
	}
	var runs sync.WaitGroup
	for range 6 {
		runs.Go(func() {
			for _, result := range New(m.options).Fetch(t.Context(), remotes) {
				if result.Err != nil {
					t.Error(result.Err)
				}
			}
		})
	}
	runs.Wait()
	for _, remote := range remotes {
		m.holds(remote, "Chart.yaml", remote.Version)
	}
	if files := m.cacheFiles(); len(files) != 2*len(versions) {
		t.Errorf("the cache holds %v, want a name and a content for each chart", files)
	}
}

func TestProxyVariables(t *testing.T) {
	m := newMachine(t)
	proxy := serve(t, newChartFolder(t, "1.0.0"))
	t.Setenv("HTTP_PROXY", proxy.URL)
	m.fetches(demo("http://charts.invalid", "1.0.0"), "1.0.0")
	if got := proxy.seen()[0].RequestURI; got != "http://charts.invalid/index.yaml" {
		t.Errorf("the proxy was asked for %s", got)
	}
}
