package source

import (
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/secret"
)

// RemoteKind is how a Remote is fetched.
type RemoteKind string

// The kinds of remote content.
const (
	// GitRemote is a repository at a branch, tag, tag range or commit.
	GitRemote RemoteKind = "git"
	// ChartRemote is a chart in a Helm repository (http or https) or under an OCI path (oci).
	ChartRemote RemoteKind = "chart"
	// OCIRemote is an artifact whose URL names it whole: a chart, or an archive of manifests.
	OCIRemote RemoteKind = "oci"
	// FileRemote is one file over HTTP. Its tree holds just RemoteFileName.
	FileRemote RemoteKind = "file"
)

// RemoteFileName is the name of a FileRemote's content in its tree.
const RemoteFileName = "content"

// Remote names content as a manifest asks for it. The zero Remote is the tree that is being linted.
type Remote struct {
	Kind  RemoteKind
	URL   string
	Chart string
	// Version is a revision, version, range or digest, as written.
	Version string
	// TagPrefix narrows a range to the git tags that start with it.
	TagPrefix string `cbor:",omitempty"`
}

// Chart returns the Remote for a chart. Argo CD writes an OCI repository without a scheme.
func Chart(repository, name, version string) Remote {
	if !strings.Contains(repository, "://") {
		repository = "oci://" + repository
	}
	return Remote{Kind: ChartRemote, URL: strings.TrimRight(repository, "/"), Chart: name, Version: version}
}

// Repository returns the Remote for a git revision, or for an artifact if the URL is an OCI one.
func Repository(url, revision string) Remote {
	if strings.HasPrefix(url, "oci://") {
		return Remote{Kind: OCIRemote, URL: strings.TrimRight(url, "/"), Version: revision}
	}
	if revision == "" {
		revision = "HEAD"
	}
	return Remote{Kind: GitRemote, URL: url, Version: revision}
}

// WithTagPrefix applies a source's tagPrefix, which holds for a version or a range and for no other revision.
func (r Remote) WithTagPrefix(prefix string) Remote {
	isWholeCommit := len(r.Version) == 40 && commitID.MatchString(strings.ToLower(r.Version))
	if r.Kind != GitRemote || isWholeCommit {
		return r
	}
	if _, err := semver.NewVersion(r.Version); err == nil {
		r.Version = prefix + r.Version
	} else if _, err := semver.NewConstraint(r.Version); err == nil {
		r.TagPrefix = prefix
	}
	return r
}

// IsLocal reports whether r is the tree that is being linted.
func (r Remote) IsLocal() bool { return r == Remote{} }

// String describes r without any credentials in its URL.
func (r Remote) String() string {
	url := WithoutCredentials(r.URL)
	switch {
	case r.Kind == ChartRemote:
		return strings.TrimSpace("chart "+r.Chart+" "+r.Version) + " from " + url
	case r.Version != "":
		return url + " at " + r.TagPrefix + r.Version
	}
	return url
}

// key is equal for spellings of the same content.
func (r Remote) key() string {
	url := r.URL
	if r.Kind == GitRemote {
		url = CanonicalURL(url)
	}
	parts := []string{string(r.Kind), url, r.Chart, r.Version}
	if r.TagPrefix != "" {
		parts = append(parts, r.TagPrefix)
	}
	return strings.Join(parts, "\x00")
}

// WithoutCredentials removes user names, passwords and tokens from the URLs in text.
func WithoutCredentials(text string) string { return secret.Text(text) }

// CanonicalURL reduces a repository's URL to host and path, so that its ssh and https spellings are equal.
func CanonicalURL(url string) string {
	url = strings.ToLower(strings.TrimSpace(url))
	_, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = url
	}
	host, repository, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	host, afterColon, _ := strings.Cut(host, ":")
	if isPort := hasScheme && strings.Trim(afterColon, "0123456789") == ""; !isPort && afterColon != "" {
		repository = afterColon + "/" + repository
	}
	return host + "/" + strings.TrimSuffix(strings.Trim(repository, "/"), ".git")
}

// Mapping sends a URL, and those below it, to a local folder or to a mirror.
type Mapping struct {
	URL    string
	Folder string
	Mirror string
}

// below returns what url adds to the mapping's URL, if the mapping covers it.
func (m Mapping) below(url string) (string, bool) {
	if CanonicalURL(url) == CanonicalURL(m.URL) {
		return "", true
	}
	rest, ok := strings.CutPrefix(strings.TrimPrefix(url, "oci://"), strings.TrimPrefix(strings.TrimRight(m.URL, "/"), "oci://"))
	return rest, ok && (rest == "" || rest[0] == '/')
}

// Mirrored returns the URL from which url is to be fetched.
func Mirrored(mappings []Mapping, url string) string {
	for _, mapping := range mappings {
		if rest, ok := mapping.below(url); ok && mapping.Mirror != "" {
			return strings.TrimRight(mapping.Mirror, "/") + rest
		}
	}
	return url
}

// Aliases lists git Remotes that are taken to be the linted tree. One without a Version stands for every revision.
type Aliases []Remote

// Covers reports whether a Remote is among the aliases.
func (a Aliases) Covers(remote Remote) bool {
	for _, alias := range a {
		if remote.Kind == GitRemote && (alias.Version == "" || alias.Version == remote.Version) && CanonicalURL(alias.URL) == CanonicalURL(remote.URL) {
			return true
		}
	}
	return false
}
