package gitdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Ref names an object or, if it is symbolic, another ref. The zero Ref is one that does not exist.
type Ref struct {
	ID     ID
	Target string
}

// maxSymbolicHops is git's own limit.
const maxSymbolicHops = 5

// rootRef matches the refs outside refs/, such as HEAD and ORIG_HEAD.
var rootRef = regexp.MustCompile(`^[A-Z_]*HEAD$`)

// Ref looks up a ref by its full name.
func (r *Repository) Ref(name string) (Ref, error) {
	isRoot := rootRef.MatchString(name)
	isWellFormed := strings.HasPrefix(name, "refs/") && plumbing.ReferenceName(name).Validate() == nil
	if !isRoot && !isWellFormed {
		return Ref{}, nil
	}
	dir := r.CommonDir
	if isRoot || strings.HasPrefix(name, "refs/worktree/") || strings.HasPrefix(name, "refs/bisect/") {
		dir = r.Dir
	}
	lookUp := r.refInFiles
	isAlwaysFile := name == "FETCH_HEAD" || name == "MERGE_HEAD"
	if r.extension("refStorage") == "reftable" && !isAlwaysFile {
		lookUp = r.refInTables
	}
	ref, err := lookUp(dir, name)
	if err != nil {
		return Ref{}, fmt.Errorf("the ref %s cannot be read: %w", name, withoutPath(err))
	}
	return ref, nil
}

// resolveRef follows symbolic refs. It returns "" for a ref that does not exist.
func (r *Repository) resolveRef(name string) (ID, error) {
	for range maxSymbolicHops {
		ref, err := r.Ref(name)
		if ref.Target == "" {
			return ref.ID, err
		}
		name = ref.Target
	}
	return "", fmt.Errorf("the ref %s leads in a circle", name)
}

func (r *Repository) refInFiles(dir, name string) (Ref, error) {
	text, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	if errors.Is(err, fs.ErrPermission) {
		return Ref{}, err
	}
	if err != nil { // It is not there, or part of its name is another ref's.
		return r.packedRef(name)
	}
	if target, isSymbolic := strings.CutPrefix(string(text), "ref:"); isSymbolic {
		return Ref{Target: strings.TrimSpace(target)}, nil
	}
	// FETCH_HEAD goes on after the name.
	id, ok := r.ParseID(string(text[:min(len(text), 2*r.idSize)]))
	if !ok {
		return Ref{}, errDamaged
	}
	return Ref{ID: id}, nil
}

func (r *Repository) packedRef(name string) (Ref, error) {
	text, err := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Ref{}, err
	}
	for line := range strings.Lines(string(text)) {
		digits, named, _ := strings.Cut(strings.TrimSpace(line), " ")
		if named != name {
			continue
		}
		id, ok := r.ParseID(digits)
		if !ok {
			return Ref{}, errDamaged
		}
		return Ref{ID: id}, nil
	}
	return Ref{}, nil
}
