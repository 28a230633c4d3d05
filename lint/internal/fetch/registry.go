package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/synclint/synclint/lint/internal/source"
)

// withRepository runs pull against a repository in an OCI registry, with logins and retries.
func (f *Fetcher) withRepository(ctx context.Context, name string, pull func(context.Context, *remote.Repository) (source.Fetched, error)) (source.Fetched, error) {
	if scheme, _, ok := strings.Cut(name, "://"); ok && scheme != "oci" {
		return source.Fetched{}, fmt.Errorf("a registry's URL starts with oci://, not %s://", scheme)
	}
	address, err := url.Parse("oci://" + strings.TrimPrefix(name, "oci://"))
	if err != nil {
		return source.Fetched{}, errBadURL
	}
	repository, err := remote.NewRepository(address.Host + strings.TrimRight(address.Path, "/"))
	if err != nil {
		return source.Fetched{}, fmt.Errorf("not a repository in an OCI registry: %w", err)
	}
	logins := f.registries()
	client := &auth.Client{Client: newClient(registryTransport{f.transport}), Credential: logins.credential, Cache: logins.tokens}
	client.SetUserAgent(userAgent)
	if password, ok := address.User.Password(); ok {
		client.Credential = auth.StaticCredential(address.Host, auth.Credential{Username: address.User.Username(), Password: password})
		client.Cache = auth.NewCache()
	}
	repository.Client = client
	return retry(ctx, f.options, func(ctx context.Context) (source.Fetched, error) {
		content, err := pull(ctx, repository)
		if errors.Is(err, http.ErrSchemeMismatch) && isLoopback(address.Hostname()) {
			repository.PlainHTTP = true
			content, err = pull(ctx, repository)
		}
		if answer, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
			err = &statusError{url: answer.URL, code: answer.StatusCode}
		}
		switch {
		case errors.Is(err, auth.ErrBasicCredentialNotFound):
			err = fmt.Errorf("%s asks for a login; %s", address.Host, logins.advice(repository.Reference.Host()))
		case isDenied(err):
			err = fmt.Errorf("%w; %s", err, logins.advice(repository.Reference.Host()))
		case errors.Is(err, errdef.ErrNotFound) || statusOf(err) == http.StatusNotFound:
			err = fmt.Errorf("%w; check the name and the version", err)
		case errors.Is(err, http.ErrSchemeMismatch):
			err = fmt.Errorf("%s: %w", address.Host, errPlainRegistry)
		}
		return content, err
	})
}

var errPlainRegistry = errors.New("a registry may use plain HTTP only on this machine; serve it over HTTPS")

// registryTransport keeps everything that a registry points to, token services included, off plain HTTP.
type registryTransport struct{ next http.RoundTripper }

func (t registryTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" && !isLoopback(request.URL.Hostname()) {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, errPlainRegistry
	}
	response, err := t.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusTooManyRequests { // The client's own error drops Retry-After.
		response.Body.Close()
		return nil, newStatusError(response)
	}
	return response, err
}

// showsTags reports whether we may see into a repository, so that a 404 from it means what it says.
func showsTags(ctx context.Context, repository *remote.Repository) bool {
	shown := false
	_ = repository.Tags(ctx, "", func(page []string) error {
		shown = len(page) > 0
		return errors.New("the first page is enough")
	})
	return shown
}

// splitReference cuts the tag or digest off an artifact's URL.
func splitReference(location string) (name, version string) {
	last := strings.LastIndexByte(location, '/')
	if i := strings.IndexAny(location[last+1:], ":@"); i >= 0 {
		return location[:last+1+i], location[last+2+i:]
	}
	return location, ""
}

// resolveReference returns the tag or digest to ask for. Tags cannot hold "+", so Helm writes "_" for it.
func resolveReference(ctx context.Context, repository *remote.Repository, version string) (string, error) {
	if _, digest, ok := strings.Cut(version, "@"); ok {
		return digest, nil
	}
	if isRange(version) {
		var versions []string
		seen := 0
		hasTags := false
		err := repository.Tags(ctx, "", func(page []string) error {
			if seen += max(len(page), 100); seen > maxTags {
				return errors.New("the registry's list of tags does not end; ask for an exact version")
			}
			for _, tag := range page {
				hasTags = true
				if tag = strings.ReplaceAll(tag, "_", "+"); isFullVersion(tag) {
					versions = append(versions, tag)
				}
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		if !hasTags {
			return "", errors.New("the registry shows no tags for it; check the name and the login")
		}
		if version, err = highest(versions, version); err != nil {
			return "", err
		}
	}
	return strings.ReplaceAll(version, "+", "_"), nil
}
