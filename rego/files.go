package rego

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

const maxFileSize = 1 << 20

//go:embed policies/*.rego
var embedded embed.FS

// file is a Rego file. Its name leads from the top of the repository.
type file struct{ name, text string }

func withoutTests(files []file) []file {
	return slices.DeleteFunc(slices.Clone(files), func(f file) bool { return strings.HasSuffix(f.name, "_test.rego") })
}

func embeddedFiles() []file {
	names, _ := fs.Glob(embedded, "policies/*") // They are part of the program.
	files := make([]file, len(names))
	for i, name := range names {
		data, _ := embedded.ReadFile(name)
		files[i] = newFile(name, data)
	}
	return files
}

// readFolders returns the Rego files in and below dirs.
func readFolders(repository lint.Files, dirs []string) ([]file, error) {
	var files []file
	for _, dir := range dirs {
		found, err := readFolder(repository, dir)
		if err != nil {
			return nil, fmt.Errorf("policies: %w", err)
		}
		files = append(files, found...)
	}
	// Folders may overlap.
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(files), nil
}

func readFolder(repository lint.Files, dir string) ([]file, error) {
	names, err := repository.Below(dir)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, name := range names {
		if path.Ext(name) != ".rego" {
			continue
		}
		data, err := repository.Read(name)
		if err != nil {
			return nil, err
		}
		if len(data) > maxFileSize {
			return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFileSize>>20)
		}
		files = append(files, newFile(name, data))
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no .rego file", dir)
	}
	return files, nil
}

func newFile(name string, data []byte) file {
	return file{name, strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")}
}
