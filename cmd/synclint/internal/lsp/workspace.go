package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
)

// workspace is the folders and documents that are open, and the repositories that they lie in.
type workspace struct {
	ctx     context.Context
	stop    context.CancelFunc
	options Options
	editor  *editor
	running sync.WaitGroup

	lock sync.Mutex
	// folders holds the editor's names for them.
	folders []string
	// documents has the latest edited last. Repositories share it, so it is replaced and never changed.
	documents []*document
	openings  int
	// repositories goes by root.
	repositories map[string]*repository
}

func newWorkspace(ctx context.Context, options Options, editor *editor) *workspace {
	ctx, stop := context.WithCancel(ctx)
	return &workspace{ctx: ctx, stop: stop, options: options, editor: editor, repositories: map[string]*repository{}}
}

// close returns when every session has stopped its workers.
func (w *workspace) close() {
	w.lock.Lock()
	w.stop()
	w.lock.Unlock()
	w.running.Wait()
}

func (w *workspace) addFolders(folders []protocol.Resource) {
	w.lock.Lock()
	defer w.lock.Unlock()
	for _, folder := range folders {
		if path, isFile := folder.URI.Path(); isFile {
			w.folders = append(w.folders, path)
		}
	}
}

func (w *workspace) didChangeFolders(params protocol.DidChangeWorkspaceFoldersParams) {
	w.lock.Lock()
	for _, removed := range params.Event.Removed {
		path, _ := removed.URI.Path()
		w.folders = slices.DeleteFunc(w.folders, func(folder string) bool { return folder == path })
	}
	w.lock.Unlock()
	w.addFolders(params.Event.Added)
	w.refresh()
}

func (w *workspace) refresh() {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.reconcile()
}

// replace stops a repository that is in the wrong place.
func (w *workspace) replace(r *repository) {
	w.lock.Lock()
	defer w.lock.Unlock()
	r.stop()
	if w.repositories[r.root] == r {
		delete(w.repositories, r.root)
	}
	w.reconcile()
}

// reconcile runs one repository for each root that an open folder or document has, and no other.
func (w *workspace) reconcile() {
	if w.ctx.Err() != nil {
		return
	}
	wanted := w.homes()
	for root, r := range w.repositories {
		if _, isWanted := wanted[root]; !isWanted {
			r.stop()
			delete(w.repositories, root)
		}
	}
	for root, home := range wanted {
		r, isRunning := w.repositories[root]
		if !isRunning {
			r = newRepository(w, home)
			w.repositories[root] = r
		}
		r.setDocuments(w.documents, nil)
		if !isRunning {
			w.running.Go(r.run)
		}
	}
}

// home is where a repository is, and how the editor came to it.
type home struct {
	root string
	// dir is the folder from which its configuration is looked for.
	dir string
	spelling
}

// homes returns the repositories that should run, by root. A workspace folder's choice of configuration wins.
func (w *workspace) homes() map[string]home {
	homes := map[string]home{}
	add := func(dir, shown string) {
		root := w.rootOf(dir)
		if _, isKnown := homes[root]; !isKnown {
			homes[root] = home{root: root, dir: dir, spelling: spellingOf(shown, root)}
		}
	}
	for _, folder := range w.folders {
		if markedAbove(realPath(folder)) != "" {
			add(realPath(folder), folder)
		}
	}
	seen := map[string]bool{}
	for _, d := range w.documents {
		dir := cmp.Or(markedAbove(filepath.Dir(d.path)), w.folderHolding(d.path))
		if dir != "" && !seen[dir] {
			seen[dir] = true
			add(dir, d.dir)
		}
	}
	return homes
}

// markedAbove returns the nearest folder that is a clone or has a configuration, or "". Without one, a stray file
// would have all of a home folder linted.
func markedAbove(dir string) string { return nearest(dir, append([]string{".git"}, configNames...)...) }

// folderHolding returns the real path of a workspace folder that holds a file, or "".
func (w *workspace) folderHolding(path string) string {
	for _, folder := range w.folders {
		if holds(realPath(folder), path) {
			return realPath(folder)
		}
	}
	return ""
}

// rootOf guesses if the configuration is broken. The repository then says what is wrong, and moves when it is mended.
func (w *workspace) rootOf(dir string) string {
	config, err := w.options.Load(dir)
	if err != nil {
		return cmp.Or(nearest(dir, ".git"), markedAbove(dir), dir)
	}
	return config.Root()
}

// holding returns the repositories that have a file, the innermost first.
func (w *workspace) holding(path string) []*repository {
	var found []*repository
	for root, r := range w.repositories {
		if holds(root, path) {
			found = append(found, r)
		}
	}
	slices.SortFunc(found, func(a, b *repository) int { return len(b.root) - len(a.root) })
	return found
}

// find returns a file's document, which is nil unless it is open, and the repositories that have it.
func (w *workspace) find(uri protocol.URI) (*document, []*repository) {
	path, isFile := uri.Path()
	if !isFile {
		return nil, nil
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.document(uri), w.holding(realPath(path))
}
