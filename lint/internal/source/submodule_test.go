package source

import (
	"os"
	"path/filepath"
	"testing"
)

// withSubmodules returns a clone that has libs/outer, which has inner, and the commit before outer was moved on.
func withSubmodules(t *testing.T) (repo clone, base string) {
	t.Helper()
	inner := newClone(t)
	inner.commit(files{"deep": "deep"})
	outer := newClone(t)
	outer.git("submodule", "-q", "add", inner.dir, "inner")
	outer.commit(files{"a.local": "old"})
	repo = newClone(t)
	repo.git("submodule", "-q", "add", "--name", "library", outer.dir, "libs/outer")
	repo.git("submodule", "-q", "update", "--init", "--recursive")
	base = repo.commit(files{".gitignore": "*.local"})
	clone{t, filepath.Join(repo.dir, "libs", "outer")}.commit(files{"a.local": "new"})
	repo.commit(nil)
	return repo, base
}

func TestBaseSeesSubmodulesAtTheirRecordedCommits(t *testing.T) {
	repo, base := withSubmodules(t)
	expectFile(t, openWorkspace(t, Spec{Root: repo.dir}).Local, "libs/outer/a.local", "new") // Its own clone tracks it.
	expectOld := func(root, prefix string) {
		t.Helper()
		tree := openWorkspace(t, Spec{Root: root, Commit: base}).Local
		expectFile(t, tree, prefix+"outer/a.local", "old")
		expectFile(t, tree, prefix+"outer/inner/deep", "deep")
	}
	expectOld(repo.dir, "libs/")
	expectOld(filepath.Join(repo.dir, "libs"), "")
	repo.git("rm", "-qf", "libs/outer")
	expectOld(repo.dir, "libs/")
}

func TestLintingInsideASubmodule(t *testing.T) {
	repo, _ := withSubmodules(t)
	root := filepath.Join(repo.dir, "libs", "outer")
	base, err := FindGit(root).MergeBase("HEAD~1")
	must(t, err)
	tree := openWorkspace(t, Spec{Root: root, Commit: base}).Local
	expectFile(t, tree, "a.local", "old")
	expectFile(t, tree, "inner/deep", "deep")
}

func TestSubmoduleThatIsNotCheckedOut(t *testing.T) {
	repo, base := withSubmodules(t)
	repo.git("-C", "libs/outer", "submodule", "-q", "deinit", "inner")
	for _, commit := range []string{"", base} {
		workspace := openWorkspace(t, Spec{Root: repo.dir, Commit: commit})
		expectUnseen(t, workspace, "libs/outer/inner/deep", NotCheckedOut, "libs/outer/inner")
	}
	repo.git("submodule", "-q", "deinit", "-f", "libs/outer")
	expectUnseen(t, openWorkspace(t, Spec{Root: filepath.Join(repo.dir, "libs")}), "outer/a.local", NotCheckedOut, "outer")
}

func TestBaseTakesALackingSubmoduleFromTheCache(t *testing.T) {
	repo, base := withSubmodules(t)
	remote := Repository(repo.git("config", "submodule.library.url"), repo.git("rev-parse", base+":libs/outer"))
	must(t, os.RemoveAll(filepath.Join(repo.dir, ".git", "modules", "library", "objects")))
	spec := Spec{Root: repo.dir, Commit: base, CacheDir: t.TempDir()}
	expectUnseen(t, openWorkspace(t, spec), "libs/outer/a.local", NotFetched, "libs/outer")
	must(t, Store{spec.CacheDir}.Put(remote, files{"a.local": "fetched"}.fetched(t)))
	expectFile(t, openWorkspace(t, spec).Local, "libs/outer/a.local", "fetched")
}

func TestAnEmptyFolderIsNotAnAbsentSubmoduleToTheCache(t *testing.T) {
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "lib"), 0o700))
	inputs := []Input{{Question: AskList, Path: "lib"}, {Question: AskStat, Path: "lib/a"}, {Question: AskRead, Path: "lib/a"}}
	for _, input := range inputs {
		empty := openWorkspace(t, Spec{Root: root}).Answer(input)
		declared := Overlay{gitmodules: {Content: []byte("\uFEFF[submodule \"x\"]\r\n\tpath = \"lib/\"\r\n")}}
		if openWorkspace(t, Spec{Root: root, Overlay: declared}).Answer(input) == empty {
			t.Errorf("%+v has the same answer", input)
		}
	}
}

func TestSubmoduleURLs(t *testing.T) {
	for _, c := range []struct{ parent, written, want string }{
		{"https://example.com/org/a.git", "../b.git", "https://example.com/org/b.git"},
		{"https://u:p@example.com:8/org/a/", "../../other/b", "https://u:p@example.com:8/other/b"},
		{"https://example.com/org/a", "./b", "https://example.com/org/a/b"},
		{"git@example.com:org/a.git", "../b.git", "git@example.com:org/b.git"},
		{"git@example.com:a.git", "../b.git", "git@example.com:b.git"},
		{"git@example.com:/srv/a.git", "../b.git", "git@example.com:/srv/b.git"},
		{"https://example.com/org/a", "ssh://example.org/b", "ssh://example.org/b"},
		{"https://u:p@example.com/a", "../../example.org/b", ""},
		{"", "../b", ""},
	} {
		if got := (submodule{url: c.written}).urlFrom(c.parent); got != c.want {
			t.Errorf("%s from %s is %q, want %q", c.written, c.parent, got, c.want)
		}
	}
}
