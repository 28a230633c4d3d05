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
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	if within, isWithin := s.pathOf(name); err != nil && isWithin {
		if tree := s.Unfiltered(); tree.IsLeftOut(within) {
			return tree.Read(within)
		}
	}
	return ReadStream(name)
}

// HasFile reports whether there is anything at a name for ReadFile to try, be it only a link that leads nowhere.
func (s Spec) HasFile(name string) bool {
	if file, isOverlaid := s.overlaid(name); isOverlaid {
		return !file.Deleted
	}
	if _, err := os.Lstat(name); err == nil {
		return true
	}
	within, isWithin := s.pathOf(name)
	return isWithin && s.Unfiltered().IsLeftOut(within)
}

// pathOf returns the path by which the root leads to a name on disk, and whether it does.
func (s Spec) pathOf(name string) (string, bool) {
	absolute, err := filepath.Abs(name)
	within, isWithin := PathIn(s.Root, absolute)
	return within, err == nil && isWithin
}

func (s Spec) overlaid(name string) (Unsaved, bool) {
	within, isWithin := s.pathOf(name)
	file, isOverlaid := s.Overlay[within]
	return file, isWithin && isOverlaid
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
func (s Spec) Unfiltered() *Tree {
	return &Tree{storage: withLeftOut(&folder{root: s.Root, overlay: s.Overlay}, FindGit(s.Root))}
}

// FilesBelow returns the files in and below a folder, or name itself if it is a file. It refuses a link that it would
// otherwise have to pass over in silence.
func (t *Tree) FilesBelow(name string) (files []string, err error) {
	name = path.Clean(name)
	if _, kind := t.Stat(name); kind != Dir {
		_, err = t.Read(name)
		return []string{name}, err
	}
	if unseen := t.Unseen(name); unseen != nil {
		return nil, unseen
	}
	Walk(t, name, func(name string, entry Entry) bool {
		switch _, kind := t.Stat(name); {
		case err != nil:
		case entry.Kind == Dir:
			if unseen := t.Unseen(name); unseen != nil {
				err = unseen
			}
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
