package source

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRemotesAndBranches(t *testing.T) {
	origin := newClone(t)
	origin.commit(files{"apps/a.yaml": ""})
	repo := origin.copy()
	repo.git("remote", "set-url", "origin", "https://example.com/org/repo.git")
	repo.git("remote", "set-url", "--push", "origin", "git@example.com:org/repo.git")
	repo.git("remote", "add", "fork", "https://example.com/me/repo")
	repo.git("checkout", "-qb", "feature/x")
	found := FindGit(filepath.Join(repo.dir, "apps"))
	if found.Root != repo.dir {
		t.Errorf("the root is %s", found.Root)
	}
	if got := found.Remotes(); !slices.Equal(got, []string{"https://example.com/org/repo.git", "git@example.com:org/repo.git", "https://example.com/me/repo"}) {
		t.Errorf("remotes %q", got)
	}
	if got := found.Branches(); !slices.Equal(got, []string{"feature/x", "main"}) {
		t.Errorf("branches %q", got)
	}
	repo.git("checkout", "-q", "--detach")
	if got := FindGit(repo.dir).Branches(); !slices.Equal(got, []string{"main"}) {
		t.Errorf("branches when detached %q", got)
	}
}

func TestWorktree(t *testing.T) {
	repo := newClone(t)
	base := repo.commit(files{".gitignore": "*.local", "a": "main"})
	repo.git("remote", "add", "origin", "https://example.com/org/repo")
	repo.git("config", "extensions.worktreeConfig", "true")
	linked := clone{t, filepath.Join(t.TempDir(), "linked")}
	repo.git("worktree", "add", "-qb", "side", linked.dir)
	linked.commit(files{"a": "side", "tracked.local": ""})
	files{"untracked.local": ""}.writeTo(t, linked.dir)

	found := FindGit(linked.dir)
	if found.Root != linked.dir || !slices.Equal(found.Branches(), []string{"side"}) || len(found.Remotes()) != 1 {
		t.Errorf("root %s, branches %q, remotes %q", found.Root, found.Branches(), found.Remotes())
	}
	if got, err := found.MergeBase("main"); got != base {
		t.Errorf("merge base %s (%v), want %s", got, err, base)
	}
	expectPaths(t, openWorkspace(t, Spec{Root: linked.dir}).Local, ".gitignore", "a", "tracked.local")
}

func TestRevisionsAsTrees(t *testing.T) {
	origin := newClone(t)
	first := origin.commit(files{"deploy/a": "first"})
	origin.git("tag", "light")
	origin.git("tag", "-am", "release", "v1.0.0")
	origin.git("branch", "release/1")
	origin.commit(files{"deploy/a": "second"})
	repo := origin.copy() // Its objects and refs are packed, and release/1 is only origin's.
	files{"deploy/a": "not committed"}.writeTo(t, repo.dir)
	deploy := openWorkspace(t, Spec{Root: filepath.Join(repo.dir, "deploy")})
	for revision, want := range map[string]string{
		"HEAD": "second", "main": "second", "HEAD~1": "first", "light": "first", "v1.0.0": "first", "release/1": "first",
		"origin/release/1": "first", first: "first", first[:7]: "first", "@^": "first", "HEAD^0": "second", "HEAD^1~0": "first",
		"v1.0.0^{commit}": "first", "v1.0.0^{}": "first", "HEAD^{/change}": "second", "origin": "second", "tags/light": "first",
	} {
		tree, err := deploy.revision(revision)
		must(t, err)
		expectFile(t, tree, "a", want)
	}
	absent, err := openWorkspace(t, Spec{Root: filepath.Join(repo.dir, "not", "yet")}).revision("HEAD")
	must(t, err)
	expectPaths(t, absent)
	for _, revision := range []string{"missing", "HEAD~9", "^1.0", "HEAD^{/", "@{", "HEAD@{1}", "HEAD^2", "HEAD^{/none}", "config", "refs/../HEAD", "", "*", strings.Repeat("0", 40)} {
		if _, err := deploy.revision(revision); err == nil {
			t.Errorf("%q: no error", revision)
		}
	}
}

func TestMergeBase(t *testing.T) {
	repo := newClone(t)
	repo.commit(files{"a": "1"})
	parted := repo.commit(files{"a": "2"})
	repo.git("checkout", "-qb", "feature")
	repo.commit(files{"b": "1"})
	expect := func(want string) {
		t.Helper()
		if got, err := FindGit(repo.dir).MergeBase("main"); got != want || got != repo.git("merge-base", "HEAD", "main") {
			t.Errorf("merge base %s (%v), want %s", got, err, want)
		}
	}
	expect(parted)
	repo.git("checkout", "-q", "main")
	repo.commit(files{"a": "3"})
	repo.commit(files{"a": "4"})
	merged := repo.commit(files{"a": "5"})
	repo.git("checkout", "-q", "feature")
	expect(parted)
	repo.git("merge", "-qm", "merge", "main")
	expect(merged)

	repo.git("checkout", "-q", "--orphan", "unrelated")
	repo.commit(files{"c": "1"})
	for revision, want := range map[string]string{"main": "no common commit", "missing": "not in this clone"} {
		if _, err := FindGit(repo.dir).MergeBase(revision); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "shallow") {
			t.Errorf("%s: error %v, want %q", revision, err, want)
		}
	}
}

func TestMergeBaseInAShallowClone(t *testing.T) {
	origin := newClone(t)
	origin.commit(files{"a": "1"})
	parted := origin.commit(files{"a": "2"})
	origin.git("checkout", "-qb", "feature")
	origin.commit(files{"b": "1"})
	if got, err := FindGit(origin.copy("--depth=2").dir).MergeBase(parted); got != parted {
		t.Errorf("merge base %s (%v), want %s", got, err, parted)
	}
	origin.git("checkout", "-q", "main")
	origin.commit(files{"a": "3"})
	origin.git("checkout", "-q", "feature")
	for _, branches := range []string{"--single-branch", "--no-single-branch"} {
		_, err := FindGit(origin.copy("--depth=1", branches).dir).MergeBase("main")
		if err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") || !strings.Contains(err.Error(), "fetch-depth: 0") {
			t.Errorf("%s: error %v, want the cure", branches, err)
		}
	}
}

func TestMissingBranchNamesTheFetchThatGetsIt(t *testing.T) {
	origin := newClone(t)
	parted := origin.commit(files{"a": "1"})
	origin.git("checkout", "-qb", "feature")
	origin.commit(files{"b": "1"})
	single := origin.copy("--single-branch")
	const cure = "fetch origin main:refs/remotes/origin/main"
	if _, err := FindGit(single.dir).MergeBase("origin/main"); err == nil || !strings.Contains(err.Error(), cure) {
		t.Errorf("error %v, want the cure", err)
	}
	single.git(strings.Fields(cure)...)
	if got, err := FindGit(single.dir).MergeBase("main"); got != parted {
		t.Errorf("merge base %s (%v), want %s", got, err, parted)
	}
}

func TestCloneThatBorrowsItsObjects(t *testing.T) {
	origin := newClone(t)
	origin.commit(files{"a": "1"})
	for _, repack := range []bool{false, true} {
		if repack {
			origin.git("repack", "-qad")
		}
		tree, err := openWorkspace(t, Spec{Root: origin.copy("--reference", origin.dir).dir}).revision("origin/main")
		must(t, err)
		expectFile(t, tree, "a", "1")
	}
}

func TestOnlyABranchIsABranch(t *testing.T) {
	origin := newClone(t)
	commit := origin.commit(files{"a": "1"})
	origin.git("branch", "release-1")
	origin.git("tag", "stable")
	repo := origin.copy()
	repo.git("update-ref", "refs/remotes/upstream/env/2", commit)
	for revision, want := range map[string]string{
		"main": "main", "release-1": "release-1", "origin/release-1": "release-1", "refs/remotes/origin/release-1": "release-1",
		"upstream/env/2": "env/2", "stable": "", commit: "", "HEAD": "", "origin/HEAD": "", "origin/release-1~1": "",
	} {
		if got, ok := FindGit(repo.dir).Branch(revision); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v, want %q", revision, got, ok, want)
		}
	}
}
