package source

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// folder is a directory on disk.
type folder struct {
	root string
	// tracked returns the paths that git tracks, directories too. When it is set and returns any, the folder hides
	// what git ignores, since Argo CD will never see that.
	tracked  func() map[string]bool
	patterns sync.Map // directory to []gitignore.Pattern
	overlay  Overlay
}

func (f *folder) onDisk(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

func (f *folder) listOnDisk(dir string) ([]Entry, error) {
	found, err := os.ReadDir(f.onDisk(dir))
	if err != nil {
		return nil, WithoutPath(err)
	}
	entries := make([]Entry, 0, len(found))
	for _, entry := range found {
		switch mode := entry.Type(); {
		case entry.Name() == ".git":
		case mode.IsDir():
			entries = append(entries, Entry{entry.Name(), Dir})
		case mode.IsRegular():
			entries = append(entries, Entry{entry.Name(), File})
		case mode&fs.ModeSymlink != 0:
			entries = append(entries, Entry{entry.Name(), Link})
		}
	}
	return entries, nil
}

// overlaid lists a directory with the overlay's changes.
func (f *folder) overlaid(dir string) ([]Entry, error) {
	var failure error
	entries := f.overlay.apply(dir, func(listed string) []Entry {
		found, err := f.listOnDisk(listed)
		// The overlay or a sparse checkout may have a directory that the disk lacks.
		if listed == dir && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			failure = err
		}
		return found
	})
	return entries, failure
}

func (f *folder) list(dir string) ([]Entry, error) {
	entries, err := f.overlaid(dir)
	if err != nil || f.tracked == nil {
		return entries, err
	}
	patterns := f.ignorePatterns(dir, entries)
	if len(patterns) == 0 {
		return entries, nil
	}
	matcher := gitignore.NewMatcher(patterns)
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		name := join(dir, entry.Name)
		if isBuiltDependency(dir, entry) || !matcher.Match(strings.Split(name, "/"), entry.Kind == Dir) {
			return false
		}
		tracked := f.tracked()
		return len(tracked) > 0 && !tracked[name]
	}), nil
}

// isBuiltDependency spares what "helm dependency build" leaves behind: Argo CD builds the same.
func isBuiltDependency(dir string, entry Entry) bool {
	return entry == Entry{"charts", Dir} || path.Base(dir) == "charts" && strings.HasSuffix(entry.Name, ".tgz")
}

// ignorePatterns returns what git ignores in a directory that has these entries.
func (f *folder) ignorePatterns(dir string, entries []Entry) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
		parent := path.Dir(dir)
		inherited, ok := f.patterns.Load(parent)
		if !ok {
			siblings, _ := f.overlaid(parent) // It was listed on the way here.
			inherited = f.ignorePatterns(parent, siblings)
		}
		patterns = slices.Clip(inherited.([]gitignore.Pattern))
	}
	if slices.Contains(entries, Entry{".gitignore", File}) {
		text, _ := f.read(join(dir, ".gitignore"), File)
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, parseIgnorePattern(line, domain))
			}
		}
	}
	f.patterns.Store(dir, patterns)
	return patterns
}

func (f *folder) read(name string, kind Kind) ([]byte, error) {
	if kind == Link {
		target, err := os.Readlink(f.onDisk(name))
		if filepath.IsAbs(target) {
			target = "/"
		}
		return []byte(filepath.ToSlash(target)), WithoutPath(err)
	}
	if file, ok := f.overlay[name]; ok {
		return readSized(bytes.NewReader(file.Content), int64(len(file.Content)))
	}
	// Without that flag, Go spends four system calls on setting and clearing it.
	file, err := os.OpenFile(f.onDisk(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, WithoutPath(err)
	}
	return readSized(file, info.Size())
}

// WithoutPath keeps this machine's directories out of messages.
func WithoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
