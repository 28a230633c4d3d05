package derive

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// readDefinitions returns the kinds that files, and the YAML and JSON files below directories, define.
func readDefinitions(paths []string) ([]schema.Definition, error) {
	var definitions []schema.Definition
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			isManifest := path == root || slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path))
			if err != nil || entry.IsDir() || !isManifest {
				return err
			}
			found, err := readFile(path)
			definitions = append(definitions, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return definitions, nil
}

func readFile(path string) ([]schema.Definition, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var definitions []schema.Definition
	for _, document := range manifest.Split(text) {
		value, syntax := document.Parse()
		if syntax != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, syntax.Line, syntax)
		}
		if object, ok := value.(manifest.Map); ok {
			definitions = append(definitions, schema.Definitions(object)...)
		}
	}
	return definitions, nil
}
