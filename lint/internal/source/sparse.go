package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

// withLeftOut completes a folder of a sparse checkout. git is the clone that holds it, or nil.
func withLeftOut(onDisk *folder, git *Git) storage {
	if git == nil || !git.repo.IsSparse() {
		return onDisk
	}
	within, _ := PathIn(git.Root, onDisk.root) // The clone was found from there.
	return &sparse{onDisk: onDisk, leftOut: sync.OnceValues(func() (*objectFiles, error) { return git.leftOut(within) })}
}

// leftOut returns what the index has and a sparse checkout does not show, from a folder downward.
func (g *Git) leftOut(within string) (*objectFiles, error) {
	entries, err := g.repo.Index()
	dirs := map[string]children{".": {}}
	for _, entry := range entries {
		if !entry.SkipWorktree || entry.Name == within || !Holds(within, entry.Name) {
			continue
		}
		for name := Relative(within, entry.Name); fs.ValidPath(name); name = path.Dir(name) {
			dir := path.Dir(name)
			_, isKnown := dirs[dir]
			if !isKnown {
				dirs[dir] = children{}
			}
			dirs[dir][path.Base(name)] = entry
			if isKnown {
				break
			}
			entry = gitdir.Entry{Mode: filemode.Dir}
		}
	}
	files := &objectFiles{repo: g.repo, lacking: LeftOut}
	for dir, found := range dirs {
		files.dirs.Store(dir, found)
	}
	return files, err
}

// sparse is a sparse checkout, completed from git's objects. What is on disk wins.
type sparse struct {
	onDisk  *folder
	leftOut func() (*objectFiles, error)
}

func (s *sparse) list(dir string) ([]Entry, error) {
	leftOut, err := s.leftOut()
	if err != nil {
		return nil, err
	}
	entries, err := s.onDisk.list(dir)
	if err != nil {
		return nil, err
	}
	more, err := leftOut.list(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Name] = true
	}
	return append(entries, slices.DeleteFunc(more, func(entry Entry) bool { return present[entry.Name] })...), nil
}

func (s *sparse) read(name string, kind Kind) ([]byte, error) {
	data, err := s.onDisk.read(name, kind)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	leftOut, err := s.leftOut()
	if err != nil {
		return nil, err
	}
	return leftOut.read(name, kind)
}

// IsLeftOut reports whether a file of the working tree is missing on disk because of a sparse checkout.
func (t *Tree) IsLeftOut(name string) bool {
	files := t.storage
	if project, ok := files.(*superproject); ok {
		files = project.storage // Files in submodules are left to their own clones.
	}
	checkout, isSparse := files.(*sparse)
	if !isSparse {
		return false
	}
	if _, err := os.Lstat(checkout.onDisk.onDisk(name)); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	leftOut, _ := checkout.leftOut() // Listing any folder reports an index that cannot be read.
	_, err := leftOut.entry(name)
	return err == nil
}
