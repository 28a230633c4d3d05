package engine

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// TestMain lets the test binary stand for a worker, sound or not.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve":
		if Serve() != nil {
			os.Exit(2)
		}
	case "late": // As on a machine that is too busy to run it.
		time.Sleep(300 * time.Millisecond)
		if Serve() != nil {
			os.Exit(2)
		}
	case "sleep":
		time.Sleep(time.Hour)
	case "crash":
		panic("a message that quotes hunter2")
	case "flood":
		os.Stdout.Write(bytes.Repeat([]byte{0x7F}, 8))
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func workerThat(t *testing.T, does string) []string {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	return []string{program, does}
}

func write(t *testing.T, root, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
	must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
}

const (
	chart = "apiVersion: v2\nname: a\nversion: 1.0.0\n"
	loop  = "{{ range until 9999 }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}"
)

func named(name string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + "}\n"
}

// repository has the sources plain and endless.
func repository(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	write(t, root, "plain/a.yaml", named("first"))
	write(t, root, "endless/Chart.yaml", chart)
	write(t, root, "endless/templates/a.yaml", loop)
	return root
}

func start(t *testing.T, root string, options Options) *Renders {
	t.Helper()
	workspace, err := source.Open(source.Spec{Root: root})
	must(t, err)
	if options.Limits == (Limits{}) {
		options.Limits = Limits{Time: time.Minute, Memory: 1 << 30}
	}
	e := New(options)
	t.Cleanup(e.StopWorkers)
	return e.Open(workspace)
}

func requestFor(path, name string) Request {
	return Request{Source: &render.Request{Source: manifest.Object{"path": path}, Name: name, Cluster: helm.Cluster{KubeVersion: "1.33.0"}}}
}

func wantObject(t *testing.T, result *output.Result, name string) {
	t.Helper()
	if len(result.Objects) != 1 || result.Objects[0].Body.Name() != name {
		t.Errorf("want the object %s, got %.500s", name, fmt.Sprintf("%+v", result))
	}
}

func wantGap(t *testing.T, result *output.Result, kind output.GapKind, reason string) {
	t.Helper()
	if len(result.Gaps) != 1 || result.Gaps[0].Kind != kind || !strings.HasSuffix(result.Gaps[0].Reason, reason) {
		t.Errorf("want a gap of kind %s for %q, got %+v", kind, reason, result)
	}
}

func TestEachRequestRunsOnceAndWorkersAgree(t *testing.T) {
	root := repository(t)
	here, there := start(t, root, Options{}), start(t, root, Options{Worker: workerThat(t, "serve")})
	result := there.Run(t.Context(), requestFor("plain", "a"))
	if wantObject(t, result, "first"); there.Run(t.Context(), requestFor("plain", "a")) != result || there.Rendered.Load() != 1 {
		t.Error("it was rendered twice")
	}
	if here.Run(t.Context(), requestFor("plain", "a")).Digest != result.Digest {
		t.Error("a worker gives another result")
	}
}

func TestEndlessChartIsTriedThreeTimesAndNeverCached(t *testing.T) {
	root, dir := repository(t), t.TempDir()
	cache := OpenCache(dir, root)
	e := start(t, root, Options{Worker: workerThat(t, "serve"), Cache: cache, Limits: Limits{Time: 100 * time.Millisecond, Memory: 1 << 30}})
	for _, name := range []string{"a", "b", "c"} {
		wantGap(t, e.Run(t.Context(), requestFor("endless", name)), output.LimitGap, "time limit of 100ms")
	}
	wantGap(t, e.Run(t.Context(), requestFor("endless", "d")), output.LimitGap, "time limit of 100ms for other Applications of this source, so it was not tried")
	must(t, cache.Save())
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Error("it was cached")
	}
	e.engine.pool.limits.Time = time.Minute
	wantObject(t, e.Run(t.Context(), requestFor("plain", "a")), "first")
}

func TestWaitingDoesNotCountAgainstTheTimeLimit(t *testing.T) {
	limits := Limits{Time: 250 * time.Millisecond, Memory: 1 << 30}
	e := start(t, repository(t), Options{Worker: workerThat(t, "late"), Limits: limits})
	wantObject(t, e.Run(t.Context(), requestFor("plain", "a")), "first")
}

func TestWorkerThatSleepsIsStopped(t *testing.T) {
	limits := Limits{Time: time.Hour, Memory: 1 << 30, Wait: 50 * time.Millisecond}
	e := start(t, repository(t), Options{Worker: workerThat(t, "sleep"), Limits: limits})
	wantGap(t, e.Run(t.Context(), requestFor("plain", "a")), output.LimitGap, "did not end within 50ms")
}

func TestCancellingStopsAWorker(t *testing.T) {
	e := start(t, repository(t), Options{Worker: workerThat(t, "serve"), Limits: Limits{Time: time.Hour, Memory: 1 << 30}})
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(100*time.Millisecond, cancel).Stop()
	wantGap(t, e.Run(ctx, requestFor("endless", "a")), output.ErrorGap, "context canceled")
}

func TestBrokenWorkers(t *testing.T) {
	run := func(command []string) *output.Result {
		return start(t, repository(t), Options{Worker: command}).Run(t.Context(), requestFor("plain", "a"))
	}
	wantGap(t, run(workerThat(t, "crash")), output.ErrorGap, "the process that rendered it ended with status 2")
	wantGap(t, run(workerThat(t, "flood")), output.LimitGap, "render size limit of 256 MiB")
	if gaps := run([]string{filepath.Join(t.TempDir(), "gone")}).Gaps; len(gaps) != 1 || !strings.Contains(gaps[0].Reason, "cannot start a worker process") {
		t.Errorf("got %+v", gaps)
	}
}

func TestChartsThatAWorkerKeepsDoNotCountAgainstLaterRenders(t *testing.T) {
	root := t.TempDir()
	e := start(t, root, Options{Worker: workerThat(t, "serve"), Limits: Limits{Time: time.Minute, Memory: 192 << 20}})
	var names []string
	for i := range 20 {
		name := fmt.Sprint("c", i)
		names = append(names, name)
		write(t, root, name+"/Chart.yaml", chart)
		write(t, root, name+"/templates/a.yaml", named(name))
		write(t, root, name+"/large", "")
		must(t, os.Truncate(filepath.Join(root, name, "large"), 12<<20))
	}
	for _, name := range names {
		wantObject(t, e.Run(t.Context(), requestFor(name, name)), name)
	}
}

func TestJQCannotTakeThisProcessesMemory(t *testing.T) {
	sandboxJQ(workerThat(t, "serve"))
	// The comment makes it a new program, as one that has been stopped stays so.
	program, err := jq.Compile(fmt.Sprintf(`"x" * .n | length # %q`, t.TempDir()))
	must(t, err)
	if outputs, err := program.Run(time.Minute, manifest.Map{"n": 3}); err != nil || !manifest.Equal(outputs, []any{3}) {
		t.Errorf("got %v, %v", outputs, err)
	}
	if _, err := program.Run(time.Minute, manifest.Map{"n": 2_000_000_000}); err == nil || !strings.Contains(err.Error(), " limit of ") {
		t.Errorf("got %v", err)
	}
}
