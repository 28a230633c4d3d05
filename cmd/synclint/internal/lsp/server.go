// Package lsp is synclint's language server.
//
// The server reads an editor's messages in order, and never waits for a run. Its workspace holds the open documents,
// and hands them to the repositories that they lie in. Each repository has a goroutine, in which its checker owns a
// lint.Session. Their diagnostics meet in the editor, which is sent those that have changed.
package lsp

import (
	"context"
	"errors"
	"io"
	"log"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint"
)

// Options is what the command decides.
type Options struct {
	Version string
	// Load returns the configuration of the repository that holds a folder.
	Load func(dir string) (*lint.Config, error)
	// Rules returns the rules to run, with those that a repository has in its files.
	Rules func(*lint.Config, lint.Files) ([]*lint.Rule, error)
	// Log takes what cannot be told to the editor.
	Log io.Writer
}

// ErrNoShutdown is the error for an editor that sent exit without shutdown.
var ErrNoShutdown = errors.New("exit came before shutdown")

type stage int

const (
	starting stage = iota
	serving
	shutDown
)

type server struct {
	options   Options
	editor    *editor
	workspace *workspace
	previews  previews
	// end ends Serve with its cause.
	end context.CancelCauseFunc
	// stage belongs to the goroutine that reads messages.
	stage stage

	// underWay leads from the id of each request that is not yet answered to its context.CancelCauseFunc.
	underWay sync.Map
}

// Serve answers one editor until it exits or goes away, or ctx ends. No worker outlives it.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &server{options: options, editor: newEditor(), end: end}
	s.workspace = newWorkspace(ctx, options, s.editor)
	codec := protocol.Codec{Ended: end, Refused: func(why error) {
		s.editor.show(protocol.MessageError, "a message from the editor was passed over: "+why.Error())
	}}
	stream := jsonrpc2.NewBufferedStream(pipes{in, out}, codec)
	s.editor.connect(jsonrpc2.NewConn(ctx, stream, s, jsonrpc2.SetLogger(log.New(options.Log, "", 0))))
	<-ctx.Done()
	s.workspace.close()
	s.previews.close()
	if cause := context.Cause(ctx); errors.Is(cause, ErrNoShutdown) || errors.Is(cause, protocol.ErrFraming) {
		return cause
	}
	return nil
}

// pipes leaves closing to whoever opened them.
type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

// Handle takes one message. It is called for one at a time.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if request.Notif {
		if err := guarded(func() error { return s.notice(request) }); err != nil {
			s.editor.show(protocol.MessageError, request.Method+": "+err.Error())
		}
		return
	}
	switch {
	case request.Method == "initialize" && s.stage == starting:
		reply(ctx, conn, request, answerWith(s.initialize))
	case s.stage == starting:
		reply(ctx, conn, request, refusal(protocol.CodeServerNotInitialized, "initialize must come first"))
	case request.Method == "initialize" || s.stage == shutDown:
		reply(ctx, conn, request, refusal(jsonrpc2.CodeInvalidRequest, "it is too late for "+request.Method))
	case request.Method == "shutdown":
		s.stage = shutDown
		s.workspace.close()
		s.previews.close() // Some editors kill a server as soon as it has answered.
		_ = conn.Reply(ctx, request.ID, nil)
	default:
		ctx, cancel := context.WithCancelCause(ctx)
		s.underWay.Store(request.ID, cancel)
		go func() {
			defer cancel(nil)
			defer s.underWay.Delete(request.ID)
			reply(ctx, conn, request, s.answerFor(request.Method))
		}()
	}
}

func (s *server) answerFor(method string) answer {
	switch method {
	case "textDocument/hover":
		return answerWith(s.hover)
	case "textDocument/codeAction":
		return answerWith(s.codeActions)
	case "codeAction/resolve":
		return answerWith(s.resolve)
	case "workspace/executeCommand":
		return answerWith(s.execute)
	}
	return refusal(jsonrpc2.CodeMethodNotFound, "synclint does not answer "+method)
}

// notice takes a notification. The protocol has a server pass over those that it does not know.
func (s *server) notice(request *jsonrpc2.Request) error {
	switch {
	case request.Method == "exit" && s.stage == shutDown:
		s.end(nil)
	case request.Method == "exit":
		s.end(ErrNoShutdown)
	}
	if s.stage != serving {
		return nil
	}
	switch request.Method {
	case "initialized":
		s.workspace.refresh()
	case "$/cancelRequest":
		return takeWith(request, s.cancel)
	case "textDocument/didOpen":
		return takeWith(request, s.workspace.didOpen)
	case "textDocument/didChange":
		return takeWith(request, s.workspace.didChange)
	case "textDocument/didSave":
		return takeWith(request, s.workspace.didSave)
	case "textDocument/didClose":
		return takeWith(request, s.workspace.didClose)
	case "workspace/didChangeWatchedFiles":
		return takeWith(request, s.workspace.didChangeWatchedFiles)
	case "workspace/didChangeWorkspaceFolders":
		return takeWith(request, s.workspace.didChangeFolders)
	}
	return nil
}

func (s *server) initialize(_ context.Context, params protocol.InitializeParams) (protocol.InitializeResult, error) {
	s.stage = serving
	s.editor.can = params.Capabilities
	folders := params.WorkspaceFolders
	if len(folders) == 0 {
		folders = []protocol.Resource{{URI: params.RootURI}}
	}
	s.workspace.addFolders(folders)

	var result protocol.InitializeResult
	result.ServerInfo.Name = serverName
	result.ServerInfo.Version = s.options.Version
	can := &result.Capabilities
	can.TextDocumentSync.OpenClose = true
	can.TextDocumentSync.Change = protocol.SyncFull
	can.TextDocumentSync.Save = true
	can.HoverProvider = true
	can.CodeActionProvider.CodeActionKinds = []string{quickFixKind, fixAllKind, renderKind}
	can.CodeActionProvider.ResolveProvider = true
	can.ExecuteCommandProvider.Commands = []string{renderCommand}
	can.Workspace.WorkspaceFolders.Supported = true
	can.Workspace.WorkspaceFolders.ChangeNotifications = true
	return result, nil
}

type cancelParams struct {
	ID jsonrpc2.ID `json:"id"`
}

func (s *server) cancel(params cancelParams) {
	if cancel, isUnderWay := s.underWay.Load(params.ID); isUnderWay {
		cancel.(context.CancelCauseFunc)(errCancelled)
	}
}
