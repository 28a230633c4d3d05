package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
)

// maxBufferSize is the size of the largest unsaved text that is checked. Each run hands all of them to its workers.
const maxBufferSize = 8 << 20

// document is one version of a file that is open in the editor. It never changes.
type document struct {
	protocol.TextDocument
	// path is the file's real one, and dir the editor's name for its folder.
	path, dir string
	// opening is the same for all versions from one didOpen to its didClose.
	opening int
	// text is empty if isTooLarge.
	text       string
	isTooLarge bool
	lines      func() *protocol.Text
}

func (w *workspace) didOpen(params protocol.DidOpenParams) {
	path, isFile := params.TextDocument.URI.Path()
	if !isFile {
		return
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	w.openings++
	opened := document{path: realPath(path), dir: filepath.Dir(path), opening: w.openings}
	w.put(opened, params.TextDocument.TextDocument, params.TextDocument.Text)
	w.reconcile()
}

func (w *workspace) didChange(params protocol.DidChangeParams) {
	w.lock.Lock()
	defer w.lock.Unlock()
	old := w.document(params.TextDocument.URI)
	if old == nil {
		return
	}
	text := old.text
	for _, change := range params.ContentChanges {
		switch {
		case change.Range == nil:
			text = change.Text
		case old.isTooLarge:
			return
		default:
			text = protocol.NewText(text).Apply(protocol.TextEdit{Range: *change.Range, NewText: change.Text})
		}
	}
	w.put(*old, params.TextDocument, text)
	for _, r := range w.holding(old.path) {
		r.setDocuments(w.documents, errModified)
	}
}

// put makes the next version of a document the latest of all.
func (w *workspace) put(next document, version protocol.TextDocument, text string) {
	wasTooLarge := next.isTooLarge
	next.TextDocument = version
	next.isTooLarge = len(text) > maxBufferSize
	next.text = text
	if next.isTooLarge {
		next.text = ""
	}
	next.lines = sync.OnceValue(func() *protocol.Text { return protocol.NewText(next.text) })
	if next.isTooLarge && !wasTooLarge {
		const format = "%s is over the buffer size limit of %d MiB, so it is checked as it was last saved"
		w.editor.show(protocol.MessageWarning, fmt.Sprintf(format, filepath.Base(next.path), maxBufferSize>>20))
	}
	w.documents = append(w.without(next.URI), &next)
}

func (w *workspace) didClose(params protocol.DocumentParams) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.documents = w.without(params.TextDocument.URI)
	w.reconcile()
}

func (w *workspace) without(uri protocol.URI) []*document {
	return slices.DeleteFunc(slices.Clone(w.documents), func(d *document) bool { return d.URI == uri })
}

// document returns nil for a file that is not open.
func (w *workspace) document(uri protocol.URI) *document {
	i := slices.IndexFunc(w.documents, func(d *document) bool { return d.URI == uri })
	if i < 0 {
		return nil
	}
	return w.documents[i]
}

func (w *workspace) didSave(params protocol.DocumentParams) { w.changedOnDisk(params.TextDocument.URI) }

func (w *workspace) didChangeWatchedFiles(params protocol.DidChangeWatchedFilesParams) {
	for _, change := range params.Changes {
		w.changedOnDisk(change.URI)
	}
}

// changedOnDisk matters where the repository's own watcher sees nothing, as on a network share.
func (w *workspace) changedOnDisk(uri protocol.URI) {
	path, isFile := uri.Path()
	if !isFile {
		return
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	// If it is a link, either the link or its target has changed.
	for _, path := range []string{realPath(path), filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))} {
		for _, r := range w.holding(path) {
			r.changedOnDisk(path)
		}
	}
}
