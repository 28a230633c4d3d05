package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

// revision returns the files of a revision of this clone, from the workspace's root downward.
func (w *Workspace) revision(name string) (*Tree, error) {
	if w.git == nil {
		return nil, errors.New("this is not a git repository")
	}
	commit, err := w.git.commit(name)
	if err != nil {
		return nil, err
	}
	reader := revisionReader{workspace: w, git: w.git, url: w.git.origin(), isBase: name == w.Spec.Commit}
	whole := &Tree{storage: reader.files(commit)}
	within, _ := PathIn(w.git.Root, w.Spec.Root) // The clone was found from there.
	if unseen := whole.Unseen(within); unseen != nil {
		return nil, fmt.Errorf("revision %q: %w", name, unseen)
	}
	tree := InMemory(nil)
	if dir, kind := whole.Stat(within); kind == Dir {
		tree = &Tree{storage: subfolder{whole.storage, dir}}
	}
	if !hasSubmodules(whole) { // Those may come and go.
		tree.fixedID = commit.Tree.String() + "/" + within
	}
	return tree, nil
}

// subfolder is a storage from one of its directories downward.
type subfolder struct {
	whole storage
	dir   string
}

func (s subfolder) list(dir string) ([]Entry, error) {
	if dir == "." {
		return s.whole.list(s.dir)
	}
	return s.whole.list(join(s.dir, dir))
}

func (s subfolder) read(name string, kind Kind) ([]byte, error) {
	return s.whole.read(join(s.dir, name), kind)
}

// revisionReader reads commits of a clone, with each submodule at the commit that is recorded for it.
type revisionReader struct {
	workspace *Workspace
	git       *Git
	// url is where the clone comes from, which a submodule's may be relative to.
	url string
	// isBase is set for the revision that the working tree is compared with.
	isBase bool
}

func (r revisionReader) files(commit gitdir.Commit) storage {
	files := &objectFiles{repo: r.git.repo, root: commit.Tree, lacking: NotInClone}
	return &superproject{
		storage:  files,
		declared: sync.OnceValue(func() map[string]submodule { return submodulesOf(files) }),
		open: func(module submodule) (storage, error) {
			entry, err := files.entry(module.path)
			if errors.Is(err, fs.ErrNotExist) || err == nil && entry.Mode != filemode.Submodule {
				return nil, nil
			}
			if err != nil {
				return nil, err
			}
			return r.submodule(module, entry.ID)
		},
	}
}

func (r revisionReader) submodule(module submodule, id gitdir.ID) (storage, error) {
	clone := r.git.checkedOut(module)
	if clone == nil && module.isSkipped {
		return newMemory(), nil
	}
	if clone == nil && r.isBase && r.git.lacksFilesOf(module) {
		return nil, &Unseen{Obstacle: NotCheckedOut} // So that both sides of the comparison see the same.
	}
	if clone == nil {
		clone = r.git.keptFor(module)
	}
	if clone != nil {
		if commit, err := clone.repo.Commit(id); err == nil {
			r.git = clone
			r.url = module.urlFrom(r.url)
			return r.files(commit), nil
		}
	}
	return r.workspace.fetchedSubmodule(module.urlFrom(r.url), id.String())
}

// checkedOut returns the clone in a submodule's folder, or nil.
func (g *Git) checkedOut(module submodule) *Git {
	if g.Root == "" {
		return nil
	}
	// A link could lead to any clone on this machine.
	disk := &Tree{storage: &folder{root: g.Root}}
	if dir, kind := disk.Stat(module.path); kind != Dir || dir != module.path {
		return nil
	}
	return gitAt(filepath.Join(g.Root, filepath.FromSlash(module.path)))
}

// lacksFilesOf reports whether the working tree still has a submodule at the same place, and no files in it.
func (g *Git) lacksFilesOf(module submodule) bool {
	if g.Root == "" {
		return false
	}
	unseen := (&Tree{storage: workingTree(g.Root, g, nil)}).Unseen(module.path)
	return unseen != nil && unseen.Obstacle == NotCheckedOut
}

// keptFor returns the clone that git keeps for a submodule, also after that was moved or removed. It may be empty.
func (g *Git) keptFor(module submodule) *Git {
	name := filepath.FromSlash(module.name)
	if !filepath.IsLocal(name) {
		return nil
	}
	return &Git{repo: gitdir.Open(filepath.Join(g.repo.Dir, "modules", name))}
}
