package fetch

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/synclint/synclint/lint/internal/source"
)

// absence runs a fetch, and returns what a later check knows about the Remote's absence.
func (m *machine) absence(remote source.Remote) *source.Absence {
	m.Helper()
	m.run(remote)
	workspace, err := source.Open(source.Spec{Root: m.home, CacheDir: m.options.Store.Dir})
	must(m.T, err)
	_, err = workspace.Tree(remote)
	absence, _ := errors.AsType[*source.Absence](err)
	return absence
}

func TestOnlyAServersWordIsAnAbsence(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	repo.commit("first")
	git := serve(t, repo).URL + "/repo"
	folder := newChartFolder(t, "1.0.0")
	folder.list("2.0.0", "private.tgz", "")
	charts := serve(t, folder).URL
	hidden := newChartFolder(t)
	hidden.write("index.yaml", "apiVersion: v1\nentries: {}\n")
	registry := serve(t, newRegistry(t, "1.0.0")).host() + "/charts"
	down := serve(t, folder)
	down.Close()
	for remote, isAbsent := range map[source.Remote]bool{
		demo(charts, "9.0.0"):                               true,
		demo(charts, "9.x"):                                 true,
		source.Chart(charts, "other", "1.0.0"):              true,
		demo(registry, "9.0.0"):                             true,
		demo(registry, "9.x"):                               true,
		source.Repository("oci://"+registry+"/demo", "old"): true,
		source.Repository(git, "gone"):                      true,
		source.Repository(git, "^9"):                        true,
		source.Repository(git, "abababa"):                   true,
		source.Repository(git, strings.Repeat("ab", 20)):    true,

		demo(charts, "2.0.0"):                                          false,
		demo(charts+"/private", "1.0.0"):                               false,
		demo(serve(t, hidden).URL, "1.0.0"):                            false,
		demo(serve(t, basicAuth(folder)).URL, "9.0.0"):                 false,
		demo(down.URL, "9.0.0"):                                        false,
		source.Chart(registry, "private", "1.0.0"):                     false,
		source.Chart(registry, "private", "1.x"):                       false,
		source.Repository(git+"-private", "main"):                      false,
		source.Repository(serve(t, basicAuth(repo)).URL+"/repo", "no"): false,
		{Kind: source.FileRemote, URL: charts + "/private.yaml"}:       false,
	} {
		if got := m.absence(remote); (got != nil) != isAbsent {
			t.Errorf("%s: got %v", remote, got)
		}
	}
}

func TestAbsenceFollowsTheServer(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	repo.commit("first")
	host := serve(t, repo)
	remote := source.Repository(host.URL+"/repo", "staging")
	expect := func(when string, isAbsent bool) {
		t.Helper()
		if got := m.absence(remote); (got != nil) != isAbsent {
			t.Errorf("%s: got %v", when, got)
		}
	}
	expect("at first", true)
	repo.git("branch", "staging")
	expect("once it is pushed", false)
	m.holds(remote, "apps/app.yaml", "first")
	repo.git("branch", "-D", "staging")
	expect("once it is deleted", true)
	host.Close()
	expect("while the host is down", true)
}

func TestCommitThatNoBranchHolds(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	repo.commit("main")
	repo.git("checkout", "-q", "--detach")
	proposed := repo.commit("proposed")
	repo.git("update-ref", "refs/pull/1/head", repo.commit("amended"))
	repo.git("checkout", "-q", "main")
	m.fetches(source.Repository(serve(t, repo).URL+"/repo", proposed), proposed)

	repo.git("config", "uploadpack.allowReachableSHA1InWant", "true")
	unknown := strings.Repeat("ab", 20)
	if m.absence(source.Repository(serve(t, repo).URL+"/repo", unknown)) == nil {
		t.Error("the server's refusal is not taken for an absence")
	}
	var failOnce sync.Once
	flaky := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var handler http.Handler = repo
		if r.Method == http.MethodPost {
			failOnce.Do(func() { handler = http.NotFoundHandler() })
		}
		handler.ServeHTTP(w, r)
	}))
	if got := m.absence(source.Repository(flaky.URL+"/repo", strings.Repeat("cd", 20))); got != nil {
		t.Errorf("a failed request is taken for an absence: %v", got)
	}
}
