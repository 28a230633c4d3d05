package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

// httpSession speaks git's smart HTTP protocol.
type httpSession struct {
	site       site
	address    *url.URL
	advertised *packp.AdvRefs
	answer     io.Closer
}

// connectHTTP goes on to the user's stored logins, one by one, only while the server asks for one.
func (f *Fetcher) connectHTTP(ctx context.Context, text string) (gitSession, error) {
	address, written, err := parseWebURL(text)
	if err != nil {
		return nil, err
	}
	session, err := f.openHTTP(ctx, address, written)
	if challengedBy(err, address) {
		for login := range gitLogins(ctx, address, written.Username()) {
			if session, err = f.openHTTP(ctx, address, login); !challengedBy(err, address) {
				break
			}
		}
	}
	status, answered := errors.AsType[*statusError](err)
	switch {
	case err == nil:
		return session, nil
	case answered && isDenied(err) && originOf(status.url) != originOf(address):
		return nil, fmt.Errorf("%w; the repository has moved to that server, and logins do not follow, so use its new URL", err)
	case isDenied(err) || statusOf(err) == http.StatusNotFound:
		return nil, fmt.Errorf("%w; check the URL, and put a login that may read it in git's credential helper, ~/.git-credentials or ~/.netrc", err)
	}
	return nil, err
}

func challengedBy(err error, address *url.URL) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && status.code == http.StatusUnauthorized && originOf(status.url) == originOf(address)
}

func (f *Fetcher) openHTTP(ctx context.Context, address *url.URL, login *url.Userinfo) (*httpSession, error) {
	server, discovery := f.site(address, login), address.JoinPath("info/refs")
	discovery.RawQuery = "service=git-upload-pack"
	response, err := server.send(ctx, http.MethodGet, discovery, nil, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "application/x-git-upload-pack-advertisement") {
		return nil, fmt.Errorf("%s does not answer as a git repository does; check the URL (a Helm repository needs \"chart\" in place of \"path\")", shown(address))
	}
	refs, err := f.readRefs(response.Body)
	if err != nil {
		return nil, err
	}
	// The request for objects follows the repository to wherever it was redirected.
	return &httpSession{site: server, address: response.Request.URL.ResolveReference(&url.URL{Path: "../git-upload-pack"}), advertised: refs}, nil
}

func (s *httpSession) refs() *packp.AdvRefs { return s.advertised }

func (s *httpSession) exchange(ctx context.Context, request []byte) (io.Reader, error) {
	header := http.Header{
		"Content-Type": {"application/x-git-upload-pack-request"},
		"Accept":       {"application/x-git-upload-pack-result"},
	}
	response, err := s.site.send(ctx, http.MethodPost, s.address, header, bytes.NewReader(request)) //nolint:bodyclose // close does.
	if err != nil {
		return nil, err
	}
	s.answer = response.Body
	return response.Body, nil
}

func (s *httpSession) close() {
	if s.answer != nil {
		s.answer.Close()
	}
}
