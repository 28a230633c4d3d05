package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint/report"
)

// Editors do not show these errors to the user.
var (
	errCancelled = &jsonrpc2.Error{Code: protocol.CodeRequestCancelled, Message: "the request was cancelled"}
	errModified  = &jsonrpc2.Error{Code: protocol.CodeContentModified, Message: "a file has changed since the request"}
)

// answer works out the result of a request.
type answer func(context.Context, *jsonrpc2.Request) (any, error)

func answerWith[Params, Result any](handler func(context.Context, Params) (Result, error)) answer {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		params, err := paramsOf[Params](request)
		if err != nil {
			return nil, err
		}
		return handler(ctx, params)
	}
}

func refusal(code int64, message string) answer {
	return func(context.Context, *jsonrpc2.Request) (any, error) {
		return nil, &jsonrpc2.Error{Code: code, Message: message}
	}
}

func takeWith[Params any](request *jsonrpc2.Request, handler func(Params)) error {
	params, err := paramsOf[Params](request)
	if err == nil {
		handler(params)
	}
	return err
}

func paramsOf[Params any](request *jsonrpc2.Request) (params Params, err error) {
	if request.Params == nil {
		return params, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "params is missing"}
	}
	if err := json.Unmarshal(*request.Params, &params); err != nil {
		return params, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
	}
	return params, nil
}

// reply gives up on an editor that has gone away, as the server then ends.
func reply(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request, answer answer) {
	var result any
	err := guarded(func() (err error) {
		result, err = answer(ctx, request)
		return err
	})
	if err == nil {
		_ = conn.Reply(ctx, request.ID, result)
		return
	}
	coded, hasCode := errors.AsType[*jsonrpc2.Error](err)
	if !hasCode {
		coded = &jsonrpc2.Error{Code: protocol.CodeRequestFailed, Message: report.Printable(err.Error())}
	}
	_ = conn.ReplyWithError(ctx, request.ID, coded)
}

// guarded makes a panic an error, so that one bad state of a repository does not end the server.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v", cause)
		}
	}()
	return work()
}
