package output

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/source"
)

func (r *Result) use(remote source.Remote) {
	if !remote.IsLocal() && !slices.Contains(r.Remotes, remote) {
		r.Remotes = append(r.Remotes, remote)
	}
}

// Open opens a Remote and notes that the render uses it. If it is not at hand, the error is a *Gap, or a *Problem
// without a place if it is known not to exist.
func (r *Result) Open(recorder *source.Recorder, remote source.Remote) (source.View, error) {
	r.use(remote)
	view, err := recorder.Open(remote)
	if err == nil {
		return view, nil
	}
	if problem := absenceIn(err); problem != nil {
		return view, problem
	}
	return view, new(notAtHand(remote, err))
}

// notAtHand returns the gap for a Remote that could not be opened.
func notAtHand(remote source.Remote, err error) Gap {
	kind := RepositoryGap
	if remote.Kind == source.ChartRemote || remote.Kind == source.OCIRemote {
		kind = ChartGap
	}
	switch {
	case !errors.Is(err, source.ErrNotCached):
		return NewGap(kind, err.Error(), Advice{Action: CorrectSources})
	case canBeFetched(remote):
		return NewGap(kind, err.Error(), Advice{Action: Fetch})
	}
	entry := fmt.Sprintf("{url: %s, folder: PATH}", manifest.Inline(source.WithoutCredentials(remote.URL)))
	return NewGap(kind, remote.String()+" cannot be fetched", Advice{Action: MapSource, Key: "sources", Entry: entry})
}

// canBeFetched reports whether a Remote names something that a download could bring, from outside the cluster.
func canBeFetched(remote source.Remote) bool {
	url := source.WithoutCredentials(remote.URL)
	// Prompts are left out, since a range of versions may read "<2 >1".
	const inVersion = placeholder.InSource | placeholder.Command
	if placeholder.Has(url, placeholder.InProject|placeholder.BareVariable) || placeholder.Has(remote.Version, inVersion) {
		return false
	}
	isHelmAlias := strings.HasPrefix(url, "@") || strings.HasPrefix(url, "alias:")
	if isHelmAlias && remote.Kind == source.ChartRemote {
		return true
	}
	host, _, _ := strings.Cut(source.CanonicalURL(url), "/")
	if strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".svc.cluster.local") {
		return false
	}
	if scheme, _, hasScheme := strings.Cut(strings.ToLower(url), "://"); hasScheme {
		return slices.Contains([]string{"http", "https", "ssh", "oci"}, scheme)
	}
	// What is left is git's user@host:path, a registry's host/path, a local path, or no address at all.
	start, _, _ := strings.Cut(url, "/")
	if remote.Kind == source.GitRemote {
		return strings.Contains(start, ":")
	}
	return start == "localhost" || strings.ContainsAny(start, ".:") && !strings.HasPrefix(start, ".")
}
