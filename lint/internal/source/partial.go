package source

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// IsPartialAt reports whether a partial clone has left on the server any of the content by which a revision differs from HEAD.
func (g *Git) IsPartialAt(revision string) bool {
	packs, _ := os.ReadDir(filepath.Join(g.commonDir, "objects", "pack")) // Without packs it is not partial.
	if !slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" }) {
		return false
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	older, errOlder := g.commit(revision)
	head, errHead := g.commit("HEAD")
	return errOlder == nil && errHead == nil && g.lacksChange(object.TreeEntry{Mode: filemode.Dir, Hash: older.TreeHash}, head.TreeHash)
}

func (g *Git) lacksChange(older object.TreeEntry, newer plumbing.Hash) bool {
	if older.Hash == newer || older.Mode == filemode.Submodule {
		return false
	}
	if g.repo.Storer.HasEncodedObject(older.Hash) != nil {
		return true
	}
	after := g.entriesOf(newer)
	for name, entry := range g.entriesOf(older.Hash) {
		if g.lacksChange(entry, after[name].Hash) {
			return true
		}
	}
	return false
}

// entriesOf returns nothing for what is no tree.
func (g *Git) entriesOf(hash plumbing.Hash) map[string]object.TreeEntry {
	entries := map[string]object.TreeEntry{}
	if tree, err := g.repo.TreeObject(hash); err == nil {
		for _, entry := range tree.Entries {
			entries[entry.Name] = entry
		}
	}
	return entries
}
