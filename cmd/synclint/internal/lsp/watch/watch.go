// Package watch reports what changes on disk in a repository. Many editors do not, and none reports a branch switch.
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// unwatched holds the folders that are large, and that the search for Applications passes over too.
var unwatched = []string{".git", "node_modules", ".terraform"}

// gitFiles holds those that say which branch is checked out, and which URLs name the repository.
var gitFiles = []string{"HEAD", "config"}

// Watcher watches one repository.
type Watcher struct {
	root, gitDir string
	events       *fsnotify.Watcher
	changed      func(path string)
	failed       func(error)
	done         chan struct{}
}

// Start watches root and all below it. It calls changed with the absolute path of each file or folder that is written,
// made or deleted, and with root if anything may have been. It calls failed if some changes will be missed.
func Start(root string, changed func(path string), failed func(error)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{
		root: root, gitDir: gitDirOf(root), events: events,
		changed: changed, failed: failed, done: make(chan struct{}),
	}
	if w.gitDir != "" {
		w.add(w.gitDir)
	}
	w.add(root)
	w.addBelow(root)
	go w.run()
	return w, nil
}

// Close returns after the last call of changed.
func (w *Watcher) Close() {
	_ = w.events.Close() // Nothing more could be done about it.
	<-w.done
}

// gitDirOf returns the folder that holds the HEAD of a clone, worktree or submodule, or "".
func gitDirOf(dir string) string {
	name := filepath.Join(dir, ".git")
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		return name
	}
	if err == nil && info.Mode().IsRegular() {
		text, _ := os.ReadFile(name) // Then it names no folder.
		target, isPointer := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: ")
		switch {
		case isPointer && filepath.IsAbs(target):
			return filepath.Clean(target)
		case isPointer:
			return filepath.Join(dir, target)
		}
	}
	if parent := filepath.Dir(dir); parent != dir {
		return gitDirOf(parent)
	}
	return ""
}

// add reports whether it is worth trying further folders.
func (w *Watcher) add(dir string) bool {
	err := w.events.Add(dir)
	// What is gone or cannot be read cannot be linted either.
	isHarmless := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, fsnotify.ErrClosed)
	if err == nil || isHarmless {
		return true
	}
	w.failed(fmt.Errorf("%s: %w", dir, err))
	return false
}

// addBelow watches each folder before it lists it, so that nothing is made unseen in between.
func (w *Watcher) addBelow(top string) {
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || !entry.IsDir() || name == w.root:
		case slices.Contains(unwatched, entry.Name()):
			return filepath.SkipDir
		case !w.add(name):
			return filepath.SkipAll
		}
		return nil
	})
}

func (w *Watcher) run() {
	defer close(w.done)
	for {
		select {
		case event, isOpen := <-w.events.Events:
			if !isOpen {
				return
			}
			w.take(event)
		case _, isOpen := <-w.events.Errors:
			if !isOpen {
				return
			}
			// Events were lost, as when a large checkout overflows the queue.
			w.addBelow(w.root)
			w.changed(w.root)
		}
	}
}

func (w *Watcher) take(event fsnotify.Event) {
	switch name := filepath.Base(event.Name); {
	case filepath.Dir(event.Name) == w.gitDir:
		if slices.Contains(gitFiles, name) {
			w.changed(w.root)
		}
	case name != ".git":
		if event.Has(fsnotify.Rename) {
			w.forget(event.Name)
		}
		if event.Has(fsnotify.Create) {
			w.addBelow(event.Name)
		}
		w.changed(event.Name)
	}
}

// forget stops watching below a folder that has moved, whose events would keep their old names.
func (w *Watcher) forget(dir string) {
	for _, name := range w.events.WatchList() {
		if name == dir || strings.HasPrefix(name, dir+string(filepath.Separator)) {
			_ = w.events.Remove(name) // It may be gone already.
		}
	}
}
