package lsp

import (
	"math"
	"path/filepath"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint"
)

// file is one of the repository's, as the editor knows it.
type file struct {
	// name is its real path from the root.
	name string
	// closedURI names it while it is not open.
	closedURI protocol.URI
	// saved is nil until it is needed.
	saved *protocol.Text
}

// files remembers the files that findings are in, until something changes on disk.
type files struct {
	home
	disk  lint.Files
	known map[string]*file
}

func newFiles(at home) *files {
	return &files{home: at, disk: lint.FilesIn(at.root), known: map[string]*file{}}
}

// at returns the file that a path of the linter's leads to.
func (f *files) at(name string) *file {
	if f.known[name] == nil {
		path := realPath(filepath.Join(f.root, name))
		realName, _ := pathIn(f.root, path)
		f.known[name] = &file{name: realName, closedURI: f.uriOf(path)}
	}
	return f.known[name]
}

func (f *files) savedText(name string) *protocol.Text {
	file := f.at(name)
	if file.saved == nil {
		text, _ := readText(f.disk, file.name) // A place in a file that is gone is its start.
		file.saved = protocol.NewText(text)
	}
	return file.saved
}

func (c *checker) realName(name string) string { return c.files.at(name).name }

// identify returns the editor's name for a file, with its version if it is open.
func (c *checker) identify(name string) protocol.TextDocument {
	if b := c.buffers[c.realName(name)]; b != nil {
		return b.TextDocument
	}
	return protocol.TextDocument{URI: c.files.at(name).closedURI}
}

// textOf returns a file as the editor shows it, or would.
func (c *checker) textOf(name string) *protocol.Text {
	if b := c.buffers[c.realName(name)]; b != nil && !b.isTooLarge {
		return b.lines()
	}
	return c.files.savedText(name)
}

// soundTextOf returns a file as the findings of other files know it.
func (c *checker) soundTextOf(name string) *protocol.Text {
	if !c.isHeld(name) {
		return c.textOf(name)
	}
	if sound := c.buffers[c.realName(name)].sound; sound.isUnsaved {
		return protocol.NewText(sound.text)
	}
	return c.files.savedText(name)
}

func (c *checker) locate(at lint.Location, text *protocol.Text) protocol.Location {
	within := protocol.Range{Start: text.At(at.Line, at.Column), End: text.At(at.Line, max(at.Column, at.EndColumn))}
	return protocol.Location{URI: c.identify(at.Path).URI, Range: within}
}

// topOf returns a file's first line.
func topOf(name string) lint.Location {
	return lint.Location{Path: name, Line: 1, Column: 1, EndColumn: math.MaxInt32}
}
