package lint_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// fetchHost serves charts, files and git repositories on loopback. HOST in their text stands for its URL.
type fetchHost struct {
	*httptest.Server
	t      *testing.T
	routes *http.ServeMux
}

func newFetchHost(t *testing.T) *fetchHost {
	home := t.TempDir() // Away from the user's credentials.
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "HELM_CONFIG_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, home)
	}
	routes := http.NewServeMux()
	host := &fetchHost{httptest.NewServer(routes), t, routes}
	t.Cleanup(host.Close)
	return host
}

func (h *fetchHost) fill(text string) string { return strings.ReplaceAll(text, "HOST", h.URL) }

func (h *fetchHost) file(path, text string) {
	h.routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
}

// chart serves a Helm repository at /NAME, with version 1.0.0 of that chart.
func (h *fetchHost) chart(name, archive string) {
	packed := packedChart(h.t, h.fill(archive))
	h.file("/"+name+"/chart.tgz", string(packed))
	h.file("/"+name+"/index.yaml", fmt.Sprintf("apiVersion: v1\nentries:\n  %s: [{name: %[1]s, version: 1.0.0, urls: [chart.tgz], digest: '%x'}]\n", name, sha256.Sum256(packed)))
}

// repository serves a git repository at /org/NAME.git.
func (h *fetchHost) repository(name, archive string) *fixture.Repository {
	git, err := exec.LookPath("git")
	if err != nil {
		h.t.Skip("the test's server needs git")
	}
	repository := fixture.Parse(h.t, h.fill(archive))
	repository.Commit(h.t)
	h.routes.Handle("/org/"+name+".git/", &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Root: "/org/" + name + ".git", Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + repository.Dir, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	})
	return repository
}

// config is that of a repository of these files, with an empty cache.
func (h *fetchHost) config(archive string) *lint.Config {
	config := fixture.Parse(h.t, h.fill(strings.ReplaceAll(archive, "HERE", fixture.URL))).Config(h.t)
	config.CacheDir = h.t.TempDir()
	return config
}

// fetches runs Fetch, and compares its news, in any order.
func (h *fetchHost) fetches(config *lint.Config, want ...string) {
	h.t.Helper()
	var got []string
	err := lint.Fetch(h.t.Context(), config, func(fetched lint.Fetched) {
		got = append(got, strings.ReplaceAll(fmt.Sprintf("%s %s", fetched.Outcome, fetched.What), h.URL, "HOST"))
	})
	if slices.Sort(got); err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		h.t.Fatalf("got %q and error %v, want %q", got, err, want)
	}
}

func applicationNamed(name, given string) string {
	return strings.Replace(renderedApplication(given), "name: app,", "name: "+name+",", 1)
}

func TestFetchFollowsSourcesUntilNothingIsNew(t *testing.T) {
	host := newFetchHost(t)
	// Each link is found only inside the one before it.
	host.chart("top", chartPrinting("top", "top", ".Values.a")+
		"-- top/Chart.yaml --\n{apiVersion: v2, name: top, version: 1.0.0, dependencies: [{name: sub, version: 1.x, repository: 'HOST/sub'}]}\n")
	host.chart("sub", "-- sub/Chart.yaml --\n{apiVersion: v2, name: sub, version: 1.0.0}\n-- sub/templates/app.yaml --\n"+
		applicationNamed("team", "source: {repoURL: 'HOST/org/team.git', path: apps}"))
	team := host.repository("team", "-- apps/web.yaml --\n"+applicationNamed("web", "source: {repoURL: 'HOST/org/team.git', path: web}")+
		"-- web/kustomization.yaml --\nresources: ['HOST/org/bases.git//base?ref=main']\n")
	host.repository("bases", "-- base/kustomization.yaml --\nresources: ['HOST/file.yaml']\nhelmCharts: [{name: last, repo: 'HOST/last', version: 1.0.0}]\n")
	host.file("/file.yaml", namedMap("file"))
	host.file("/values.yaml", "a: far\n")
	host.chart("last", chartPrinting("last", "last", "1"))
	config := host.config(renderBuildOptions + "-- root.yaml --\n" +
		renderedApplication("source: {repoURL: 'HOST/top', chart: top, targetRevision: 1.0.0, helm: {valueFiles: ['HOST/values.yaml']}}"))
	news := func(teamOutcome, others string) []string {
		all := []string{teamOutcome + " HOST/org/team.git at HEAD"}
		for _, what := range []string{
			"chart top 1.0.0 from HOST/top", "HOST/values.yaml", "chart sub 1.x from HOST/sub",
			"HOST/org/bases.git at main", "HOST/file.yaml", "chart last 1.0.0 from HOST/last",
		} {
			all = append(all, others+" "+what)
		}
		return all
	}

	wantOutcome(t, outcomeOf(t, config, "app", ""), "...gap: ... is not cached; ...gap: ... is not cached")
	host.fetches(config, news("fetched", "fetched")...)
	host.fetches(config, news("cached", "cached")...)
	team.Put(t, "apps/new.yaml", namedMap("new"))
	team.Commit(t)
	host.fetches(config, news("fetched", "cached")...)

	host.Close()
	wantOutcome(t, outcomeOf(t, config, "app", "/v"), "team; top far")
	wantOutcome(t, outcomeOf(t, config, "team", ""), "new; web")
	wantOutcome(t, outcomeOf(t, config, "web", ""), "file; last")
}

func TestFetchGoesOnAfterAFailure(t *testing.T) {
	host := newFetchHost(t)
	host.chart("good", chartPrinting("good", "good", "1"))
	config := host.config("-- root.yaml --\n" + renderedApplication(
		"sources: [{repoURL: 'HOST/gone', chart: gone, targetRevision: 1.0.0}, {repoURL: 'HOST/good', chart: good, targetRevision: 1.0.0}]"))
	host.fetches(config, "failed chart gone 1.0.0 from HOST/gone", "fetched chart good 1.0.0 from HOST/good")
	wantOutcome(t, outcomeOf(t, config, "app", ""), "good; chart gap: chart gone ...")
}

func TestFetchUsesMirrorsAndLeavesFoldersAlone(t *testing.T) {
	host := newFetchHost(t)
	host.chart("far", chartPrinting("far", "far", "1"))
	// The originals are on the test's own server too, which does not have them.
	config := host.config("-- root.yaml --\n" + renderedApplication(
		"sources: [{repoURL: 'HOST/original', chart: far, targetRevision: '*'}, {repoURL: 'HOST/mapped', chart: near, targetRevision: 1.0.0}]") +
		chartPrinting("copies/near", "near", "2") +
		"-- .synclint.yaml --\n{version: 1, sources: [{url: 'HOST/original', mirror: 'HOST/far'}, {url: 'HOST/mapped', folder: copies}]}\n")
	host.fetches(config, "fetched chart far * from HOST/original")
	host.Close()
	wantOutcome(t, outcomeOf(t, config, "app", "/v"), "far 1; near 2")
}

func TestFetchSinceAlsoGetsWhatTheBaseNeeds(t *testing.T) {
	host := newFetchHost(t)
	root := func(name string) string {
		host.chart(name, chartPrinting(name, name, "1"))
		return "root.yaml --\n" + renderedApplication("source: {repoURL: 'HOST/"+name+"', chart: "+name+", targetRevision: 1.0.0}")
	}
	host.fetches(host.config("-- "+root("old")+"-- changed:"+root("new")), "fetched chart new 1.0.0 from HOST/new", "fetched chart old 1.0.0 from HOST/old")
}

func TestFetchNeedsACache(t *testing.T) {
	err := lint.Fetch(t.Context(), fixture.Write(t, nil).Config(t), func(lint.Fetched) {})
	if err == nil || !strings.Contains(err.Error(), "SYNCLINT_CACHE_DIR") {
		t.Errorf("got %v, want advice on SYNCLINT_CACHE_DIR", err)
	}
}
