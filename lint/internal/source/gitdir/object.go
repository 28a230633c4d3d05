package gitdir

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is a name in a tree, or a path in the index.
type Entry struct {
	Name string
	Mode filemode.FileMode
	ID   ID
	// SkipWorktree is set in the index for what a sparse checkout leaves out.
	SkipWorktree bool
}

// Commit is as much of a commit as it takes to walk the history.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	Message  string
}

// maxTagChain ends a cycle of tags, which only a damaged clone can have.
const maxTagChain = 20

func objectError(id ID, err error) error { return fmt.Errorf("object %.12s: %w", id, err) }

func (r *Repository) read(id ID, kind plumbing.ObjectType, limit int) ([]byte, error) {
	found, err := r.objects.read(id, limit)
	if err == nil && found.kind != kind {
		err = fmt.Errorf("it is not a %s", kind)
	}
	if err != nil {
		return nil, objectError(id, err)
	}
	return found.data, nil
}

// Has reports whether the clone has an object.
func (r *Repository) Has(id ID) bool {
	_, err := r.objects.read(id, 0)
	return err == nil || errors.Is(err, ErrTooLarge)
}

// Blob returns a file's content, which the caller must not change, if it is at most limit bytes.
func (r *Repository) Blob(id ID, limit int) ([]byte, error) {
	return r.read(id, plumbing.BlobObject, limit)
}

// Tree returns a directory's entries.
func (r *Repository) Tree(id ID) ([]Entry, error) {
	data, err := r.read(id, plumbing.TreeObject, maxObjectSize)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for tree := (cursor{data: data}); len(tree.data) > 0; {
		mode, err := filemode.New(string(tree.until(' ')))
		name := string(tree.until(0))
		entries = append(entries, Entry{Name: name, Mode: mode, ID: ID(tree.take(r.idSize))})
		if err != nil || tree.failed {
			return nil, objectError(id, errDamaged)
		}
	}
	return entries, nil
}

// Commit returns the commit that id names, itself or through tags.
func (r *Repository) Commit(id ID) (Commit, error) {
	for range maxTagChain {
		found, err := r.objects.read(id, maxObjectSize)
		if err != nil {
			return Commit{}, objectError(id, err)
		}
		header, message, _ := strings.Cut(string(found.data), "\n\n")
		trees, targets := r.named(header, "tree "), r.named(header, "object ")
		switch {
		case found.kind == plumbing.CommitObject && len(trees) > 0:
			return Commit{ID: id, Tree: trees[0], Parents: r.named(header, "parent "), Message: message}, nil
		case found.kind == plumbing.TagObject && len(targets) > 0:
			id = targets[0]
		default:
			return Commit{}, objectError(id, errors.New("it is not a commit"))
		}
	}
	return Commit{}, objectError(id, errDamaged)
}

// named returns the objects that the header of a commit or tag names under a key.
func (r *Repository) named(header, key string) []ID {
	var ids []ID
	for line := range strings.SplitSeq(header, "\n") {
		if value, hasKey := strings.CutPrefix(line, key); hasKey {
			if id, ok := r.ParseID(value); ok {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
