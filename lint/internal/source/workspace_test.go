package source

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestOwnRepository(t *testing.T) {
	repo := newClone(t)
	repo.commit(files{"deploy/a": "tagged"})
	repo.git("tag", "v1")
	repo.git("branch", "stable")
	files{"deploy/a": "working"}.writeTo(t, repo.dir)
	const url = "git@git.test:org/repo.git"
	spec := Spec{Root: filepath.Join(repo.dir, "deploy"), URLs: []string{"https://git.test/org/repo"}, Revisions: []string{"main"}, CacheDir: t.TempDir()}
	must(t, Store{spec.CacheDir}.Put(Repository(url, "stable"), files{"a": "fetched"}.fetched(t)))
	workspace := openWorkspace(t, spec)
	for revision, want := range map[string]string{"": "working", "main": "working", "refs/heads/main": "working", "v1": "tagged", "stable": "fetched"} {
		expectFile(t, treeOf(t, workspace, Repository(url, revision)), "a", want)
	}
	for _, remote := range []Remote{Repository(url, "unknown"), Repository("https://me:secret@git.test/org/other", "main")} {
		if _, err := workspace.Tree(remote); !errors.Is(err, ErrNotCached) || workspace.Has(remote) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: error %v, want ErrNotCached", remote, err)
		}
	}
	spec.Commit = "v1"
	expectFile(t, treeOf(t, openWorkspace(t, spec), Repository(url, "main")), "a", "tagged")
	spec.Commit = "unknown"
	if _, err := Open(spec); err == nil {
		t.Error("an unknown commit was opened")
	}
}

func TestMappingsToFoldersAndArchives(t *testing.T) {
	chart := func(text string) string { return string(files{"top/Chart.yaml": text}.archive(t)) }
	parent := files{
		"Chart.yaml":                "beside the mapped folder",
		"vendor/a-1.0.0.tgz":        chart("a archive"),
		"vendor/a-2.0.0/Chart.yaml": "a versioned", "vendor/a/Chart.yaml": "a any", "vendor/charts/b/Chart.yaml": "b",
		"vendor/team/c/Chart.yaml": "c", "vendor/repo/Chart.yaml": "git", "vendor/crds.yaml": "file", "vendor/bad-1.0.0.tgz": "<html>",
	}.writeTo(t, t.TempDir())
	vendor, cache := filepath.Join(parent, "vendor"), t.TempDir()
	must(t, Store{cache}.Put(Chart("https://all.test", "fetched", "1.0.0"), files{"Chart.yaml": "from the cache"}.fetched(t)))
	workspace := openWorkspace(t, Spec{Root: t.TempDir(), CacheDir: cache, Mappings: []Mapping{
		{URL: "https://all.test", Folder: vendor},
		{URL: "registry.test", Folder: vendor},
		{URL: "https://one.test", Folder: filepath.Join(vendor, "a")},
		{URL: "https://archive.test", Folder: filepath.Join(vendor, "a-1.0.0.tgz")},
		{URL: "https://gone.test", Folder: filepath.Join(parent, "gone")},
	}})
	for remote, want := range map[Remote]string{
		Chart("https://all.test", "a", "1.0.0"):       "a archive",
		Chart("https://all.test", "a", "2.0.0"):       "a versioned",
		Chart("https://all.test", "a", "3.x"):         "a any",
		Chart("https://all.test", "b", "1.0.0"):       "b",
		Chart("https://all.test", "fetched", "1.0.0"): "from the cache",
		Chart("registry.test/team", "c", "1.0.0"):     "c",
		Chart("https://one.test", "any", "1.0.0"):     "a any",
		Chart("https://archive.test", "a", "1.0.0"):   "a archive",
		Repository("https://all.test/repo.git", "v1"): "git",
		Repository("git@one.test:", "v1"):             "a any",
	} {
		expectFile(t, treeOf(t, workspace, remote), "Chart.yaml", want)
	}
	expectFile(t, treeOf(t, workspace, Remote{Kind: FileRemote, URL: "https://all.test/crds.yaml"}), RemoteFileName, "file")
	for remote, want := range map[Remote]string{
		Chart("https://all.test", "absent", "1.0.0"): "not cached",
		Chart("https://all.test", "..", "1.0.0"):     "not cached",
		Repository("https://all.test/..", "main"):    "not cached",
		Chart("https://all.test", "bad", "1.0.0"):    "not a gzipped archive",
		Chart("https://gone.test", "a", "1.0.0"):     "the folder that is mapped",
	} {
		if _, err := workspace.Tree(remote); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", remote, err, want)
		}
	}
	if !workspace.IsMapped("https://all.test/x") || workspace.IsMapped("https://all.test.example/x") {
		t.Error("a mapping must cover what is below it, and no more")
	}
}
