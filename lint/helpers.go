package lint

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/synclint/synclint/lint/internal/cachefile"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// DidYouMean returns `; did you mean "x"?` for the candidate nearest to word, or "" if none is near.
func DidYouMean(word string, candidates []string) string { return suggest.Hint(word, candidates) }

// InlineYAML writes a JSON value as one line of YAML, for a message or a remedy.
func InlineYAML(value any) string { return manifest.Inline(value) }

// WriteFile gives a file its content in one step, and keeps its mode. After a failure the file is as it was.
func WriteFile(name string, data []byte) error {
	target, mode := name, fs.FileMode(0o644)
	if info, err := os.Stat(name); err == nil {
		if !info.Mode().IsRegular() { // A pipe or device, such as /dev/stdout, cannot be replaced.
			return os.WriteFile(name, data, mode)
		}
		mode = info.Mode().Perm()
		target, _ = filepath.EvalSymlinks(name) // Stat has just followed them.
	}
	if err := cachefile.Replace(target, data, mode); err != nil {
		return fmt.Errorf("%s: %w", name, plain(err))
	}
	return nil
}
