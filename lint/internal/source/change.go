package source

import (
	"path"
	"strings"
)

// Changes holds paths of the working tree that may have been written, made or deleted. A folder stands for all that
// is in it, and "." for everything.
type Changes map[string]bool

// Add notes a path.
func (c Changes) Add(name string) {
	name = path.Clean(name)
	if base := path.Base(name); base == ".gitignore" || base == gitmodules {
		name = path.Dir(name) // It decides what its whole folder is seen to hold.
	}
	c[name] = true
}

// Cover reports whether a clean path is among the changes, or in a folder that is.
func (c Changes) Cover(name string) bool {
	for !c[name] {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return c["."]
		}
		name = name[:slash]
	}
	return true
}

// Next opens the working tree again, and keeps all that was read of it which the changes do not reach.
func (w *Workspace) Next(spec Spec, changes Changes) (*Workspace, error) {
	next, err := Open(spec)
	if err != nil {
		return nil, err
	}
	above := map[string]bool{}
	for name := range changes {
		for _, dir := range ancestors(name) {
			above[dir] = true
		}
	}
	next.Local.listings.carryOver(&w.Local.listings, func(dir string) bool { return above[dir] || changes.Cover(dir) })
	next.Local.contents.carryOver(&w.Local.contents, changes.Cover)
	next.Local.digests.carryOver(&w.Local.digests, changes.Cover)
	return next, nil
}

// ancestors returns the folders that hold a clean path, up to ".".
func ancestors(name string) []string {
	var dirs []string
	for name != "." && name != "/" {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}
