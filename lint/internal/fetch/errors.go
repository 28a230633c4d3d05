package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/synclint/synclint/lint/internal/source"
)

// statusError is an HTTP answer other than success. It leaves out the body, which may quote the request.
type statusError struct {
	url        *url.URL
	code       int
	retryAfter time.Duration
}

func newStatusError(response *http.Response) *statusError {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // The usual backoff serves for the date form.
	return &statusError{response.Request.URL, response.StatusCode, time.Duration(seconds) * time.Second}
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s answered %d %s", shown(e.url), e.code, http.StatusText(e.code)))
}

// statusOf returns the HTTP status behind err, or 0.
func statusOf(err error) int {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.code
	}
	return 0
}

func isDenied(err error) bool {
	return statusOf(err) == http.StatusUnauthorized || statusOf(err) == http.StatusForbidden
}

// absentError is a server's word that what was asked for does not exist. A refusal is not that, and neither is a bare
// 404, behind which servers hide what is private.
type absentError struct{ error }

func absent(format string, args ...any) error { return absentError{fmt.Errorf(format, args...)} }

func isAbsent(err error) bool {
	_, ok := errors.AsType[absentError](err)
	return ok
}

// shown is a URL without the parts that can hold a secret.
func shown(address *url.URL) string {
	return address.Scheme + "://" + address.Host + address.EscapedPath()
}

// explain adds the cure to a failure of the network.
func explain(err error, options Options) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		if address, parseErr := url.Parse(request.URL); parseErr == nil {
			err = fmt.Errorf("%s: %w", shown(address), request.Err)
		}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w; trust the server's CA in the system's store, or with \"helm repo add --ca-file\" for a Helm repository", err)
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("%w; check the host name, or set HTTPS_PROXY if the network needs a proxy", err)
	}
	switch operation, ok := errors.AsType[*net.OpError](err); {
	case ok && operation.Timeout():
		return fmt.Errorf("the server was silent for %s: %w", options.StallTimeout, err)
	case ok && (operation.Op == "dial" || operation.Op == "proxyconnect"):
		return fmt.Errorf("%w; check the address and the proxy variables, or name a mirror under \"sources\"", err)
	case statusOf(err) == http.StatusTooManyRequests:
		return fmt.Errorf("%w; log in or name a mirror under \"sources\" to get past the rate limit", err)
	}
	return err
}

// presentable keeps credentials, and whatever control characters a server sent, out of an error's text.
type presentable struct{ cause error }

func (p presentable) Error() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, source.WithoutCredentials(p.cause.Error()))
}

func (p presentable) Unwrap() error { return p.cause }
