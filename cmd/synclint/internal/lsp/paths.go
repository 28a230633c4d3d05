package lsp

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
)

// configNames holds the names that a configuration file can have.
var configNames = []string{".synclint.yaml", ".synclint.yml"}

// realPath follows the links of an absolute path, as far as it exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(realPath(parent), filepath.Base(path))
}

// pathIn returns the slash-separated path by which dir leads to path, and whether it does.
func pathIn(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func holds(dir, path string) bool {
	_, isInside := pathIn(dir, path)
	return isInside
}

// nearest returns the first of dir and the folders above it that has one of some names, or "".
func nearest(dir string, names ...string) string {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for !slices.ContainsFunc(names, has) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// spelling is the editor's name for a folder that it reaches through a link.
type spelling struct{ real, shown string }

// spellingOf returns the name that the editor has for root, or for as much of it as dir shows.
func spellingOf(dir, root string) spelling {
	s := spelling{real: realPath(dir), shown: dir}
	for s.real != root && holds(root, s.real) && realPath(filepath.Dir(s.shown)) == filepath.Dir(s.real) {
		s = spelling{real: filepath.Dir(s.real), shown: filepath.Dir(s.shown)}
	}
	return s
}

// uriOf returns the editor's URI for the real path of a file that is not open.
func (s spelling) uriOf(path string) protocol.URI {
	if within, isInside := pathIn(s.real, path); isInside {
		path = filepath.Join(s.shown, within)
	}
	return protocol.URIOf(path)
}
