// Package source gives read access to everything a render may need: the working tree, git revisions, and fetched
// charts and repositories. Nothing here uses the network, and no path leads out of its tree.
package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

const (
	// MaxFileSize is the size of the largest file that is read.
	MaxFileSize = 32 << 20
	// Larger files are read again when needed, to keep memory flat.
	maxKeptFileSize = 256 << 10
	maxLinkHops     = 40
)

var (
	// ErrOutside is the error for a path or symbolic link that leaves its tree.
	ErrOutside = errors.New("it leads outside the repository")
	// ErrTooLarge is the error for a file over MaxFileSize.
	ErrTooLarge = fmt.Errorf("it is over the file size limit of %d MiB", MaxFileSize>>20)
)

// Kind is what a path names.
type Kind uint8

// The kinds of path. Only List returns Link, and only Stat returns Missing and Outside.
const (
	Missing Kind = iota
	File
	Dir
	Link
	Outside
)

// Entry is one name in a directory.
type Entry struct {
	Name string
	Kind Kind
}

// storage holds a tree's content. Its paths are clean and free of links; the root is ".".
type storage interface {
	list(dir string) []Entry
	// read returns a file's content, or a link's target.
	read(path string, kind Kind) ([]byte, error)
}

// Tree is a read-only file tree with slash-separated paths. Like Argo CD's checkout, it is case-sensitive everywhere.
// It is safe for concurrent use.
type Tree struct {
	storage storage
	// fixedID identifies the whole content of a tree that cannot change. It is empty for a folder on disk.
	fixedID string
	// These go by real paths, so that a change to one leaves no copy under the name of a link.
	listings sync.Map // path to []Entry
	contents sync.Map // path to []byte
	digests  sync.Map // path to Digest
}

// Digest is a SHA-256 sum.
type Digest [sha256.Size]byte

func (t *Tree) entries(dir string) []Entry {
	if known, ok := t.listings.Load(dir); ok {
		return known.([]Entry)
	}
	entries := t.storage.list(dir)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	t.listings.Store(dir, entries)
	return entries
}

func (t *Tree) kindOf(dir, name string) Kind {
	entries := t.entries(dir)
	i, found := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return Missing
	}
	return entries[i].Kind
}

// Stat follows links and returns the real path and what it names.
func (t *Tree) Stat(name string) (string, Kind) {
	resolved, kind, _ := t.resolve(name)
	return resolved, kind
}

// resolve is Stat, and also counts the links on the way.
func (t *Tree) resolve(name string) (resolved string, kind Kind, hops int) {
	resolved, kind = ".", Dir
	for rest := name; rest != ""; {
		var segment string
		segment, rest, _ = strings.Cut(rest, "/")
		switch {
		case segment == "" || segment == ".":
		case kind != Dir:
			return name, Missing, hops
		case segment == "..":
			if resolved == "." {
				return name, Outside, hops
			}
			resolved = path.Dir(resolved)
		default:
			next := join(resolved, segment)
			if kind = t.kindOf(resolved, segment); kind != Link {
				resolved = next
				continue
			}
			target, err := t.storage.read(next, Link)
			if hops++; err != nil || hops > maxLinkHops {
				return name, Missing, hops
			}
			if path.IsAbs(string(target)) {
				return name, Outside, hops
			}
			rest, kind = string(target)+"/"+rest, Dir
		}
	}
	return resolved, kind, hops
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// List returns a directory's entries in byte order, or nil.
func (t *Tree) List(dir string) []Entry {
	resolved, kind := t.Stat(dir)
	if kind != Dir {
		return nil
	}
	return t.entries(resolved)
}

// Read returns a file's content, which the caller must not change.
func (t *Tree) Read(name string) ([]byte, error) {
	if known, ok := t.contents.Load(name); ok {
		return known.([]byte), nil
	}
	resolved, kind := t.Stat(name)
	switch kind {
	case Outside:
		return nil, fmt.Errorf("%s: %w", name, ErrOutside)
	case Dir:
		return nil, fmt.Errorf("%s: it is a directory", name)
	case Missing, Link:
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if known, ok := t.contents.Load(resolved); ok {
		return known.([]byte), nil
	}
	data, err := t.storage.read(resolved, File)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) <= maxKeptFileSize {
		known, _ := t.contents.LoadOrStore(resolved, data) // All readers see one content, even while the file is saved.
		data = known.([]byte)
	}
	return data, nil
}

// Digest sums a file's content, or the reason that it has none.
func (t *Tree) Digest(name string) Digest {
	if known, ok := t.digests.Load(name); ok {
		return known.(Digest)
	}
	data, err := t.Read(name)
	if err != nil {
		return sha256.Sum256([]byte("\x00unreadable: " + err.Error()))
	}
	resolved, _ := t.Stat(name)
	if known, ok := t.digests.Load(resolved); ok {
		return known.(Digest)
	}
	sum := Digest(sha256.Sum256(data))
	t.digests.Store(resolved, sum)
	return sum
}

// Lister is a Tree or a View of one.
type Lister interface{ List(dir string) []Entry }

// Walk visits everything below dir in lexical order, without following links. It enters a directory if visit returns
// true for it.
func Walk(tree Lister, dir string, visit func(path string, entry Entry) bool) {
	for _, entry := range tree.List(dir) {
		name := join(dir, entry.Name)
		if visit(name, entry) && entry.Kind == Dir {
			Walk(tree, name, visit)
		}
	}
}

// Relative returns name as seen from dir, which holds it.
func Relative(dir, name string) string {
	if dir == "." {
		return name
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, dir), "/")
}

// Holds reports whether name is dir or lies below it.
func Holds(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
