package source

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/source/gitdir"
)

const gitmodules = ".gitmodules"

// submodule is an entry of .gitmodules.
type submodule struct {
	name, path, url string
	// isSkipped is set by "update = none", for which Argo CD leaves the folder empty.
	isSkipped bool
}

func hasSubmodules(tree *Tree) bool { return tree.kindOf(".", gitmodules) == File }

// Submodules returns the folders that .gitmodules lists.
func (t *Tree) Submodules() []string { return slices.Sorted(maps.Keys(t.submodules())) }

func submodulesOf(files storage) map[string]submodule { return (&Tree{storage: files}).submodules() }

// submodules returns those that a repository declares, by their paths.
func (t *Tree) submodules() map[string]submodule {
	text, _ := t.Read(gitmodules) // Most repositories have none.
	declared := map[string]submodule{}
	for _, section := range gitdir.ParseConfig(text).Section("submodule").Subsections {
		dir := path.Clean(section.Option("path"))
		if dir != "." && fs.ValidPath(dir) {
			isSkipped := section.Option("update") == "none"
			declared[dir] = submodule{name: section.Name, path: dir, url: section.Option("url"), isSkipped: isSkipped}
		}
	}
	return declared
}

// urlFrom returns the submodule's URL, given its superproject's. It is "" if a relative one cannot be resolved, or would
// leave the superproject's host.
func (s submodule) urlFrom(parent string) string {
	if !strings.HasPrefix(s.url, "./") && !strings.HasPrefix(s.url, "../") {
		return s.url
	}
	host, repository := splitHost(strings.TrimSpace(parent))
	joined := path.Join(strings.TrimLeft(repository, "/"), s.url)
	if host == "" || !fs.ValidPath(joined) {
		return ""
	}
	if strings.HasPrefix(repository, "/") {
		return host + "/" + joined
	}
	return host + joined
}

// splitHost cuts a URL before its path, also in the form host:path. A local path has no host.
func splitHost(url string) (host, rest string) {
	scheme, afterScheme, hasScheme := strings.Cut(url, "://")
	if hasScheme {
		authority, rest, _ := strings.Cut(afterScheme, "/")
		return scheme + "://" + authority, "/" + rest
	}
	before, after, hasColon := strings.Cut(url, ":")
	if !hasColon || strings.Contains(before, "/") {
		return "", url
	}
	return before + ":", after
}

// superproject is a storage with its submodules in place. Each is opened when it is first looked into.
type superproject struct {
	storage
	declared func() map[string]submodule
	// open returns a submodule's files, or nil if the path is no submodule after all.
	open   func(submodule) (storage, error)
	opened sync.Map // path to func() (storage, error)
}

// holder returns the storage that has a directory, and that storage's place in this one.
func (s *superproject) holder(dir string) (files storage, top string, err error) {
	declared := s.declared()
	if len(declared) == 0 {
		return s.storage, ".", nil
	}
	for _, top := range slices.Backward(append([]string{dir}, ancestors(dir)...)) {
		module, isDeclared := declared[top]
		if !isDeclared {
			continue
		}
		open, _ := s.opened.LoadOrStore(top, sync.OnceValues(func() (storage, error) { return s.open(module) }))
		if files, err := open.(func() (storage, error))(); files != nil || err != nil {
			return files, top, err
		}
	}
	return s.storage, ".", nil
}

func (s *superproject) list(dir string) ([]Entry, error) {
	files, top, err := s.holder(dir)
	if err != nil {
		return nil, err
	}
	return files.list(path.Clean(Relative(top, dir)))
}

func (s *superproject) read(name string, kind Kind) ([]byte, error) {
	files, top, err := s.holder(path.Dir(name))
	if err != nil {
		return nil, err
	}
	return files.read(Relative(top, name), kind)
}

// MissingSubmodules returns the submodules of which even the empty folder is gone, as in some exported trees.
func (w *Workspace) MissingSubmodules() []string {
	if w.Spec.Commit != "" {
		return nil
	}
	missing := slices.DeleteFunc(w.Local.Submodules(), func(dir string) bool {
		_, kind := w.Local.Stat(dir)
		return kind != Missing
	})
	if len(missing) == 0 || w.git == nil || w.git.Root != w.Spec.Root {
		return missing
	}
	tracked := w.git.trackedPaths()
	isLeftOver := func(dir string) bool { return len(tracked) > 0 && !tracked[dir] }
	return slices.DeleteFunc(missing, isLeftOver)
}

// withFetchedSubmodules puts the submodules of a fetched commit in place. Each is a Remote of its own, so that mirrors,
// folders, credentials and limits apply to it as to any other.
func (w *Workspace) withFetchedSubmodules(url string, files *memory) *Tree {
	return &Tree{storage: &superproject{
		storage:  files,
		declared: sync.OnceValue(func() map[string]submodule { return submodulesOf(files) }),
		open: func(module submodule) (storage, error) {
			commit, isLinked := files.submodules[module.path]
			if !isLinked || module.isSkipped {
				return nil, nil
			}
			return w.fetchedSubmodule(module.urlFrom(url), commit)
		},
	}}
}

func (w *Workspace) fetchedSubmodule(url, commit string) (storage, error) {
	if url == "" {
		return nil, &Unseen{Obstacle: Unaddressed}
	}
	remote := Remote{Kind: GitRemote, URL: url, Version: commit}
	tree, err := w.Tree(remote)
	if err != nil {
		return nil, &Unseen{Obstacle: NotFetched, Submodule: remote, Err: err}
	}
	if tree == w.Local { // It would hold itself.
		return nil, &Unseen{Obstacle: Unaddressed}
	}
	return tree.storage, nil
}
