package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

// worktree is a folder as Argo CD would check it out. git is the clone that holds it, or nil.
type worktree struct {
	root    string
	git     *Git
	overlay Overlay
	// within is the folder's place in the clone.
	within string
	files  storage
	index  func() ([]gitdir.Entry, error)
}

// workingTree returns a folder's files: without what git ignores, with what a sparse checkout leaves out, and with each
// submodule under the rules of its own clone.
func workingTree(root string, git *Git, overlay Overlay) storage {
	onDisk := &folder{root: root, overlay: overlay}
	t := &worktree{root: root, git: git, overlay: overlay, within: ".", files: withLeftOut(onDisk, git)}
	if git != nil {
		t.within, _ = PathIn(git.Root, root) // The clone was found from there.
		t.index = sync.OnceValues(git.repo.Index)
	}
	if git != nil && t.within == "." {
		onDisk.tracked = sync.OnceValue(git.trackedPaths)
	}
	return &superproject{storage: t.files, declared: sync.OnceValue(t.submodules), open: t.openSubmodule}
}

// submodules returns those that are declared in the folder or, if it is only a part of a clone, for it.
func (t *worktree) submodules() map[string]submodule {
	declared := submodulesOf(t.files)
	if t.within == "." {
		return declared
	}
	for dir, module := range submodulesOf(&folder{root: t.git.Root}) {
		if dir != t.within && Holds(t.within, dir) {
			module.path = Relative(t.within, dir)
			declared[module.path] = module
		}
	}
	return declared
}

func (t *worktree) openSubmodule(module submodule) (storage, error) {
	dir := filepath.Join(t.root, filepath.FromSlash(module.path))
	entries, err := (&folder{root: dir}).listOnDisk(".")
	switch clone := gitAt(dir); {
	case clone != nil && (len(entries) > 0 || clone.hasIndex()):
		return workingTree(dir, clone, t.overlay.below(module.path)), nil
	case len(entries) > 0 || module.isSkipped:
		return nil, nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case t.tracksFilesAt(module.path):
		return nil, nil // The entry in .gitmodules is left over.
	}
	return nil, &Unseen{Obstacle: NotCheckedOut}
}

// hasIndex tells a checkout of an empty commit, or a sparse one, from a clone whose checkout was cut short.
func (g *Git) hasIndex() bool {
	_, err := os.Stat(filepath.Join(g.repo.Dir, "index"))
	return err == nil
}

func (t *worktree) tracksFilesAt(dir string) bool {
	if t.git == nil {
		return false
	}
	entries, _ := t.index() // Without it, .gitmodules is believed.
	dir = join(t.within, dir)
	return slices.ContainsFunc(entries, func(entry gitdir.Entry) bool {
		return entry.Mode != filemode.Submodule && Holds(dir, entry.Name)
	})
}
