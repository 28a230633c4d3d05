package lint_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

func startSession(t testing.TB, config *lint.Config) *lint.Session {
	t.Helper()
	session, err := lint.NewSession(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

// fleetOnOneChart has a root whose Applications each give one chart a values file of their own.
func fleetOnOneChart(t testing.TB, size int) *fixture.Repository {
	files := fileSet{
		"root.yaml":                fixture.Application("root", "apps"),
		"chart/Chart.yaml":         chartYAML,
		"chart/templates/map.yaml": configMap + "data: {name: {{ .Values.name | quote }}}\n",
	}
	for i := range size {
		name := fmt.Sprint("app-", i)
		files["apps/"+name+".yaml"] = fixture.Application(name, "chart, helm: {valueFiles: [/values/"+name+".yaml]}")
		files["values/"+name+".yaml"] = "name: " + name + "\n"
	}
	return fixture.Write(t, files)
}

func redo(t testing.TB, session *lint.Session, all []*lint.Rule) (renders, verdicts int) {
	t.Helper()
	renders, verdicts, err := session.Redo(t.Context(), all)
	if err != nil {
		t.Fatal(err)
	}
	return renders, verdicts
}

func TestAnEditRedoesOnlyWhatItReaches(t *testing.T) {
	const size = 5
	repository := fleetOnOneChart(t, size)
	session := startSession(t, repository.Config(t))
	redo(t, session, rules.All())
	for _, c := range []struct {
		path, content     string
		renders, verdicts int
	}{
		{"README.md", "Nothing reads this.", 0, 0},
		{"values/app-0.yaml", "name: other\n", 1, 1},
		{"values/app-0.yaml", "name: other # The render comes out the same.\n", 1, 0},
		{"values/unused.yaml", "name: new\n", 0, 0},
		{"chart/templates/map.yaml", misspelt, size, size},
	} {
		repository.Put(t, c.path, c.content)
		session.Changed(c.path)
		if renders, verdicts := redo(t, session, rules.All()); renders != c.renders || verdicts != c.verdicts {
			t.Errorf("%s: got %d renders and %d verdicts, want %d and %d", c.path, renders, verdicts, c.renders, c.verdicts)
		}
	}
}

func BenchmarkSessionEdit(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			session := startSession(b, fleetOnOneChart(b, size).Config(b))
			all := rulesIn(b, session.Files())
			redo(b, session, all)
			var renders, verdicts, edits int
			for b.Loop() {
				edits++
				session.Edit("values/app-0.yaml", fmt.Appendf(nil, "name: edit-%d\n", edits))
				rendered, judged := redo(b, session, all)
				renders += rendered
				verdicts += judged
			}
			b.ReportMetric(float64(renders)/float64(edits), "renders/op")
			b.ReportMetric(float64(verdicts)/float64(edits), "verdicts/op")
		})
	}
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // The first only moves what pools hold.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAThousandEditsDoNotGrowASession(t *testing.T) {
	config := fleetOnOneChart(t, 1).Config(t)
	config.CacheDir = t.TempDir()
	session := startSession(t, config)
	all := rulesIn(t, session.Files())
	// Each edit brings a new request, render, finding and file, all padded so that keeping any of them would show.
	const padding = 4 << 10
	edit := func(from, to int) {
		for i := from; i < to; i++ {
			text := fmt.Sprint(i, strings.Repeat("x", padding))
			application := fixture.Application("app-0", "plain, directory: {exclude: a"+text+"}")
			session.Edit("apps/app-0.yaml", []byte(application))
			session.Edit("plain/map.yaml", []byte(misspelt+"data: {a: b"+text+"}\n"))
			redo(t, session, all)
		}
	}
	const warmUp, edits = 300, 1000
	edit(0, warmUp)
	before := liveHeap()
	edit(warmUp, warmUp+edits)
	if growth := liveHeap() - before; growth > edits*padding/4 {
		t.Errorf("the heap grew by %d KiB", growth>>10)
	}
	runtime.KeepAlive(session)
}

func TestSessionRecovers(t *testing.T) {
	session := startSession(t, besideWitness(t, fileSet{"app/map.yaml": configMap}).Config(t))
	wantFindings := func(count int) {
		t.Helper()
		result, err := session.Run(t.Context(), rules.All())
		succeed(t, err)
		if len(result.Findings) != count {
			t.Errorf("want %d findings, got %s", count, asJSON(result))
		}
	}
	wantFindings(1)

	session.Edit("app/map.yaml", []byte(misspelt))
	session.Edit(".synclint.yaml", []byte("version: ["))
	for range 2 {
		if _, err := session.Run(t.Context(), rules.All()); err == nil || !strings.Contains(err.Error(), ".synclint.yaml") {
			t.Fatalf("a broken configuration gives %v", err)
		}
	}
	session.Revert(".synclint.yaml")
	wantFindings(2)

	session.Revert("app/map.yaml")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := session.Run(cancelled, rules.All()); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled run gives %v", err)
	}
	wantFindings(1)
}

func TestSessionComparesUnsavedEditsWithTheBase(t *testing.T) {
	repository := fixture.Parse(t, "app web\n-- web/old.yaml --\n"+misspelt+"-- changed:README.md --\n")
	session := startSession(t, repository.Config(t))
	for _, want := range []int{0, 1} {
		result, err := session.Run(t.Context(), rules.All())
		succeed(t, err)
		if len(result.Findings) != want || result.Hidden.Existing != 1 {
			t.Errorf("want %d new findings and one old, got %s", want, asJSON(result))
		}
		session.Edit("web/new.yaml", []byte(strings.Replace(misspelt, "settings", "new", 1)))
	}
}

func TestANewSessionTakesItsVerdictsFromTheCache(t *testing.T) {
	const size = 5
	repository := fleetOnOneChart(t, size)
	config := repository.Config(t)
	config.CacheDir = t.TempDir()
	verdictsOfANewSession := func() int {
		session := startSession(t, config)
		defer session.Close()
		_, verdicts := redo(t, session, rules.All())
		return verdicts
	}
	if got := verdictsOfANewSession(); got != size+1 {
		t.Errorf("an empty cache left %d verdicts to work out, want %d", got, size+1)
	}
	repository.Put(t, "values/app-0.yaml", "name: other\n")
	if got := verdictsOfANewSession(); got != 1 {
		t.Errorf("one edit left %d verdicts to work out", got)
	}
}

func TestArgoCDsVersionDoesNotMakeEveryChartRenderTwice(t *testing.T) {
	const size = 20
	repository := fleetOnOneChart(t, size)
	repository.Put(t, "apps/argocd.yaml", fixture.Application("argocd", "argocd"))
	repository.Put(t, "argocd/Chart.yaml", chartYAML)
	repository.Put(t, "argocd/templates/controller.yaml", `{apiVersion: apps/v1, kind: StatefulSet,
  metadata: {name: argocd-application-controller},
  spec: {template: {spec: {containers: [{name: a, image: "quay.io/argoproj/argocd:v3.1.0"}]}}}}`)
	session := startSession(t, repository.Config(t))
	renders, _ := redo(t, session, rules.All())
	opened, err := session.Open(t.Context())
	succeed(t, err)
	if version := opened.Applications()[0].ArgoCD(); version.Minor != 1 || renders >= 2*size {
		t.Errorf("took %d renders for %d charts, and Argo CD for %v", renders, size, version)
	}
}
