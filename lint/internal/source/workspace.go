package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// ErrNotCached is the error for remote content that has not been fetched.
var ErrNotCached = errors.New("not cached")

// Spec says where a Workspace finds things. It is serialisable, so that another process can open the same one.
type Spec struct {
	Root string
	// Commit, if set, is linted in place of the working tree.
	Commit string
	// Overlay changes the working tree.
	Overlay Overlay
	// URLs name this repository, and Revisions are those that the linted tree stands for.
	URLs, Revisions []string
	Mappings        []Mapping
	CacheDir        string
}

// Workspace resolves Remotes to trees. It is safe for concurrent use.
type Workspace struct {
	Spec Spec
	// Local is the tree that is being linted.
	Local   *Tree
	git     *Git
	ownURLs []string
	trees   sync.Map // Remote to func() (*Tree, error)
	ids     sync.Map // Remote to func() identity
}

// Open opens a workspace.
func Open(spec Spec) (*Workspace, error) {
	w := &Workspace{Spec: spec, git: FindGit(spec.Root)}
	for _, url := range spec.URLs {
		w.ownURLs = append(w.ownURLs, CanonicalURL(url))
	}
	if spec.Commit != "" {
		tree, err := w.revision(spec.Commit)
		if err != nil {
			return nil, err
		}
		// Its renders depend on single files, so that they can be shared with the working tree's.
		w.Local = &Tree{storage: tree.storage}
		return w, nil
	}
	w.Local = &Tree{storage: workingTree(spec.Root, w.git, spec.Overlay)}
	return w, nil
}

// IsOwn reports whether url names this repository.
func (w *Workspace) IsOwn(url string) bool {
	return slices.Contains(w.Spec.URLs, url) || slices.Contains(w.ownURLs, CanonicalURL(url))
}

// IsLinted reports whether the linted tree stands for a revision of this repository.
func (w *Workspace) IsLinted(revision string) bool {
	return revision == "" || revision == "HEAD" || slices.Contains(w.Spec.Revisions, strings.TrimPrefix(revision, "refs/heads/"))
}

// IsMapped reports whether the configuration says where url is.
func (w *Workspace) IsMapped(url string) bool {
	return slices.ContainsFunc(w.Spec.Mappings, func(mapping Mapping) bool {
		_, ok := mapping.below(url)
		return ok
	})
}

// Tree returns a Remote's files. The error wraps ErrNotCached if fetching would help, and is an *Absence if fetching
// has shown that there are none.
func (w *Workspace) Tree(remote Remote) (*Tree, error) {
	if remote.IsLocal() {
		return w.Local, nil
	}
	open, _ := w.trees.LoadOrStore(remote, sync.OnceValues(func() (*Tree, error) {
		if tree, found, err := w.nearby(remote); found {
			return tree, err
		}
		return w.fetched(remote)
	}))
	return open.(func() (*Tree, error))()
}

// fetched unpacks a Remote from the cache.
func (w *Workspace) fetched(remote Remote) (*Tree, error) {
	store := Store{w.Spec.CacheDir}
	content, ok := store.Get(remote)
	if !ok {
		return nil, store.whyNot(remote)
	}
	tree, err := content.tree()
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", remote, err)
	case remote.Kind == GitRemote && content.Format == TreeArchive && hasSubmodules(tree):
		// An earlier release stored it, and did not say which commits its submodules are at.
		return nil, fmt.Errorf("%s is %w", remote, ErrNotCached)
	case content.Format == CommitArchive && hasSubmodules(tree):
		return w.withFetchedSubmodules(remote.URL, tree.storage.(*memory)), nil
	}
	tree.fixedID = fmt.Sprintf("%x", sha256.Sum256(content.Data))
	return tree, nil
}

// Has reports whether a Remote is at hand.
func (w *Workspace) Has(remote Remote) bool { return w.identity(remote).isAtHand }

// identity is which content a Remote resolves to.
type identity struct {
	text     string
	isAtHand bool
}

// identity says which content a Remote resolves to, without unpacking what was fetched.
func (w *Workspace) identity(remote Remote) identity {
	identify, _ := w.ids.LoadOrStore(remote, sync.OnceValue(func() identity {
		tree, found, err := w.nearby(remote)
		switch {
		case !found:
			return Store{w.Spec.CacheDir}.identity(remote)
		case err != nil:
			return identity{"error: " + err.Error(), true}
		case tree == w.Local:
			return identity{"local", true}
		}
		return identity{"nearby " + tree.fixedID, true}
	}))
	return identify.(func() identity)()
}

// nearby finds a Remote that needs no fetching: in a mapped folder, or in this clone.
func (w *Workspace) nearby(remote Remote) (tree *Tree, found bool, err error) {
	for _, mapping := range w.Spec.Mappings {
		if rest, ok := mapping.below(remote.URL); ok && mapping.Folder != "" {
			tree, err := w.mapped(mapping.Folder, rest, remote)
			return tree, !errors.Is(err, ErrNotCached), err
		}
	}
	if remote.Kind != GitRemote || !w.IsOwn(remote.URL) {
		return nil, false, nil
	}
	if w.IsLinted(remote.Version) {
		return w.Local, true, nil
	}
	if _, fetched := (Store{w.Spec.CacheDir}).pointer(remote); fetched {
		return nil, false, nil
	}
	tree, err = w.revision(remote.Version)
	return tree, err == nil, nil
}

// mapped finds a Remote in the folder that stands for its URL.
func (w *Workspace) mapped(dir, rest string, remote Remote) (*Tree, error) {
	info, err := os.Stat(dir)
	if err == nil && isInGitDir(dir) {
		err = errors.New("it is part of .git, which may hold credentials")
	}
	if err != nil {
		return nil, fmt.Errorf("the folder that is mapped to %s: %w", WithoutCredentials(remote.URL), WithoutPath(err))
	}
	if !info.IsDir() {
		dir, rest = filepath.Dir(dir), filepath.Base(dir)
	}
	tree := w.folderAt(dir)
	rest = strings.TrimPrefix(rest, "/")
	candidates := []string{rest, strings.TrimSuffix(rest, ".git")}
	if remote.Kind == ChartRemote {
		named := path.Join(rest, remote.Chart)
		candidates = []string{named + "-" + remote.Version + ".tgz", named + "-" + remote.Version, named, path.Join(rest, "charts", remote.Chart), rest}
	}
	for _, candidate := range candidates {
		switch resolved, kind := tree.Stat(candidate); {
		case kind == File:
			return mappedFile(tree, resolved, remote)
		case kind == Dir && (remote.Kind != ChartRemote || tree.kindOf(resolved, "Chart.yaml") != Missing):
			return w.folderAt(filepath.Join(dir, filepath.FromSlash(resolved))), nil
		}
	}
	return nil, ErrNotCached
}

// folderAt opens a folder on disk, with the overlay if it is a part of the repository.
func (w *Workspace) folderAt(dir string) *Tree {
	files := &folder{root: dir}
	if within, isWithin := PathIn(w.Spec.Root, dir); isWithin {
		files.overlay = w.Spec.Overlay.below(within)
	}
	return &Tree{storage: files}
}

func isInGitDir(name string) bool {
	resolved, err := filepath.EvalSymlinks(name)
	return err != nil || slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(resolved)), "/"), ".git")
}

func mappedFile(tree *Tree, name string, remote Remote) (*Tree, error) {
	data, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	content := Fetched{Format: ChartArchive, Data: data}
	if remote.Kind == FileRemote {
		content.Format = PlainFile
	}
	return content.tree()
}

// NeedsFetching reports whether a Remote comes from a server. Another revision of this repository does even when the
// clone has it, as the clone may be behind.
func (w *Workspace) NeedsFetching(remote Remote) bool {
	if remote.Kind == GitRemote && w.IsOwn(remote.URL) && !w.IsMapped(remote.URL) {
		return !w.IsLinted(remote.Version)
	}
	_, found, _ := w.nearby(remote) // The render reports a folder that cannot be read.
	return !found
}
