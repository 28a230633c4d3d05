package fetch

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synclint/synclint/lint/internal/source"
)

// upstream is a git repository, which "git http-backend" serves at /repo.
type upstream struct {
	t   *testing.T
	dir string
	// deepFetches counts requests for the whole history.
	deepFetches atomic.Int32
}

func newUpstream(m *machine) *upstream {
	if _, err := exec.LookPath("git"); err != nil {
		m.Skip("the test's server needs git")
	}
	u := &upstream{t: m.T, dir: filepath.Join(m.TempDir(), "repo")}
	must(m.T, os.Mkdir(u.dir, 0o700))
	u.git("init", "-q", "-b", "main")
	return u
}

func (u *upstream) git(arguments ...string) string {
	u.t.Helper()
	output, err := exec.Command("git", append([]string{"-C", u.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, arguments...)...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (u *upstream) commit(text string) string {
	writeFile(u.t, filepath.Join(u.dir, "apps", "app.yaml"), text)
	u.git("add", ".")
	u.git("commit", "-qm", text)
	return u.git("rev-parse", "HEAD")
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.Method == http.MethodPost && !bytes.Contains(body, []byte("deepen 1")) {
		u.deepFetches.Add(1)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	git, _ := exec.LookPath("git")
	(&cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(u.dir), "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	}).ServeHTTP(w, r)
}

func TestGitRevisions(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	commits := map[string]string{"old": repo.commit("old")}
	commits["light"] = repo.commit("light")
	repo.git("tag", "v1.2.0")
	commits["annotated"] = repo.commit("annotated")
	repo.git("tag", "-am", "release", "v1.10.0")
	repo.git("checkout", "-qb", "feature/x")
	commits["feature"] = repo.commit("feature")
	repo.git("tag", "v1.11.0-rc.1")
	repo.git("branch", "3.x")
	repo.git("update-ref", "refs/pull/7/head", "HEAD")
	repo.git("checkout", "-q", "main")
	commits["main"] = repo.commit("main")
	address := serve(t, repo).URL + "/repo"
	check := func(revisions map[string]string) {
		for revision, want := range revisions {
			m.fetches(source.Repository(address, revision), commits[want])
			m.holds(source.Repository(address, revision), "apps/app.yaml", want)
		}
	}
	check(map[string]string{
		"": "main", "main": "main", "refs/heads/main": "main", "feature/x": "feature", "3.x": "feature", "refs/pull/7/head": "feature",
		"v1.2.0": "light", "v1.10.0": "annotated", "1.*": "annotated", "~1.2": "light", ">=1.0.0-0": "feature",
		commits["annotated"]: "annotated", strings.ToUpper(commits["light"]): "light", commits["main"][:7]: "main",
	})
	if n := repo.deepFetches.Load(); n != 0 {
		t.Errorf("the history was downloaded %d times for revisions that refs name", n)
	}
	check(map[string]string{commits["old"]: "old", commits["old"][:7]: "old", commits["old"][:12]: "old"})
	m.fails(source.Repository(address, "missing"), `no branch or tag named "missing"`)
	m.fails(source.Repository(address, "^9"), "among the repository's tags", "v1.11.0-rc.1")
	m.fails(source.Repository(address, strings.Repeat("ab", 20)), "holds the commit")
	m.fails(source.Repository(address+"-gone", "main"), "404", "check the URL")
}

func TestOldCommitIsShallowWhereTheServerAllows(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	repo.git("config", "uploadpack.allowReachableSHA1InWant", "true")
	old := repo.commit("old")
	repo.commit("new")
	host := serve(t, repo)
	m.fetches(source.Repository(host.URL+"/repo", old), old)
	if !m.fetches(source.Repository(host.URL+"/repo", old), old).Cached || repo.deepFetches.Load() != 0 {
		t.Errorf("want one shallow download, then none; %d were deep", repo.deepFetches.Load())
	}
	host.expect(t, "/", 2)
	m.fails(source.Repository(host.URL+"/repo", strings.Repeat("ab", 20)), "holds the commit")
}

func TestBranchIsDownloadedOnlyWhenItHasMoved(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	host := serve(t, repo)
	remote := source.Repository(host.URL+"/repo", "main")
	m.fails(remote, "the repository is empty")
	first := repo.commit("first")
	m.fetches(remote, first)
	if again := m.fetches(remote, first); again.Cached || !again.Unchanged {
		t.Errorf("%+v, want only Unchanged", again)
	}
	host.expect(t, "git-upload-pack", 1)
	m.fetches(remote, repo.commit("second"))
	m.holds(remote, "apps/app.yaml", "second")
}

func TestGitArchive(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	first := repo.commit("first")
	must(t, os.Symlink("apps", filepath.Join(repo.dir, "link")))
	must(t, os.Symlink("../outside", filepath.Join(repo.dir, "escape")))
	must(t, os.Truncate(writeFile(t, filepath.Join(repo.dir, "huge.bin"), ""), source.MaxFileSize+1))
	must(t, os.Mkdir(filepath.Join(repo.dir, "module"), 0o700))
	repo.git("update-index", "--add", "--cacheinfo", "160000,"+first+",module")
	commit := repo.commit("linked")
	repo.git("commit", "-q", "--allow-empty", "-m", "same tree")
	address := serve(t, repo).URL + "/repo"
	tip, older := source.Repository(address, "main"), source.Repository(address, commit)
	m.fetches(tip, repo.git("rev-parse", "HEAD"))
	m.fetches(older, commit)
	m.holds(tip, "link/app.yaml", "linked")
	for name, want := range map[string]source.Kind{"escape": source.Outside, "huge.bin": source.Missing, "module": source.Dir} {
		if _, kind := m.tree(tip).Stat(name); kind != want {
			t.Errorf("%s is of kind %d, want %d", name, kind, want)
		}
	}
	a, _ := m.options.Store.Get(tip)
	b, _ := m.options.Store.Get(older)
	if !bytes.Equal(a.Data, b.Data) {
		t.Error("one tree gave two archives")
	}
	m.options.MaxDownload = 2000
	m.fails(source.Repository(address, "HEAD"), "size limit of 2000 bytes")
}

func TestGitNeedsNoGitProgram(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	commit := repo.commit("first")
	git, err := exec.LookPath("git")
	must(t, err)
	host := serve(t, basicAuth(&cgi.Handler{
		Path: git, Args: []string{"http-backend"},
		Env: []string{"PATH=" + os.Getenv("PATH"), "GIT_PROJECT_ROOT=" + filepath.Dir(repo.dir), "GIT_HTTP_EXPORT_ALL=1"},
	}))
	t.Setenv("PATH", t.TempDir())
	m.fails(source.Repository(host.URL+"/repo", "main"), "401")
	m.write(".git-credentials", host.withLogin(testPassword))
	m.fetches(source.Repository(host.URL+"/repo", "main"), commit)
}

func TestLocalRepositoriesAreRefused(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	repo.commit("private")
	for _, address := range []string{repo.dir, "file://" + filepath.ToSlash(repo.dir), "../repo"} {
		m.fails(source.Repository(address, "main"), "never fetched", "folder")
	}
}

func TestGitLogins(t *testing.T) {
	helper := "[credential]\nhelper = \"!f() { echo username=" + testUser + "; echo password=" + testPassword + "; }; f\"\n"
	for name, files := range map[string]map[string]string{
		"netrc":           {".netrc": "machine other login x password y\nmachine 127.0.0.1\n  login " + testUser + "\n  password " + testPassword + "\n"},
		"git-credentials": {".git-credentials": "https://x:y@other.invalid\nLOGIN/other\nLOGIN\n"},
		"XDG":             {".config/git/credentials": "LOGIN/repo.git\n"},
		"helper":          {".gitconfig": helper},
		"stale netrc":     {".netrc": "machine 127.0.0.1 login old password s3cret-old", ".gitconfig": helper},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			repo := newUpstream(m)
			commit := repo.commit("first")
			host := serve(t, basicAuth(repo))
			m.fails(source.Repository(host.withLogin("s3cret-wrong")+"/repo", "main"), "401", "credential helper")
			m.fetches(source.Repository(host.withLogin(testPassword)+"/repo", "HEAD"), commit)
			for name, text := range files {
				m.write(name, strings.ReplaceAll(text, "LOGIN", host.withLogin(testPassword)))
			}
			m.fetches(source.Repository(host.URL+"/repo", "main"), commit)
		})
	}
}

func TestGitNeverPrompts(t *testing.T) {
	m := newMachine(t)
	host := serve(t, basicAuth(newUpstream(m)))
	prompt := m.write("askpass", "#!/bin/sh\ntouch \"$HOME/asked\"\n")
	t.Setenv("GIT_ASKPASS", prompt)
	m.write(".gitconfig", "[core]\naskPass = "+filepath.ToSlash(prompt)+"\n")
	m.fails(source.Repository(host.URL+"/repo", "main"), "401")
	if _, err := os.Stat(filepath.Join(m.home, "asked")); err == nil {
		t.Error("git prompted")
	}
}

func TestGitLoginStaysWithItsServer(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	commit := repo.commit("first")
	open, closed := serve(t, repo), serve(t, basicAuth(repo))
	toOpen, toClosed := serve(t, basicAuth(redirectTo(open))), serve(t, basicAuth(redirectTo(closed)))
	m.write(".git-credentials", toOpen.withLogin(testPassword)+"\n"+toClosed.withLogin(testPassword))
	m.fails(source.Repository(closed.URL+"/repo", "main"), "401")
	m.fails(source.Repository(toClosed.URL+"/repo", "main"), "has moved")
	m.fetches(source.Repository(toOpen.URL+"/repo", "main"), commit)
	m.fetches(source.Repository(toOpen.withLogin(testPassword)+"/repo", "HEAD"), commit)
	open.expectNoCredentials(t)
	closed.expectNoCredentials(t)
}

func TestNetrc(t *testing.T) {
	newMachine(t).write(".netrc", `# machine b.invalid login no password no
macdef init
machine b.invalid login no password no

machine a.invalid login a password #1 # a comment
machine b.invalid account x login b password "2"
default login anyone password 3
`)
	for text, want := range map[string]string{
		"https://a.invalid": "a:%231", "https://B.invalid/repo": "b:2", "http://a.invalid": "", "https://c.invalid": "",
	} {
		address, err := url.Parse(text)
		must(t, err)
		if got := netrcLogin(address).String(); got != want {
			t.Errorf("%s gets %q, want %q", text, got, want)
		}
	}
}

func TestGitRetries(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	commit := repo.commit("first")
	host := serve(t, failingAtFirst(1, "info/refs", answering(http.StatusBadGateway), failingAtFirst(1, "git-upload-pack", cutShort, repo)))
	m.fetches(source.Repository(host.URL+"/repo", "main"), commit)
	host.expect(t, "info/refs", 3)
	m.fails(source.Repository(serve(t, answering(http.StatusOK)).URL, "main"), "does not answer as a git repository")
}

func TestTagPrefix(t *testing.T) {
	m := newMachine(t)
	repo := newUpstream(m)
	commits := map[string]string{}
	for _, tag := range []string{"web/v1.0.0", "web/v1.2.0", "shop/v1.5.0", "v1.0.0", "v1.9.0"} {
		commits[tag] = repo.commit(tag)
		repo.git("tag", tag)
	}
	address := serve(t, repo).URL + "/repo"
	cases := []struct{ prefix, revision, want string }{
		{"web/", "1.*", "web/v1.2.0"}, {"shop/", "1.*", "shop/v1.5.0"}, {"", "1.*", "v1.9.0"},
		{"web/", "v1.0.0", "web/v1.0.0"}, {"web/", "main", "v1.9.0"}, {"web/", "", "v1.9.0"}, {"web/", commits["v1.0.0"], "v1.0.0"},
	}
	for _, c := range cases {
		m.fetches(source.Repository(address, c.revision).WithTagPrefix(c.prefix), commits[c.want])
	}
	for _, c := range cases { // None has taken another's place in the cache.
		m.holds(source.Repository(address, c.revision).WithTagPrefix(c.prefix), "apps/app.yaml", c.want)
	}
	m.fails(source.Repository(address, "1.*").WithTagPrefix("cart/"), `tags that start with "cart/"`)
}
