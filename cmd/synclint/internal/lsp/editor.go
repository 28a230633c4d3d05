package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint/report"
)

// serverName is also the source of its diagnostics.
const serverName = "synclint"

// diagnostics holds those of each file.
type diagnostics map[protocol.URI][]protocol.Diagnostic

// editor is the other end of the connection. It is safe for concurrent use.
type editor struct {
	// connected is closed once conn is set. A connection begins to read before its maker has it.
	connected chan struct{}
	conn      *jsonrpc2.Conn
	// can is set by initialize, before anything reads it.
	can protocol.ClientCapabilities

	lock sync.Mutex
	// found holds what each repository has found. A file in a submodule may be part of two.
	found map[*repository]diagnostics
	sent  diagnostics
}

func newEditor() *editor {
	return &editor{connected: make(chan struct{}), found: map[*repository]diagnostics{}, sent: diagnostics{}}
}

func (e *editor) connect(conn *jsonrpc2.Conn) {
	e.conn = conn
	close(e.connected)
}

// notify gives up on an editor that has gone away, as the server then ends.
func (e *editor) notify(method string, params any) {
	<-e.connected
	_ = e.conn.Notify(context.Background(), method, params)
}

func (e *editor) show(kind protocol.MessageType, text string) {
	e.notify("window/showMessage", protocol.MessageParams{Type: kind, Message: serverName + ": " + printable(text)})
}

func (e *editor) log(text string) {
	e.notify("window/logMessage", protocol.MessageParams{Type: protocol.MessageInfo, Message: printable(text)})
}

// showFile does not wait for the answer, which some editors give only after the request that they are waiting for.
func (e *editor) showFile(path string) {
	if !e.can.Window.ShowDocument.Support {
		// It is asked all the same: Helix can show a document, and does not say so.
		e.show(protocol.MessageInfo, "wrote "+path)
	}
	<-e.connected
	params := protocol.ShowDocumentParams{URI: protocol.URIOf(path), TakeFocus: true}
	_, _ = e.conn.DispatchCall(context.Background(), "window/showDocument", params)
}

// publish replaces what a repository has found, and sends the files whose diagnostics change. It also sends those in
// again.
func (e *editor) publish(finder *repository, found diagnostics, again []protocol.URI) {
	e.lock.Lock()
	defer e.lock.Unlock()
	// What is no longer found goes first, as the editor may take another spelling of its URI for the same file.
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(e.found[finder])), func(uri protocol.URI) bool {
		return found[uri] != nil || slices.Contains(again, uri)
	})
	e.found[finder] = found
	if len(found) == 0 {
		delete(e.found, finder)
	}
	for _, uri := range gone {
		e.sendIfChanged(uri)
	}
	for _, uri := range again {
		e.send(uri, e.merged(uri))
	}
	for _, uri := range slices.Sorted(maps.Keys(found)) {
		e.sendIfChanged(uri)
	}
}

func (e *editor) sendIfChanged(uri protocol.URI) {
	if list := e.merged(uri); !reflect.DeepEqual(list, e.sent[uri]) {
		e.send(uri, list)
	}
}

func (e *editor) send(uri protocol.URI, list []protocol.Diagnostic) {
	e.sent[uri] = list
	if list == nil {
		delete(e.sent, uri)
		list = []protocol.Diagnostic{}
	}
	e.notify("textDocument/publishDiagnostics", protocol.PublishDiagnosticsParams{URI: uri, Diagnostics: list})
}

// merged returns what all repositories have found in a file, or nil.
func (e *editor) merged(uri protocol.URI) []protocol.Diagnostic {
	byRoot := func(a, b *repository) int { return strings.Compare(a.root, b.root) }
	var list []protocol.Diagnostic
	for _, finder := range slices.SortedFunc(maps.Keys(e.found), byRoot) {
		earlier := list
		for _, diagnostic := range e.found[finder][uri] {
			isSame := func(other protocol.Diagnostic) bool { return reflect.DeepEqual(other, diagnostic) }
			if !slices.ContainsFunc(earlier, isSame) {
				list = append(list, diagnostic)
			}
		}
	}
	return list
}

// printable escapes what text quotes of the repository, as many editors run in a terminal.
func printable(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = report.Printable(line)
	}
	return strings.Join(lines, "\n")
}
