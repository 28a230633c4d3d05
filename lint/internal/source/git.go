package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// Git is a local clone.
type Git struct {
	// Root is the top of the working tree.
	Root      string
	commonDir string
	lock      sync.Mutex // go-git's storage is not safe for concurrent use.
	repo      *git.Repository
}

// FindGit returns the clone or worktree that holds dir, or nil.
func FindGit(dir string) *Git {
	for ; ; dir = filepath.Dir(dir) {
		if gitDir := followFile(dir, ".git", "gitdir:"); gitDir != "" {
			commonDir := followFile(gitDir, "commondir", "")
			if commonDir == "" {
				commonDir = gitDir
			}
			files := dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(commonDir))
			// git.Open would refuse clones that use extensions which reading does not need.
			// A clone made with --shared or --reference borrows objects from anywhere on the disk.
			options := filesystem.Options{AlternatesFS: osfs.New(filepath.VolumeName(dir) + string(filepath.Separator))}
			storage := filesystem.NewStorageWithOptions(files, cache.NewObjectLRUDefault(), options)
			return &Git{Root: dir, commonDir: commonDir, repo: &git.Repository{Storer: storage}}
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// followFile returns dir/name if that is a directory, else the directory that the file names, else "".
func followFile(dir, name, prefix string) string {
	name = filepath.Join(dir, name)
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return name
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}

// Remotes returns the URLs of the clone's remotes.
func (g *Git) Remotes() []string {
	text, _ := os.ReadFile(filepath.Join(g.commonDir, "config")) // Without it there are no remotes.
	settings := config.New()
	_ = config.NewDecoder(bytes.NewReader(text)).Decode(settings) // What came before an error still counts.
	var urls []string
	for _, remote := range settings.Section("remote").Subsections {
		urls = append(urls, remote.OptionAll("url")...)
		urls = append(urls, remote.OptionAll("pushurl")...)
	}
	return urls
}

// Branches returns the checked-out branch and origin's default branch, where they are known.
func (g *Git) Branches() []string {
	g.lock.Lock()
	defer g.lock.Unlock()
	var branches []string
	for _, name := range []plumbing.ReferenceName{plumbing.HEAD, "refs/remotes/origin/HEAD"} {
		if ref, err := g.repo.Storer.Reference(name); err == nil && ref.Type() == plumbing.SymbolicReference {
			branches = append(branches, strings.TrimPrefix(ref.Target().Short(), "origin/"))
		}
	}
	return branches
}

func (g *Git) trackedPaths() map[string]bool {
	g.lock.Lock()
	defer g.lock.Unlock()
	tracked := map[string]bool{}
	if index, err := g.repo.Storer.Index(); err == nil {
		for _, entry := range index.Entries {
			for name := entry.Name; name != "." && !tracked[name]; name = path.Dir(name) {
				tracked[name] = true
			}
		}
	}
	return tracked
}

var commitID = regexp.MustCompile(`^[0-9a-f]{7,}$`)

// commit resolves a revision, trying origin's branch of that name too. The caller holds the lock.
func (g *Git) commit(revision string) (commit *object.Commit, err error) {
	defer func() {
		if recover() != nil { // go-git's revision parser panics on some text.
			commit, err = nil, fmt.Errorf("%q is not a revision", revision)
		}
	}()
	for _, candidate := range []string{revision, "origin/" + revision} {
		if hash, err := g.repo.ResolveRevision(plumbing.Revision(candidate)); err == nil {
			return g.repo.CommitObject(*hash)
		}
	}
	if branch := strings.TrimPrefix(revision, "origin/"); branch != "HEAD" && !commitID.MatchString(branch) && plumbing.NewBranchReferenceName(branch).Validate() == nil {
		return nil, fmt.Errorf(`revision %q is not in this clone ("git fetch origin %s:refs/remotes/origin/%[2]s" gets a branch)`, revision, branch)
	}
	return nil, fmt.Errorf("revision %q is not in this clone", revision)
}

// MergeBase returns the commit at which HEAD and revision parted.
func (g *Git) MergeBase(revision string) (string, error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	base, err := g.mergeBase(revision)
	if err == nil {
		return base, nil
	}
	if shallow, _ := g.repo.Storer.Shallow(); len(shallow) > 0 {
		return "", fmt.Errorf("%w: the clone is shallow; run \"git fetch --unshallow\", or give actions/checkout \"fetch-depth: 0\"", err)
	}
	return "", err
}

func (g *Git) mergeBase(revision string) (string, error) {
	other, err := g.commit(revision)
	if err != nil {
		return "", err
	}
	head, err := g.commit("HEAD")
	if err != nil {
		return "", errors.New("HEAD has no commit yet")
	}
	// go-git's own search fails at the first commit that a shallow clone lacks, even when the base is at hand.
	shared := g.ancestors(nil, other)
	var nearest []*object.Commit
	g.ancestors(func(commit *object.Commit) bool {
		if shared[commit.Hash] {
			nearest = append(nearest, commit)
		}
		return !shared[commit.Hash]
	}, head)
	var parents []*object.Commit
	for _, commit := range nearest {
		parents = append(parents, g.parents(commit)...)
	}
	var older map[plumbing.Hash]bool
	if len(nearest) > 1 {
		older = g.ancestors(nil, parents...)
	}
	for _, commit := range nearest {
		if !older[commit.Hash] {
			return commit.Hash.String(), nil
		}
	}
	return "", fmt.Errorf("HEAD and %q have no common commit here", revision)
}

// ancestors returns the commits that are reached from pending, going past those for which follow is nil or true.
func (g *Git) ancestors(follow func(*object.Commit) bool, pending ...*object.Commit) map[plumbing.Hash]bool {
	seen := map[plumbing.Hash]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if commit := pending[0]; !seen[commit.Hash] {
			seen[commit.Hash] = true
			if follow == nil || follow(commit) {
				pending = append(pending, g.parents(commit)...)
			}
		}
	}
	return seen
}

func (g *Git) parents(commit *object.Commit) []*object.Commit {
	var parents []*object.Commit
	for _, hash := range commit.ParentHashes {
		if parent, err := g.repo.CommitObject(hash); err == nil {
			parents = append(parents, parent)
		}
	}
	return parents
}

// Tree returns the files of a revision, from the directory within downward.
func (g *Git) Tree(revision, within string) (*Tree, error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	commit, err := g.commit(revision)
	if err != nil {
		return nil, err
	}
	root, err := commit.Tree()
	if err != nil {
		return nil, fmt.Errorf("revision %q: %w", revision, err)
	}
	hashes := map[string]plumbing.Hash{".": root.Hash}
	if within != "." {
		hashes["."] = plumbing.ZeroHash
		if below, err := root.Tree(within); err == nil {
			hashes["."] = below.Hash
		}
	}
	return &Tree{storage: &commitFiles{g, hashes}, fixedID: hashes["."].String()}, nil
}

type commitFiles struct {
	git    *Git
	hashes map[string]plumbing.Hash
}

func (c *commitFiles) list(dir string) []Entry {
	c.git.lock.Lock()
	defer c.git.lock.Unlock()
	tree, err := c.git.repo.TreeObject(c.hashes[dir])
	if err != nil { // A submodule, whose files are not here.
		return nil
	}
	entries := make([]Entry, len(tree.Entries))
	for i, entry := range tree.Entries {
		c.hashes[join(dir, entry.Name)] = entry.Hash
		switch entry.Mode {
		case filemode.Dir, filemode.Submodule:
			entries[i] = Entry{entry.Name, Dir}
		case filemode.Symlink:
			entries[i] = Entry{entry.Name, Link}
		default:
			entries[i] = Entry{entry.Name, File}
		}
	}
	return entries
}

func (c *commitFiles) read(name string, _ Kind) ([]byte, error) {
	c.git.lock.Lock()
	defer c.git.lock.Unlock()
	blob, err := c.git.repo.BlobObject(c.hashes[name])
	if err != nil {
		return nil, fmt.Errorf("its content is not in this clone: %w", err)
	}
	reader, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return readSized(reader, blob.Size)
}
