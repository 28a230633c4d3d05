package lint

import (
	"github.com/synclint/synclint/lint/internal/fix"
	"github.com/synclint/synclint/lint/internal/source"
)

// Files reads the files that a repository has for synclint itself, such as Rego rules. Unlike Argo CD it sees what git
// ignores. Its paths are slash-separated, and neither they nor a link can lead out of the repository.
type Files struct{ tree *source.Tree }

// FilesIn returns the files of the repository whose top is root.
func FilesIn(root string) Files { return Files{source.Spec{Root: root}.Unfiltered()} }

// Read returns a file's content, which the caller must not change.
func (f Files) Read(path string) ([]byte, error) { return f.tree.Read(path) }

// Below returns the files in and below a folder, in order, or path itself if it is a file. A link to a folder below it
// is an error.
func (f Files) Below(path string) ([]string, error) { return f.tree.FilesBelow(path) }

// WriteFile gives a file its content in one step, and keeps its mode. After a failure the file is as it was.
func WriteFile(name string, data []byte) error { return fix.WriteFile(name, data) }
