package source

import (
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

// CheckBase returns an error if the clone lacks any of the content by which a commit differs from HEAD.
func (g *Git) CheckBase(commit string) error {
	base, baseErr := g.commit(commit)
	head, headErr := g.commit("HEAD")
	if err := errors.Join(baseErr, headErr); err != nil {
		return err
	}
	if g.repo.Has(base.Tree) && !g.lacksChange(gitdir.Entry{Mode: filemode.Dir, ID: base.Tree}, head.Tree) {
		return nil
	}
	if g.repo.IsPartial() {
		cure := fmt.Sprintf("git diff --stat %s HEAD", commit)
		return fmt.Errorf("the clone is partial, and lacks files of the merge base; run %q, which downloads them", cure)
	}
	return errors.New(`files of the merge base cannot be read from the clone; "git fsck" says why`)
}

func (g *Git) lacksChange(older gitdir.Entry, newer gitdir.ID) bool {
	if older.ID == newer || older.Mode == filemode.Submodule {
		return false
	}
	if older.Mode != filemode.Dir {
		return !g.repo.Has(older.ID)
	}
	before, err := g.repo.Tree(older.ID)
	if err != nil {
		return true
	}
	after := map[string]gitdir.ID{}
	if newer != "" {
		entries, _ := g.repo.Tree(newer) // It may be a file by now.
		for _, entry := range entries {
			after[entry.Name] = entry.ID
		}
	}
	for _, entry := range before {
		if g.lacksChange(entry, after[entry.Name]) {
			return true
		}
	}
	return false
}
