package source

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

// objectFiles is a tree in git's objects.
type objectFiles struct {
	repo *gitdir.Repository
	root gitdir.ID
	// lacking is the obstacle that a missing object stands for.
	lacking Obstacle
	dirs    sync.Map // path to children
}

// children holds a directory's entries by name.
type children map[string]gitdir.Entry

// entry returns what a path names. The error is fs.ErrNotExist if that is nothing.
func (o *objectFiles) entry(name string) (gitdir.Entry, error) {
	if name == "." {
		return gitdir.Entry{Mode: filemode.Dir, ID: o.root}, nil
	}
	siblings, err := o.children(path.Dir(name))
	entry, found := siblings[path.Base(name)]
	if err == nil && !found {
		err = fs.ErrNotExist
	}
	return entry, err
}

func (o *objectFiles) children(dir string) (children, error) {
	if known, ok := o.dirs.Load(dir); ok {
		return known.(children), nil
	}
	entry, err := o.entry(dir)
	switch {
	case err != nil:
		return nil, err
	case entry.Mode == filemode.Submodule:
		return nil, &Unseen{Obstacle: NotCheckedOut}
	case entry.Mode != filemode.Dir:
		return nil, fs.ErrNotExist
	}
	entries, err := o.repo.Tree(entry.ID)
	if err != nil {
		return nil, o.unseen(err)
	}
	found := children{}
	for _, child := range entries {
		if isCheckedOutName(child.Name) {
			found[child.Name] = child
		}
	}
	o.dirs.Store(dir, found)
	return found, nil
}

// isCheckedOutName leaves out the names that git refuses to write into a working tree.
func isCheckedOutName(name string) bool {
	return fs.ValidPath(name) && name != "." && name != ".git" && !strings.Contains(name, "/")
}

func (o *objectFiles) unseen(err error) *Unseen {
	if errors.Is(err, gitdir.ErrMissing) {
		return &Unseen{Obstacle: o.lacking, Err: err}
	}
	return &Unseen{Obstacle: NotInClone, Err: err}
}

func (o *objectFiles) list(dir string) ([]Entry, error) {
	found, err := o.children(dir)
	entries := make([]Entry, 0, len(found))
	for name, entry := range found {
		switch entry.Mode {
		case filemode.Dir, filemode.Submodule:
			entries = append(entries, Entry{name, Dir})
		case filemode.Symlink:
			entries = append(entries, Entry{name, Link})
		default:
			entries = append(entries, Entry{name, File})
		}
	}
	return entries, err
}

func (o *objectFiles) read(name string, _ Kind) ([]byte, error) {
	entry, err := o.entry(name)
	if err != nil {
		return nil, err
	}
	data, err := o.repo.Blob(entry.ID, MaxFileSize)
	switch {
	case errors.Is(err, gitdir.ErrTooLarge):
		return nil, ErrTooLarge
	case err != nil:
		return nil, o.unseen(err)
	}
	return data, nil
}
