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
	list(dir string) ([]Entry, error)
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
	listings known[listing]
	contents known[[]byte]
	digests  known[Digest]
}

// Digest is a SHA-256 sum.
type Digest [sha256.Size]byte

// listing is a directory's entries, or why it has none to show.
type listing struct {
	entries []Entry
	unseen  *Unseen
}

func (t *Tree) listing(dir string) listing {
	if known, ok := t.listings.load(dir); ok {
		return known
	}
	entries, err := t.storage.list(dir)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return t.listings.keep(dir, listing{entries, unseenAt(dir, err)})
}

func (t *Tree) kindOf(dir, name string) Kind { return t.listing(dir).kindOf(name) }

func (l listing) kindOf(name string) Kind {
	entries := l.entries
	i, found := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return Missing
	}
	return entries[i].Kind
}

// Stat follows links and returns the real path and what it names. What lies in an Unseen folder is Missing.
func (t *Tree) Stat(name string) (string, Kind) {
	found := t.resolve(name)
	return found.path, found.kind
}

// resolution is where a path leads.
type resolution struct {
	path string
	kind Kind
	// links counts those on the way.
	links int
	// unseen is what kept the path from being followed to its end.
	unseen *Unseen
}

func (t *Tree) resolve(name string) resolution {
	if found, isKnown := t.resolveInListed(name); isKnown {
		return found
	}
	at := resolution{path: ".", kind: Dir}
	end := func(kind Kind, unseen *Unseen) resolution { return resolution{name, kind, at.links, unseen} }
	for rest := name; rest != ""; {
		var segment string
		segment, rest, _ = strings.Cut(rest, "/")
		switch {
		case segment == "" || segment == ".":
		case at.kind != Dir:
			return end(Missing, nil)
		case segment == "..":
			if at.path == "." {
				return end(Outside, nil)
			}
			at.path = path.Dir(at.path)
		default:
			dir := t.listing(at.path)
			if dir.unseen != nil {
				return end(Missing, dir.unseen)
			}
			next := join(at.path, segment)
			if at.kind = dir.kindOf(segment); at.kind != Link {
				at.path = next
				continue
			}
			at.links++
			target, err := t.storage.read(next, Link)
			if err != nil || at.links > maxLinkHops {
				return end(Missing, unseenFile(next, err))
			}
			if path.IsAbs(string(target)) {
				return end(Outside, nil)
			}
			rest = string(target) + "/" + rest
			at.kind = Dir
		}
	}
	return at
}

// resolveInListed is the quick way to an entry of a directory that was listed under that name, which is then a real one.
func (t *Tree) resolveInListed(name string) (resolution, bool) {
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 || name[:slash] == "." {
		return resolution{}, false
	}
	dir, _ := t.listings.load(name[:slash])
	kind := dir.kindOf(name[slash+1:])
	return resolution{path: name, kind: kind}, dir.unseen == nil && (kind == File || kind == Dir)
}

// Unseen returns why a path cannot be reached or, if it is a directory, listed. It is nil if nothing is in the way.
func (t *Tree) Unseen(name string) *Unseen { return t.list(name).unseen }

func (t *Tree) list(dir string) listing {
	found := t.resolve(dir)
	if found.kind != Dir {
		return listing{unseen: found.unseen}
	}
	return t.listing(found.path)
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// List returns a directory's entries in byte order, or nil.
func (t *Tree) List(dir string) []Entry { return t.list(dir).entries }

// Read returns a file's content, which the caller must not change. The error is an *Unseen if the fault is not the
// repository's.
func (t *Tree) Read(name string) ([]byte, error) {
	if known, ok := t.contents.load(name); ok {
		return known, nil
	}
	found := t.resolve(name)
	if found.unseen != nil {
		return nil, found.unseen
	}
	resolved := found.path
	switch found.kind {
	case Outside:
		return nil, fmt.Errorf("%s: %w", name, ErrOutside)
	case Dir:
		return nil, fmt.Errorf("%s: it is a directory", name)
	case Missing, Link:
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if known, ok := t.contents.load(resolved); ok {
		return known, nil
	}
	data, err := t.storage.read(resolved, File)
	if unseen := unseenFile(resolved, err); unseen != nil {
		return nil, unseen
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) <= maxKeptFileSize {
		data = t.contents.keep(resolved, data) // All readers see one content, even while the file is saved.
	}
	return data, nil
}

// Digest sums a file's content, or the reason that it has none.
func (t *Tree) Digest(name string) Digest {
	if known, ok := t.digests.load(name); ok {
		return known
	}
	data, err := t.Read(name)
	if err != nil {
		return sha256.Sum256([]byte("\x00unreadable: " + err.Error()))
	}
	resolved, _ := t.Stat(name)
	if known, ok := t.digests.load(resolved); ok {
		return known
	}
	return t.digests.keep(resolved, sha256.Sum256(data))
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
