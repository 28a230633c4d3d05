package kustomize

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// mountPrefix starts the directory of each tree that a build can see. The rest of the file system does not exist.
const mountPrefix = "/.tree"

var errReadOnly = errors.New("the file system is read-only")

// files is the file system that Kustomize builds in.
type files struct {
	mounts []source.View
	// made holds the files that stand in for downloads and charts, and origins where they came from.
	made    map[string][]byte
	origins map[string]output.Object
	// intercept may replace a file's content as Kustomize reads it.
	intercept func(name string, data []byte) ([]byte, error)
	read      []string
	// missing is the file that Kustomize last looked for in vain.
	missing string
	// refusal is the first error that Kustomize would bury in its own.
	refusal error
}

func (f *files) mount(view source.View) string {
	for i, mounted := range f.mounts {
		if mounted.Remote == view.Remote {
			return mountPrefix + strconv.Itoa(i)
		}
	}
	f.mounts = append(f.mounts, view)
	return mountPrefix + strconv.Itoa(len(f.mounts)-1)
}

// add makes a file in dir, and returns its name there.
func (f *files) add(dir string, data []byte, origin output.Object) string {
	name := ".made" + strconv.Itoa(len(f.made)) + ".yaml"
	f.made[path.Join(dir, name)], f.origins[path.Join(dir, name)] = data, origin
	return name
}

// split returns the tree that holds name, its mount point, and the path within it.
func (f *files) split(name string) (view source.View, mount, within string, ok bool) {
	rest, mounted := strings.CutPrefix(path.Clean(filepath.ToSlash(name)), mountPrefix)
	number, within, _ := strings.Cut(rest, "/")
	i, err := strconv.Atoi(number)
	if !mounted || err != nil || i < 0 || i >= len(f.mounts) {
		return source.View{}, "", "", false
	}
	return f.mounts[i], mountPrefix + number, path.Clean(within), true
}

func (f *files) stat(name string) (string, source.Kind) {
	name = path.Clean(filepath.ToSlash(name))
	if _, ok := f.made[name]; ok {
		return name, source.File
	}
	view, mount, within, ok := f.split(name)
	if !ok {
		return name, source.Outside
	}
	resolved, kind := view.Stat(within)
	return path.Join(mount, resolved), kind
}

// local returns name's path in the linted tree, or "".
func (f *files) local(name string) string {
	view, _, within, ok := f.split(name)
	if _, isMade := f.made[name]; !ok || isMade {
		return ""
	}
	return output.LocalPath(view, within)
}

// lacking notes in a problem that it comes from the absence of a file, and returns the problem.
func (f *files) lacking(problem *output.Problem, name string) *output.Problem {
	if view, _, within, ok := f.split(name); ok {
		return problem.Lacking(view, within)
	}
	return problem
}

func (f *files) content(name string) ([]byte, error) {
	if data, ok := f.made[name]; ok {
		return data, nil
	}
	view, _, within, ok := f.split(name)
	if !ok {
		return nil, source.ErrOutside
	}
	return view.Read(within)
}

func (f *files) ReadFile(name string) ([]byte, error) {
	name = path.Clean(filepath.ToSlash(name))
	data, err := f.content(name)
	switch {
	case err == nil:
		f.read = append(f.read, name)
		if data, err = f.intercept(name, data); err != nil && f.refusal == nil {
			f.refusal = err
		}
	case errors.Is(err, source.ErrTooLarge):
		f.refusal = err
	case errors.Is(err, fs.ErrNotExist):
		f.missing = name
	}
	return data, err
}

func (f *files) IsDir(name string) bool {
	_, kind := f.stat(name)
	return kind == source.Dir
}

func (f *files) Exists(name string) bool {
	_, kind := f.stat(name)
	return kind == source.Dir || kind == source.File
}

func (f *files) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	switch resolved, kind := f.stat(name); kind {
	case source.Dir:
		return filesys.ConfirmedDir(filepath.FromSlash(resolved)), "", nil
	case source.File:
		return filesys.ConfirmedDir(filepath.FromSlash(path.Dir(resolved))), path.Base(resolved), nil
	}
	f.missing = name
	return "", "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// A build uses none of these.

func (*files) Create(string) (filesys.File, error)  { return nil, errReadOnly }
func (*files) Mkdir(string) error                   { return errReadOnly }
func (*files) MkdirAll(string) error                { return errReadOnly }
func (*files) RemoveAll(string) error               { return errReadOnly }
func (*files) WriteFile(string, []byte) error       { return errReadOnly }
func (*files) Open(string) (filesys.File, error)    { return nil, errors.ErrUnsupported }
func (*files) ReadDir(string) ([]string, error)     { return nil, errors.ErrUnsupported }
func (*files) Glob(string) ([]string, error)        { return nil, errors.ErrUnsupported }
func (*files) Walk(string, filepath.WalkFunc) error { return errors.ErrUnsupported }
