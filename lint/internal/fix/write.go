package fix

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/lint/internal/cachefile"
	"github.com/synclint/synclint/lint/internal/source"
)

// Files returns the paths of the files that change, from the top of the repository.
func (o *Outcome) Files() []string { return slices.Sorted(maps.Keys(o.After.edited)) }

func (o *Outcome) original(path string) []byte {
	data, _ := o.Before.Files.Read(path) // It was read to be edited.
	return data
}

// Write replaces each file below root in one step. It writes none if one has changed since it was linted, and puts the
// others back if one cannot be written, since a fix may span several. It also clears the drafts that a killed run left.
func (o *Outcome) Write(root string) error {
	onDisk := func(path string) string { return filepath.Join(root, filepath.FromSlash(path)) }
	cachefile.ClearDrafts(root)
	paths := o.Files()
	linted := map[string][]byte{}
	for _, path := range paths {
		linted[path] = o.original(path)
		if now, err := os.ReadFile(onDisk(path)); err != nil || !bytes.Equal(now, linted[path]) {
			return fmt.Errorf("%s changed while it was being linted, so nothing was fixed", path)
		}
	}
	for i, path := range paths {
		if err := WriteFile(onDisk(path), o.After.edited[path]); err != nil {
			for _, written := range paths[:i] {
				err = errors.Join(err, WriteFile(onDisk(written), linted[written]))
			}
			return err
		}
	}
	return nil
}

// WriteFile gives a file its content in one step, and keeps its mode and owner. After a failure the file is as it was.
func WriteFile(name string, data []byte) error {
	const newMode = 0o644
	cachefile.ClearOldDrafts(filepath.Dir(name))
	old, err := os.Stat(name)
	switch {
	case err != nil:
		err = cachefile.Replace(name, data, newMode)
	case !old.Mode().IsRegular(): // A pipe or device, such as /dev/stdout, cannot be replaced.
		return os.WriteFile(name, data, newMode)
	default:
		target, _ := filepath.EvalSymlinks(name) // Stat has just followed them.
		err = cachefile.Overwrite(target, data, old)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, source.WithoutPath(err))
	}
	return nil
}
