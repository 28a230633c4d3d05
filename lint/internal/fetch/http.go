package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/synclint/synclint/lint/internal/source"
)

const (
	userAgent    = "synclint"
	maxRedirects = 10
)

func newTransport(stall time.Duration) *http.Transport {
	proxyFor := httpproxy.FromEnvironment().ProxyFunc()
	return &http.Transport{
		Proxy: func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: stall}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn, stall}, nil
		},
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
	}
}

// impatientConn fails when nothing has moved in either direction for a while.
type impatientConn struct {
	net.Conn
	patience time.Duration
}

func (c impatientConn) Read(buffer []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // It fails only if Read will.
	return c.Conn.Read(buffer)
}

func (c impatientConn) Write(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // It fails only if Write will.
	return c.Conn.Write(data)
}

// site is a server and the credentials that are meant for it. As a RoundTripper it decides anew for each request, so
// that no redirect can take them elsewhere.
type site struct {
	origin string
	login  *url.Userinfo
	// own carries requests to the origin, and may present a client certificate. other carries the rest.
	own, other *http.Transport
}

func (f *Fetcher) site(address *url.URL, login *url.Userinfo) site {
	return site{origin: originOf(address), login: login, own: f.transport, other: f.transport}
}

func (s site) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", userAgent)
	if originOf(request.URL) != s.origin {
		return s.other.RoundTrip(request)
	}
	if s.login != nil {
		password, _ := s.login.Password()
		request.SetBasicAuth(s.login.Username(), password)
	}
	return s.own.RoundTrip(request)
}

func newClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > maxRedirects {
			return fmt.Errorf("gave up after %d redirects", maxRedirects)
		}
		if earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
			return errors.New("refused a redirect from HTTPS to plain HTTP")
		}
		next.Header.Del("Referer") // It would hand a token in the query to the next server.
		return nil
	}}
}

// send returns a response only if its status is 200.
func (s site) send(ctx context.Context, method string, address *url.URL, header http.Header, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), body)
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := newClient(s).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, newStatusError(response)
	}
	return response, nil
}

// get downloads one URL, with retries.
func (f *Fetcher) get(ctx context.Context, from site, address *url.URL, header http.Header, limit int64) ([]byte, error) {
	limit = f.limit(limit)
	return retry(ctx, f.options, func(ctx context.Context) ([]byte, error) {
		response, err := from.send(ctx, http.MethodGet, address, header, nil)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.ContentLength > limit {
			return nil, fmt.Errorf("%s: %w", shown(address), sizeError(limit))
		}
		data, err := io.ReadAll(&cappedReader{reader: response.Body, limit: limit})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shown(address), err)
		}
		return data, nil
	})
}

// file downloads a FileRemote.
func (f *Fetcher) file(ctx context.Context, text string) (source.Fetched, error) {
	address, login, err := parseWebURL(text)
	if err != nil {
		return source.Fetched{}, err
	}
	data, err := f.get(ctx, f.site(address, login), address, nil, source.MaxFileSize)
	if isDenied(err) {
		err = fmt.Errorf("%w; map the URL to a local copy under \"sources\"", err)
	}
	return source.Fetched{Format: source.PlainFile, Resolved: digestOf(data), Data: data}, err
}

// errBadURL stands in for the parser's error, which would quote part of a password.
var errBadURL = errors.New("the URL is not valid; special characters in a password must be percent-encoded")

// parseWebURL returns an http or https URL, and apart from it the credentials that it held.
func parseWebURL(text string) (*url.URL, *url.Userinfo, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil:
		return nil, nil, errBadURL
	case address.Scheme != "http" && address.Scheme != "https":
		return nil, nil, fmt.Errorf("the URL's scheme is %q, not http or https; map it to a folder or a mirror under \"sources\"", address.Scheme)
	case address.Hostname() == "":
		return nil, nil, errors.New("the URL has no host")
	}
	login := address.User
	address.User = nil
	return address, login, nil
}

// originOf returns scheme, host and port in one spelling.
func originOf(address *url.URL) string {
	port := "443"
	if address.Scheme == "http" {
		port = "80"
	}
	return address.Scheme + "://" + net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), port))
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
