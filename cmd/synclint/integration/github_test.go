//go:build unix

package integration

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const jobToken = "job-token"

// github stands in for what outlasts a job: releases, a private repository, the Actions cache and code scanning.
type github struct {
	url string
	// files is served as it is, and repositories through git to those who have jobToken.
	files, repositories string
	cache               []cacheEntry
	uploads             []upload
}

type cacheEntry struct{ key, path, copy string }

type upload struct{ sarif, category, checkout, token string }

func newGitHub(t *testing.T) *github {
	t.Helper()
	g := &github{files: t.TempDir(), repositories: t.TempDir()}
	program, err := exec.LookPath("git")
	must(t, err)
	backend := &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Root: "/git",
		Env: []string{"GIT_PROJECT_ROOT=" + g.repositories, "GIT_HTTP_EXPORT_ALL=1"},
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(g.files)))
	mux.HandleFunc("/git/", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != jobToken {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

// use does what one of the other actions would, and returns its outputs.
func (g *github) use(t *testing.T, action string, with map[string]string) map[string]string {
	t.Helper()
	switch name, _, _ := strings.Cut(action, "@"); name {
	case "actions/cache/restore":
		return g.restore(t, with["path"], with["key"], with["restore-keys"])
	case "actions/cache/save":
		g.save(t, with["path"], with["key"])
	case "actions/setup-go":
		_, err := os.Stat(with["go-version-file"])
		must(t, err)
	case "github/codeql-action/upload-sarif":
		g.uploads = append(g.uploads, upload{read(t, with["sarif_file"]), with["category"], with["checkout_path"], with["token"]})
	default:
		t.Fatalf("no stand-in for %s", action)
	}
	return nil
}

func (g *github) restore(t *testing.T, path, key, prefix string) map[string]string {
	t.Helper()
	for _, entry := range g.cache {
		if entry.path != path || entry.key != key && (prefix == "" || !strings.HasPrefix(entry.key, prefix)) {
			continue
		}
		copyTree(t, entry.copy, path)
		outputs := map[string]string{"cache-matched-key": entry.key, "cache-hit": "false"}
		if entry.key == key {
			outputs["cache-hit"] = "true"
		}
		return outputs
	}
	return nil
}

func (g *github) save(t *testing.T, path, key string) {
	t.Helper()
	for _, entry := range g.cache {
		if entry.key == key {
			t.Errorf("the key %s is saved again, which GitHub refuses", key)
		}
	}
	entry := cacheEntry{key, path, filepath.Join(t.TempDir(), "copy")}
	copyTree(t, path, entry.copy)
	// The newest entry is the first to match.
	g.cache = append([]cacheEntry{entry}, g.cache...)
}

func copyTree(t *testing.T, from, to string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(to), 0o755))
	if out, err := exec.Command("cp", "-Rp", from, to).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}
