package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"time"
)

const maxRetryWait = 30 * time.Second

// retry runs attempt, under the time limit, until it succeeds, fails for good or has used up its tries.
func retry[T any](ctx context.Context, options Options, attempt func(context.Context) (T, error)) (T, error) {
	backoff := options.Backoff
	for tries := 1; ; tries++ {
		limited, cancel := context.WithTimeout(ctx, options.Timeout)
		value, err := attempt(limited)
		overTime := limited.Err() != nil
		cancel()
		switch {
		case err == nil:
			return value, nil
		case ctx.Err() != nil:
			return value, ctx.Err()
		case overTime:
			return value, fmt.Errorf("the download did not end within the time limit of %s", options.Timeout)
		case !isTransient(err):
			return value, explain(err, options)
		case tries == options.Attempts:
			return value, fmt.Errorf("after %d attempts: %w", tries, explain(err, options))
		}
		wait := backoff/2 + rand.N(backoff) // Spread out, so that parallel downloads do not return together.
		if status, ok := errors.AsType[*statusError](err); ok {
			wait = max(wait, status.retryAfter)
		}
		select {
		case <-time.After(min(wait, maxRetryWait)):
		case <-ctx.Done():
			return value, ctx.Err()
		}
		backoff = min(2*backoff, maxRetryWait)
	}
}

// isTransient reports whether the same request may well succeed a moment later.
func isTransient(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		switch status.code {
		case http.StatusRequestTimeout, http.StatusTooManyRequests:
			return true
		case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
			return false
		}
		return status.code >= http.StatusInternalServerError
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		// The other operations are TLS alerts, such as that for a missing client certificate.
		return operation.Op != "remote error" && operation.Op != "local error"
	}
	// net/http does not export its errors for connections and streams that were cut.
	text := err.Error()
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(text, "stream error: ") || strings.Contains(text, "http2: ") || strings.Contains(text, "server closed idle connection")
}
