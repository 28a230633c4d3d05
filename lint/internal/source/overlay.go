package source

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
)

// Overlay holds changes that are not on disk, by their slash-separated path from the top of the repository. Once a
// Spec has it, it must not change.
type Overlay map[string]Unsaved

// Unsaved is the content that a file is taken to have, or its absence.
type Unsaved struct {
	Content []byte
	Deleted bool
}

// Differences returns the paths for which two overlays say different things.
func (o Overlay) Differences(other Overlay) []string {
	var paths []string
	for name, file := range o {
		counterpart, has := other[name]
		if !has || file.Deleted != counterpart.Deleted || !bytes.Equal(file.Content, counterpart.Content) {
			paths = append(paths, name)
		}
	}
	for name := range other {
		if _, has := o[name]; !has {
			paths = append(paths, name)
		}
	}
	return paths
}

// below returns the overlay as seen from a folder of it.
func (o Overlay) below(dir string) Overlay {
	within := Overlay{}
	for name, file := range o {
		if name != dir && Holds(dir, name) {
			within[Relative(dir, name)] = file
		}
	}
	return within
}

// apply returns a folder's entries with the overlay's changes. onDisk lists any folder without them.
func (o Overlay) apply(dir string, onDisk func(dir string) []Entry) []Entry {
	entries := onDisk(dir)
	changed := map[string]bool{}
	for name := range o {
		if name != dir && Holds(dir, name) {
			child, _, _ := strings.Cut(Relative(dir, name), "/")
			changed[child] = true
		}
	}
	for child := range changed {
		isLink := slices.Contains(entries, Entry{child, Link})
		file, isNamed := o[join(dir, child)]
		if isLink && !isNamed {
			continue // What lies behind a link is overlaid under its own path.
		}
		entries = slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Name == child })
		switch {
		case isNamed && !file.Deleted:
			entries = append(entries, Entry{child, File})
		case !isNamed && len(o.apply(join(dir, child), onDisk)) > 0: // As in git, a folder goes with its last file.
			entries = append(entries, Entry{child, Dir})
		}
	}
	return entries
}

// PathIn returns the slash-separated path by which root leads to a name on disk, and whether it does.
func PathIn(root, name string) (string, bool) {
	relative, err := filepath.Rel(root, name)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
