package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// ReadFile returns a file of synclint's own, such as a baseline, by its name on disk. Unlike what Argo CD reads, it
// may lie outside the repository or be ignored by git.
func (s Spec) ReadFile(name string) ([]byte, error) {
	if file, isOverlaid := s.overlaid(name); isOverlaid && file.Deleted {
		return nil, fs.ErrNotExist
	} else if isOverlaid {
		return file.Content, nil
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	return ReadStream(name)
}

func (s Spec) overlaid(name string) (Unsaved, bool) {
	absolute, err := filepath.Abs(name)
	within, isWithin := PathIn(s.Root, absolute)
	file, isOverlaid := s.Overlay[within]
	return file, err == nil && isWithin && isOverlaid
}

// ReadStream reads a file or a pipe to its end, within the limit on a file's size.
func ReadStream(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, ErrTooLarge
	}
	return data, WithoutPath(err)
}

// Unfiltered returns the working tree with what git ignores, for files of synclint's own such as Rego rules.
func (s Spec) Unfiltered() *Tree { return &Tree{storage: &folder{root: s.Root, overlay: s.Overlay}} }

// FilesBelow returns the files in and below a folder, or name itself if it is a file. It refuses a link that it would
// otherwise have to pass over in silence.
func (t *Tree) FilesBelow(name string) (files []string, err error) {
	name = path.Clean(name)
	if _, kind := t.Stat(name); kind != Dir {
		_, err = t.Read(name)
		return []string{name}, err
	}
	Walk(t, name, func(name string, entry Entry) bool {
		switch _, kind := t.Stat(name); {
		case err != nil || entry.Kind == Dir:
		case kind == File:
			files = append(files, name)
		case kind == Dir:
			err = fmt.Errorf("%s is a link to a folder; list that folder instead", name)
		default:
			_, err = t.Read(name)
		}
		return err == nil
	})
	return files, err
}
