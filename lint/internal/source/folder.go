package source

import (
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
	// edited replaces the content of files.
	edited map[string][]byte
}

func (f *folder) onDisk(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

func (f *folder) list(dir string) []Entry {
	found, _ := os.ReadDir(f.onDisk(dir)) // What cannot be listed is as good as empty.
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
	if f.tracked == nil {
		return entries
	}
	patterns := f.ignorePatterns(dir, slices.Contains(entries, Entry{".gitignore", File}))
	if len(patterns) == 0 {
		return entries
	}
	matcher := gitignore.NewMatcher(patterns)
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		name := join(dir, entry.Name)
		if isBuiltDependency(dir, entry) || !matcher.Match(strings.Split(name, "/"), entry.Kind == Dir) {
			return false
		}
		tracked := f.tracked()
		return len(tracked) > 0 && !tracked[name]
	})
}

// isBuiltDependency spares what "helm dependency build" leaves behind: Argo CD builds the same.
func isBuiltDependency(dir string, entry Entry) bool {
	return entry == Entry{"charts", Dir} || path.Base(dir) == "charts" && strings.HasSuffix(entry.Name, ".tgz")
}

// ignorePatterns relies on a directory being listed after its parent.
func (f *folder) ignorePatterns(dir string, hasOwn bool) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
		if inherited, ok := f.patterns.Load(path.Dir(dir)); ok {
			patterns = slices.Clip(inherited.([]gitignore.Pattern))
		}
	}
	if hasOwn {
		text, _ := f.read(join(dir, ".gitignore"), File)
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, domain))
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
		return []byte(filepath.ToSlash(target)), err
	}
	if data, ok := f.edited[name]; ok {
		return data, nil
	}
	// Without that flag, Go spends four system calls on setting and clearing it.
	file, err := os.OpenFile(f.onDisk(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, withoutPath(err)
	}
	return readSized(file, info.Size())
}

// withoutPath keeps this machine's directories out of messages.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
