package rego

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

const maxFileSize = 1 << 20

//go:embed policies/*.rego
var embedded embed.FS

// file is a Rego file. Its name leads from the top of the repository.
type file struct{ name, text string }

func withoutTests(files []file) []file {
	return slices.DeleteFunc(slices.Clone(files), func(f file) bool { return strings.HasSuffix(f.name, "_test.rego") })
}

// readFolders returns the Rego files in and below dirs. No link takes it outside root.
func readFolders(root string, dirs []string) ([]file, error) {
	if len(dirs) == 0 {
		return nil, nil
	}
	top, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	var files []file
	for _, dir := range dirs {
		found, err := readFolder(top.FS(), path.Clean(dir))
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: %w", failed.Path, failed.Err)
		}
		if err != nil {
			return nil, fmt.Errorf("policies: %w", err)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("policies: %s holds no .rego file", dir)
		}
		files = append(files, found...)
	}
	// Folders may overlap.
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(files), nil
}

func readFolder(tree fs.FS, dir string) ([]file, error) {
	var files []file
	err := fs.WalkDir(tree, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		isRego := path.Ext(name) == ".rego"
		if !isRego && entry.Type()&fs.ModeSymlink == 0 {
			return nil
		}
		switch info, err := fs.Stat(tree, name); {
		case err != nil:
			return err
		case info.IsDir():
			return fmt.Errorf("%s is a link to a folder; list that folder under policies instead", name)
		case !isRego:
			return nil
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file", name)
		case info.Size() > maxFileSize:
			return fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFileSize>>20)
		}
		data, err := fs.ReadFile(tree, name)
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		files = append(files, file{name, text})
		return err
	})
	return files, err
}
