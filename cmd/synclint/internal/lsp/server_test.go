package lsp_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint"
)

func wantCode(t *testing.T, err error, code int64) {
	t.Helper()
	if coded, hasCode := errors.AsType[*jsonrpc2.Error](err); !hasCode || coded.Code != code {
		t.Errorf("got %v, want the code %d", err, code)
	}
}

func TestLifecycle(t *testing.T) {
	client := connect(t)
	wantCode(t, client.Try("textDocument/hover", struct{}{}, nil), protocol.CodeServerNotInitialized)
	client.Initialize(protocol.ClientCapabilities{})
	wantCode(t, client.Try("initialize", struct{}{}, nil), jsonrpc2.CodeInvalidRequest)
	wantCode(t, client.Try("textDocument/rename", struct{}{}, nil), jsonrpc2.CodeMethodNotFound)
	wantCode(t, client.Try("textDocument/hover", nil, nil), jsonrpc2.CodeInvalidParams)
	wantCode(t, client.Try("textDocument/hover", []int{1}, nil), jsonrpc2.CodeInvalidParams)
	wantCode(t, client.Try("workspace/executeCommand", protocol.Command{Command: "other"}, nil), jsonrpc2.CodeInvalidParams)
	client.Notify("$/unheardOf", 1)
	client.Call("shutdown", nil, nil)
	wantCode(t, client.Try("textDocument/hover", struct{}{}, nil), jsonrpc2.CodeInvalidRequest)
	client.Notify("exit", nil)
	check(t, client.Ended())
	wantEqual(t, "messages", client.Heard().Messages, nil)

	client = connect(t)
	client.Notify("exit", nil)
	wantEqual(t, "exit without shutdown", client.Ended(), lsp.ErrNoShutdown)
}

// openBusyDesk returns when a run has begun that only cancellation ends.
func openBusyDesk(t *testing.T) desk {
	started := make(chan struct{})
	endless := &lint.Rule{ID: "endless", Run: func(pass *lint.Pass) error {
		if len(pass.Applications()) == 2 {
			close(started)
			<-pass.Context().Done()
		}
		return nil
	}}
	d := openDesk(t, shop(nil), endless)
	d.Delete(t, "apps/web.yaml")
	<-started
	return d
}

func TestTheServerEndsInTheMiddleOfARun(t *testing.T) {
	d := openBusyDesk(t)
	d.Call("shutdown", nil, nil)
	d.Notify("exit", nil)
	check(t, d.Ended())

	d = openBusyDesk(t)
	check(t, d.Wire.Close())
	check(t, d.Ended())
}

func TestARequestThatWaitsForARunCanBeCancelled(t *testing.T) {
	d := openBusyDesk(t)
	id := jsonrpc2.ID{Str: "mine", IsString: true}
	params := protocol.CodeActionParams{TextDocument: protocol.TextDocument{URI: d.uri("root.yaml")}}
	waiter, err := d.Conn.DispatchCall(t.Context(), "textDocument/codeAction", params, jsonrpc2.PickID(id))
	check(t, err)
	d.Call("textDocument/hover", protocol.HoverParams{TextDocument: params.TextDocument}, nil)
	d.Notify("$/cancelRequest", map[string]string{"id": id.Str})
	wantCode(t, waiter.Wait(t.Context(), nil), protocol.CodeRequestCancelled)
}

func TestTheServerGoesOnAfterABadMessage(t *testing.T) {
	d := openDesk(t, shop(nil))
	tooLarge := strings.Repeat(" ", protocol.MaxMessageSize+1)
	for _, body := range []string{"{", "[]", "null", `{"method": "a", "id": 1.5}`, tooLarge} {
		_, err := fmt.Fprintf(d.Wire, "content-length:%d\r\nContent-Type: a\r\n\r\n%s", len(body), body)
		check(t, err)
	}
	d.Notify("textDocument/didOpen", 1)
	d.Open(d.uri("web/map.yaml"), misspelt)
	messages := d.want("web/map.yaml " + misspeltFinding).Messages
	wantEqual(t, "messages", len(messages), 6)
	wantParts(t, strings.Join(messages, "\n"), "not one JSON-RPC message", "message size limit of 64 MiB", "didOpen")
}

func TestInputThatIsNotFramedEndsTheServer(t *testing.T) {
	for _, input := range []string{"hello\n\n", "Content-Length: -1\r\n\r\n", strings.Repeat("a", 1<<20)} {
		err := lsp.Serve(t.Context(), strings.NewReader(input), io.Discard, lsp.Options{Log: io.Discard})
		if !errors.Is(err, protocol.ErrFraming) {
			t.Errorf("%.20q: got %v", input, err)
		}
	}
}

func TestABufferOverTheLimitIsCheckedAsSaved(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"web/map.yaml": misspelt}))
	uri := d.open("web/map.yaml")
	d.Type(uri, configMap)
	d.want()
	d.Type(uri, configMap+"#"+strings.Repeat("a", 8<<20))
	wantParts(t, strings.Join(d.want("web/map.yaml "+misspeltFinding).Messages, "\n"), "map.yaml", "limit of 8 MiB")
	d.Type(uri, configMap)
	d.want()
}

func TestChangesToRanges(t *testing.T) {
	d := openDesk(t, shop(nil))
	uri := d.uri("web/map.yaml")
	d.Open(uri, configMap+"data: {a: 😀}\n")
	d.Notify("textDocument/didChange", protocol.DidChangeParams{
		TextDocument: protocol.TextDocument{URI: uri},
		ContentChanges: []protocol.ContentChange{
			{Range: new(span(4, 13, 13)), Text: "\nimmutable: true"},
			{Range: new(span(4, 1, 2))},
		},
	})
	d.want("web/map.yaml " + misspeltFinding)
}
