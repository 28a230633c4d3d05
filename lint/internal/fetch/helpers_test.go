package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/synclint/synclint/lint/internal/source"
)

const (
	testUser     = "alice"
	testPassword = "s3cret-word"
)

// machine is a user with an empty home and an empty cache.
type machine struct {
	*testing.T
	home    string
	options Options
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "XDG_CONFIG_HOME": filepath.Join(home, ".config"),
		"HELM_CONFIG_HOME": filepath.Join(home, "helm"), "DOCKER_CONFIG": filepath.Join(home, "docker"),
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": filepath.Join(home, ".gitconfig"),
	} {
		t.Setenv(name, value)
	}
	for _, name := range []string{
		"HELM_REPOSITORY_CONFIG", "HELM_REGISTRY_CONFIG", "NETRC", "SSH_AUTH_SOCK", "SSH_KNOWN_HOSTS",
		"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "ALL_PROXY", "all_proxy",
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS",
	} {
		t.Setenv(name, "") // So that the value comes back afterwards.
		must(t, os.Unsetenv(name))
	}
	t.Chdir(home) // Away from the settings of the clone that holds these tests.
	return &machine{t, home, Options{Store: source.Store{Dir: t.TempDir()}, Backoff: time.Microsecond}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(text), 0o700))
	return name
}

func (m *machine) write(name, text string) string {
	m.Helper()
	return writeFile(m.T, filepath.Join(m.home, name), text)
}

// run is one run of the command for one Remote.
func (m *machine) run(remote source.Remote) Result {
	return New(m.options).Fetch(m.Context(), []source.Remote{remote})[0]
}

func (m *machine) fetches(remote source.Remote, resolved string) Result {
	m.Helper()
	result := m.run(remote)
	if result.Err != nil || result.Resolved != resolved {
		m.Fatalf("%s: resolved to %q with error %v, want %q", remote, result.Resolved, result.Err, resolved)
	}
	return result
}

// fails also checks that the error shows no password and that nothing was stored.
func (m *machine) fails(remote source.Remote, phrases ...string) {
	m.Helper()
	err := m.run(remote).Err
	if err == nil {
		m.Fatalf("%s: no error, want %q", remote, phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			m.Errorf("%s: error %q lacks %q", remote, err, phrase)
		}
	}
	if strings.Contains(err.Error(), "s3cret") {
		m.Errorf("the error shows a password: %v", err)
	}
	if _, stored := m.options.Store.Get(remote); stored {
		m.Errorf("%s was stored", remote)
	}
}

func (m *machine) tree(remote source.Remote) *source.Tree {
	m.Helper()
	workspace, err := source.Open(source.Spec{Root: m.home, CacheDir: m.options.Store.Dir})
	must(m.T, err)
	tree, err := workspace.Tree(remote)
	must(m.T, err)
	return tree
}

// holds checks a fetched file as a render would read it.
func (m *machine) holds(remote source.Remote, name, want string) {
	m.Helper()
	if data, err := m.tree(remote).Read(name); err != nil || !strings.Contains(string(data), want) {
		m.Errorf("%s: %s is %q (%v), want %q in it", remote, name, data, err, want)
	}
}

func (m *machine) cacheFiles() []string {
	m.Helper()
	var names []string
	must(m.T, filepath.WalkDir(m.options.Store.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return err
	}))
	return names
}

func tarOf(t *testing.T, files map[string]string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), Mode: 0o644}))
		_, err := archive.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return data.Bytes()
}

func tgzOf(t *testing.T, files map[string]string) []byte {
	t.Helper()
	var data bytes.Buffer
	zipper := gzip.NewWriter(&data)
	_, err := zipper.Write(tarOf(t, files))
	must(t, errors.Join(err, zipper.Close()))
	return data.Bytes()
}

func chartOf(t *testing.T, version string) []byte {
	t.Helper()
	return tgzOf(t, map[string]string{"demo/Chart.yaml": "apiVersion: v2\nname: demo\nversion: " + version + "\n"})
}

// server is a loopback server that remembers its requests.
type server struct {
	*httptest.Server
	lock     sync.Mutex
	requests []*http.Request
}

func unstarted(t *testing.T, handler http.Handler) *server {
	s := &server{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		s.requests = append(s.requests, r.Clone(r.Context()))
		s.lock.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func serve(t *testing.T, handler http.Handler) *server {
	s := unstarted(t, handler)
	s.Start()
	return s
}

func (s *server) host() string { return s.Listener.Addr().String() }

func (s *server) withLogin(password string) string {
	return strings.Replace(s.URL, "://", "://"+testUser+":"+password+"@", 1)
}

func (s *server) seen() []*http.Request {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.requests)
}

// expect checks how many requests had a path that holds part.
func (s *server) expect(t *testing.T, part string, want int) {
	t.Helper()
	got := 0
	for _, request := range s.seen() {
		if strings.Contains(request.URL.Path, part) {
			got++
		}
	}
	if got != want {
		t.Errorf("%d requests for %q, want %d", got, part, want)
	}
}

func (s *server) expectNoCredentials(t *testing.T) {
	t.Helper()
	if len(s.seen()) == 0 {
		t.Error("the second server was never asked")
	}
	for _, request := range s.seen() {
		if request.Header.Get("Authorization") != "" || request.Referer() != "" || strings.Contains(request.RequestURI, "s3cret") {
			t.Errorf("credentials reached the second server: %s %v", request.RequestURI, request.Header)
		}
	}
}

func loggedIn(r *http.Request) bool {
	user, password, _ := r.BasicAuth()
	return user == testUser && password == testPassword
}

// basicAuth quotes a wrong password in its answer, as a careless server might.
func basicAuth(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if loggedIn(r) {
			next.ServeHTTP(w, r)
			return
		}
		_, password, _ := r.BasicAuth()
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		http.Error(w, `{"errors":[{"code":"UNAUTHORIZED","message":"bad password `+password+`"}]}`, http.StatusUnauthorized)
	})
}

func redirectTo(target *server) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		location := target.URL + r.URL.Path
		if service := r.URL.Query().Get("service"); service != "" {
			location += "?service=" + service
		}
		http.Redirect(w, r, location, http.StatusFound)
	})
}
