package source

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

// ErrNoCommit is the error for a clone to which nothing has been committed.
var ErrNoCommit = errors.New("HEAD has no commit yet")

// Git is a local clone. It is safe for concurrent use.
type Git struct {
	// Root is the top of the working tree. It is empty for a submodule that has none.
	Root string
	repo *gitdir.Repository
}

// FindGit returns the clone, worktree or submodule that holds dir, or nil.
func FindGit(dir string) *Git {
	for ; ; dir = filepath.Dir(dir) {
		if found := gitAt(dir); found != nil || dir == filepath.Dir(dir) {
			return found
		}
	}
}

// gitAt returns the clone whose top is dir, or nil.
func gitAt(dir string) *Git {
	repo := gitdir.At(dir)
	if repo == nil {
		return nil
	}
	return &Git{Root: dir, repo: repo}
}

// Remotes returns the URLs of the clone's remotes.
func (g *Git) Remotes() []string {
	var urls []string
	for _, remote := range g.repo.Config.Section("remote").Subsections {
		urls = append(urls, remote.OptionAll("url")...)
		urls = append(urls, remote.OptionAll("pushurl")...)
	}
	return urls
}

// origin returns the URL of origin, or else of the first remote, or "".
func (g *Git) origin() string {
	url := ""
	for _, remote := range g.repo.Config.Section("remote").Subsections {
		if url == "" || remote.Name == "origin" {
			url = remote.Option("url")
		}
	}
	return url
}

// Branches returns the checked-out branch and origin's default branch, where they are known.
func (g *Git) Branches() []string {
	var branches []string
	for _, name := range []string{"HEAD", "refs/remotes/origin/HEAD"} {
		ref, _ := g.repo.Ref(name) // What cannot be read is not known.
		if branch, ok := branchOf(ref.Target); ok {
			branches = append(branches, branch)
		}
	}
	return branches
}

// Branch returns the branch that a revision names, without its remote. A tag or a commit names none.
func (g *Git) Branch(revision string) (string, bool) {
	for _, candidate := range spellings(revision) {
		if name, _ := g.repo.FullName(candidate); name != "" { // MergeBase reports a ref that cannot be read.
			return branchOf(name)
		}
	}
	return "", false
}

func branchOf(ref string) (string, bool) {
	if tracking, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, branch, _ := strings.Cut(tracking, "/")
		return branch, branch != "HEAD"
	}
	return strings.CutPrefix(ref, "refs/heads/")
}

// spellings adds origin's branch of the same name, as a clone in CI has few branches of its own.
func spellings(revision string) []string { return []string{revision, "origin/" + revision} }

func (g *Git) trackedPaths() map[string]bool {
	tracked := map[string]bool{}
	entries, _ := g.repo.Index() // Without it, nothing is hidden.
	for _, entry := range entries {
		for name := entry.Name; name != "." && !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}

var commitID = regexp.MustCompile(`^[0-9a-f]{7,}$`)

func (g *Git) commit(revision string) (gitdir.Commit, error) {
	for _, candidate := range spellings(revision) {
		if commit, err := g.repo.Resolve(candidate); !errors.Is(err, gitdir.ErrUnknownRevision) {
			return commit, err
		}
	}
	branch := strings.TrimPrefix(revision, "origin/")
	isValid := plumbing.NewBranchReferenceName(branch).Validate() == nil
	if !isValid || branch == "HEAD" || commitID.MatchString(branch) {
		return gitdir.Commit{}, fmt.Errorf("revision %q is not in this clone", revision)
	}
	cure := fmt.Sprintf("git fetch origin %s:refs/remotes/origin/%[1]s", branch)
	return gitdir.Commit{}, fmt.Errorf(`revision %q is not in this clone ("%s" gets a branch)`, revision, cure)
}

// MergeBase returns the commit at which HEAD and revision parted.
func (g *Git) MergeBase(revision string) (string, error) {
	base, err := g.mergeBase(revision)
	if err != nil && len(g.repo.Shallow()) > 0 {
		const cure = `run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0"`
		return "", fmt.Errorf("%w: the clone is shallow; %s", err, cure)
	}
	return base.String(), err
}

func (g *Git) mergeBase(revision string) (gitdir.ID, error) {
	head, headErr := g.repo.Resolve("HEAD")
	if errors.Is(headErr, gitdir.ErrUnknownRevision) {
		headErr = ErrNoCommit
	}
	other, err := g.commit(revision)
	if revision == "HEAD" {
		err = nil // headErr says more.
	}
	if failure := cmp.Or(err, headErr); failure != nil {
		return "", failure
	}
	base, err := g.repo.MergeBase(head.ID, other.ID)
	switch {
	case err != nil:
		return "", fmt.Errorf("the history cannot be read: %w", err)
	case base == "":
		return "", fmt.Errorf("HEAD and %q have no common commit here", revision)
	}
	return base, nil
}
