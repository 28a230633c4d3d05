// Package lsptest is an editor for tests of the language server.
package lsptest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
)

// patience only keeps a test that fails from hanging.
const patience = 2 * time.Minute

// Client is connected to one server, until the test ends.
type Client struct {
	Conn *jsonrpc2.Conn
	// Wire is the connection beneath Conn.
	Wire net.Conn
	// Ended waits for the server, and returns its error.
	Ended func() error

	t        testing.TB
	versions map[protocol.URI]int

	lock  sync.Mutex
	heard Heard
	// news is signalled with each message.
	news chan struct{}
}

// Heard is what a server has sent unasked.
type Heard struct {
	// Diagnostics holds the current ones of each file that has any.
	Diagnostics map[protocol.URI][]protocol.Diagnostic
	// Published has an entry for each publishDiagnostics, Messages for each showMessage, and Shown for each showDocument.
	Published []protocol.URI
	Messages  []string
	Shown     []protocol.URI
	// Transcript holds the parameters of them all, and of any other.
	Transcript []string
}

// Connect starts a server.
func Connect(t testing.TB, serve func(ctx context.Context, in io.Reader, out io.Writer) error) *Client {
	near, far := net.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer far.Close()
		ended <- serve(context.Background(), far, far)
	}()
	c := &Client{
		Wire: near, Ended: sync.OnceValue(func() error { return <-ended }),
		t: t, versions: map[protocol.URI]int{}, news: make(chan struct{}, 1),
		heard: Heard{Diagnostics: map[protocol.URI][]protocol.Diagnostic{}},
	}
	stream := jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{})
	c.Conn = jsonrpc2.NewConn(context.Background(), stream, c, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	t.Cleanup(func() {
		_ = c.Conn.Close()
		_ = c.Ended()
	})
	return c
}

// Handle takes what the server sends.
func (c *Client) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params struct {
		protocol.PublishDiagnosticsParams
		protocol.MessageParams
	}
	if err := json.Unmarshal(*request.Params, &params); err != nil {
		c.t.Errorf("%s: %v", request.Method, err)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.heard.Transcript = append(c.heard.Transcript, string(*request.Params))
	switch request.Method {
	case "textDocument/publishDiagnostics":
		c.heard.Published = append(c.heard.Published, params.URI)
		c.heard.Diagnostics[params.URI] = params.Diagnostics
		if params.Diagnostics == nil {
			c.t.Errorf("the diagnostics of %s are null", params.URI)
		}
		if len(params.Diagnostics) == 0 {
			delete(c.heard.Diagnostics, params.URI)
		}
	case "window/showMessage":
		c.heard.Messages = append(c.heard.Messages, params.Message)
	case "window/showDocument":
		c.heard.Shown = append(c.heard.Shown, params.URI)
	}
	select {
	case c.news <- struct{}{}:
	default:
	}
}

// Heard returns all so far.
func (c *Client) Heard() Heard {
	c.lock.Lock()
	defer c.lock.Unlock()
	heard := c.heard
	heard.Diagnostics = maps.Clone(heard.Diagnostics)
	return heard
}

// Await waits until what was heard meets a condition.
func (c *Client) Await(what string, isMet func(Heard) bool) Heard {
	c.t.Helper()
	timeout := time.After(patience)
	for {
		heard := c.Heard()
		if isMet(heard) {
			return heard
		}
		select {
		case <-c.news:
		case <-timeout:
			c.t.Fatalf("waited in vain for %s; there are %v and the messages %q", what, heard.Diagnostics, heard.Messages)
		}
	}
}

// Codes returns the line, from 1, and the code of each of a file's diagnostics.
func (h Heard) Codes(uri protocol.URI) []string {
	var codes []string
	for _, diagnostic := range h.Diagnostics[uri] {
		codes = append(codes, fmt.Sprint(diagnostic.Range.Start.Line+1, ":", diagnostic.Code))
	}
	return codes
}

// AwaitCodes waits until a file has just these Codes.
func (c *Client) AwaitCodes(uri protocol.URI, codes ...string) Heard {
	c.t.Helper()
	return c.Await(fmt.Sprint(codes, " in ", uri), func(h Heard) bool { return slices.Equal(h.Codes(uri), codes) })
}

// Try makes a request.
func (c *Client) Try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return c.Conn.Call(ctx, method, params, result)
}

// Call makes a request that must succeed.
func (c *Client) Call(method string, params, result any) {
	c.t.Helper()
	if err := c.Try(method, params, result); err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) {
	c.t.Helper()
	if err := c.Conn.Notify(context.Background(), method, params); err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

// Initialize opens a workspace.
func (c *Client) Initialize(can protocol.ClientCapabilities, folders ...protocol.URI) {
	c.t.Helper()
	params := protocol.InitializeParams{Capabilities: can}
	for _, folder := range folders {
		params.WorkspaceFolders = append(params.WorkspaceFolders, protocol.Resource{URI: folder})
	}
	c.Call("initialize", params, nil)
	c.Notify("initialized", struct{}{})
}

// Version returns that of an open file.
func (c *Client) Version(uri protocol.URI) int { return c.versions[uri] }

func (c *Client) nextVersion(uri protocol.URI) protocol.TextDocument {
	c.versions[uri]++
	return protocol.TextDocument{URI: uri, Version: new(c.versions[uri])}
}

// Open opens a file with a text, which need not be the saved one.
func (c *Client) Open(uri protocol.URI, text string) {
	c.t.Helper()
	var params protocol.DidOpenParams
	params.TextDocument.TextDocument = c.nextVersion(uri)
	params.TextDocument.Text = text
	c.Notify("textDocument/didOpen", params)
}

// Type replaces an open file's text.
func (c *Client) Type(uri protocol.URI, text string) {
	c.t.Helper()
	changes := []protocol.ContentChange{{Text: text}}
	c.Notify("textDocument/didChange", protocol.DidChangeParams{TextDocument: c.nextVersion(uri), ContentChanges: changes})
}

// Close closes a file without saving it.
func (c *Client) Close(uri protocol.URI) {
	c.t.Helper()
	c.Notify("textDocument/didClose", protocol.DocumentParams{TextDocument: protocol.TextDocument{URI: uri}})
}

// Actions returns the code actions of some kinds, or of all, for a line that counts from 1.
func (c *Client) Actions(uri protocol.URI, line int, only ...string) []protocol.CodeAction {
	c.t.Helper()
	at := protocol.Position{Line: line - 1}
	params := protocol.CodeActionParams{TextDocument: protocol.TextDocument{URI: uri}}
	params.Range = protocol.Range{Start: at, End: at}
	params.Context.Only = only
	var actions []protocol.CodeAction
	c.Call("textDocument/codeAction", params, &actions)
	return actions
}

// Settled returns what was heard once a file's repositories have taken in all that the client has sent.
func (c *Client) Settled(uri protocol.URI) Heard {
	c.t.Helper()
	c.Actions(uri, 1, "no.such.kind") // A repository lists actions only when it is up to date.
	return c.Heard()
}

// Render runs the command that shows what a file's Applications render.
func (c *Client) Render(uri protocol.URI) (text string) {
	c.t.Helper()
	c.Call("workspace/executeCommand", protocol.Command{Command: "synclint.render", Arguments: []protocol.URI{uri}}, &text)
	return text
}
