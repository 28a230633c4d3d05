// Package export reads what kubectl get has written: the objects of a cluster, as YAML or JSON.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// MaxSize bounds all the files of an export together.
const MaxSize = 64 << 20

// Stdin is the name that asks for standard input, and stdinName what messages call it.
const (
	Stdin     = "-"
	stdinName = "standard input"
)

const exportLess = "export one namespace or one Application's objects at a time"

var errTooLarge = fmt.Errorf("the export is over the limit of %d MiB; %s", MaxSize>>20, exportLess)

// File is one file of an export.
type File struct {
	// Name is for messages. Path is "" for standard input.
	Name, Path string
	Objects    []manifest.Object
}

// IsFromServer reports whether any of the file's objects has been on a cluster.
func (f File) IsFromServer() bool { return slices.ContainsFunc(f.Objects, IsFromServer) }

// IsFromServer reports whether an object has something that only the API server writes.
func IsFromServer(object manifest.Object) bool {
	return slices.ContainsFunc([]string{"uid", "resourceVersion", "creationTimestamp", "managedFields"}, func(key string) bool {
		return manifest.Get(object, "metadata", key) != nil
	})
}

// Read reads files, the YAML and JSON files in and below folders, and stdin for the name Stdin.
func Read(stdin io.Reader, names []string) ([]File, error) {
	var files []File
	for _, name := range names {
		found, err := filesAt(name)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	// All is read before any is parsed, so that too large an export is refused quickly.
	texts := make([][]byte, len(files))
	room := MaxSize
	for i, file := range files {
		text, err := readAtMost(file, stdin, room)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, source.WithoutPath(err))
		}
		texts[i] = text
		room -= len(text)
	}
	for i := range files {
		objects, err := Parse(texts[i])
		if err != nil {
			return nil, describe(files[i].Name, err)
		}
		files[i].Objects = objects
	}
	return files, nil
}

func describe(name string, err *manifest.SyntaxError) error {
	if err.Limit {
		return fmt.Errorf("%s: %w; %s", name, err, exportLess)
	}
	return fmt.Errorf("%s:%d: %w", name, err.Line, err)
}

var extensions = []string{".yaml", ".yml", ".json"}

func filesAt(name string) ([]File, error) {
	if name == Stdin {
		return []File{{Name: stdinName}}, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(name, `""`), source.WithoutPath(err))
	}
	if !info.IsDir() {
		return []File{{Name: name, Path: name}}, nil
	}
	var files []File
	err = fs.WalkDir(os.DirFS(name), ".", func(below string, entry fs.DirEntry, err error) error {
		path := filepath.Join(name, below)
		if err != nil {
			return fmt.Errorf("%s: %w", path, source.WithoutPath(err))
		}
		isHidden := below != "." && strings.HasPrefix(entry.Name(), ".")
		if isHidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !isHidden && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(below))) {
			files = append(files, File{Name: path, Path: path})
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = errors.New(name + ": the folder has no .yaml, .yml or .json file")
	}
	return files, err
}

func readAtMost(file File, stdin io.Reader, room int) ([]byte, error) {
	reader := stdin
	if file.Path != "" {
		opened, err := os.Open(file.Path)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		reader = opened
	}
	text, err := io.ReadAll(io.LimitReader(reader, int64(room)+1))
	if len(text) > room {
		return nil, errTooLarge
	}
	return text, err
}
