package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/synclint/synclint/lint/internal/source"
)

// chartRepository is a Helm repository whose index has been read.
type chartRepository struct {
	address *url.URL
	site    site
	// sharesLogin is Helm's pass_credentials_all.
	sharesLogin bool
	index       index
}

// chart downloads a ChartRemote.
func (f *Fetcher) chart(ctx context.Context, remote source.Remote, stored source.Fetched) (source.Fetched, error) {
	var settings helmRepository
	address := source.Mirrored(f.options.Mappings, remote.URL)
	if alias, ok := aliasOf(address); ok {
		named, err := f.repositoryNamed(alias)
		if err != nil {
			return source.Fetched{}, err
		}
		if address = source.Mirrored(f.options.Mappings, named.URL); address == named.URL {
			settings = named
		}
	}
	if strings.HasPrefix(address, "oci://") || !strings.Contains(address, "://") {
		return f.registryChart(ctx, strings.TrimRight(address, "/")+"/"+remote.Chart, remote.Version, stored)
	}
	repository, err := f.openRepository(ctx, address, settings)
	if err != nil {
		return source.Fetched{}, err
	}
	entry, err := repository.index.find(remote.Chart, remote.Version)
	if err != nil {
		return source.Fetched{}, err
	}
	if stored.Resolved == entry.Version && entry.describes(stored.Data) {
		return stored, nil
	}
	data, err := f.archive(ctx, repository, entry)
	if isAbsent(err) { // The index says that the version exists.
		err = errors.New(err.Error())
	}
	return source.Fetched{Format: source.ChartArchive, Resolved: entry.Version, Data: data}, err
}

// openRepository finds the user's settings by URL, unless an alias has chosen them.
func (f *Fetcher) openRepository(ctx context.Context, text string, settings helmRepository) (*chartRepository, error) {
	address, login, err := parseWebURL(text)
	if err == nil && settings.URL == "" {
		settings, err = f.repositoryAt(address)
	}
	if err != nil {
		return nil, err
	}
	login = cmp.Or(login, settings.login())
	indexURL := address.JoinPath("index.yaml")
	key := strings.Join([]string{indexURL.String(), login.String(), settings.CertFile}, "\x00")
	return f.indexes.get(ctx, key, func() (*chartRepository, error) {
		server, err := settings.secure(f.site(address, login))
		if err != nil {
			return nil, err
		}
		data, err := f.get(ctx, server, indexURL, nil, maxIndexSize)
		switch {
		case isDenied(err) && login == nil:
			return nil, fmt.Errorf("%w; give Helm a login with \"helm repo add NAME %s --username USER\"", err, shown(address))
		case isDenied(err):
			return nil, fmt.Errorf("%w; check the login for this repository, and renew it with \"helm repo add --force-update\"", err)
		case statusOf(err) == http.StatusNotFound:
			return nil, fmt.Errorf("%w; check that this is a Helm repository (an OCI registry is written without https://)", err)
		case err != nil:
			return nil, err
		}
		parsed, err := parseIndex(data)
		if err != nil {
			return nil, fmt.Errorf("%s is not a Helm repository's index: %w", shown(indexURL), err)
		}
		return &chartRepository{address, server, settings.PassCredentialsAll, parsed}, nil
	})
}

// archive downloads what an index entry points to.
func (f *Fetcher) archive(ctx context.Context, repository *chartRepository, entry indexEntry) ([]byte, error) {
	location := entry.URLs[0]
	if !strings.HasPrefix(location, repository.address.String()) { // The repository's URL is mirrored already.
		location = source.Mirrored(f.options.Mappings, location)
	}
	if strings.HasPrefix(location, "oci://") {
		name, version := splitReference(location)
		content, err := f.registryChart(ctx, name, cmp.Or(version, entry.Version), source.Fetched{})
		// Indexes give either the archive's digest or the manifest's.
		if err == nil && !entry.describes(content.Data) {
			content, err = f.registryChart(ctx, name, entry.digest(), source.Fetched{})
			if err != nil && ctx.Err() == nil {
				return nil, fmt.Errorf("%s does not have the digest %s that the index gives: %w", location, entry.digest(), err)
			}
		}
		return content.Data, err
	}
	address, login, err := repository.resolve(location)
	if err != nil {
		return nil, fmt.Errorf("the archive of version %s in the index: %w", entry.Version, err)
	}
	server := repository.site
	if login != nil {
		address.User = login // The client sends it to this URL alone.
	} else if repository.sharesLogin {
		server.origin = originOf(address)
	}
	// Some servers label a .tgz as gzip-encoded, and the client would unpack it.
	data, err := f.get(ctx, server, address, http.Header{"Accept-Encoding": {"identity"}}, source.MaxChartSize)
	switch {
	case isDenied(err) && originOf(address) != server.origin:
		return nil, fmt.Errorf("%w; the archive is on another server, which gets the repository's login only after \"helm repo add --pass-credentials\"", err)
	case isDenied(err):
		return nil, fmt.Errorf("%w; give Helm a login that may download charts with \"helm repo add --username\"", err)
	case err != nil:
		return nil, err
	case !entry.describes(data):
		return nil, fmt.Errorf("%s has the digest %s, but the index gives %s; the archive was replaced or damaged", shown(address), digestOf(data), entry.digest())
	}
	return data, nil
}

// resolve makes an archive's URL absolute. A relative one keeps the repository's query, which may hold a token.
func (r *chartRepository) resolve(location string) (*url.URL, *url.Userinfo, error) {
	reference, err := url.Parse(location)
	if err != nil {
		return nil, nil, errors.New("its URL is not valid")
	}
	address := r.address.JoinPath("/").ResolveReference(reference)
	if !reference.IsAbs() && reference.Host == "" {
		address.RawQuery = cmp.Or(r.address.RawQuery, reference.RawQuery)
	}
	return parseWebURL(address.String())
}

func (e indexEntry) digest() string {
	return "sha256:" + strings.TrimPrefix(strings.ToLower(e.Digest), "sha256:")
}

// describes reports whether archive fits the entry's digest, if it has one.
func (e indexEntry) describes(archive []byte) bool {
	return e.Digest == "" || e.digest() == digestOf(archive)
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
