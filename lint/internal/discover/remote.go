package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// remote says where a source's files are, and gathers evidence on a repository that is not at hand.
func (x *expansion) remote(s argocd.Source, tagPrefix string) source.Remote {
	if s.Chart() != "" && !s.IsOCI() {
		return source.Chart(s.RepoURL(), s.Chart(), s.Revision())
	}
	remote := source.Repository(s.RepoURL(), s.Revision()).WithTagPrefix(tagPrefix)
	if s.MisplacesChart() && !x.Workspace.Has(remote) {
		return source.Chart(s.RepoURL(), s.Chart(), s.Revision()) // Not Argo CD's spelling, but its meaning is plain.
	}
	isOwn := x.Workspace.IsOwn(remote.URL)
	switch {
	case isOwn && (x.Workspace.IsLinted(remote.Version) || isUnfilled(remote.Version)):
		return source.Remote{}
	case x.isAlias(remote):
		x.app.Guess = cmp.Or(x.app.Guess, doubt.RepositoryAlias.Of(source.WithoutCredentials(remote.URL)))
		return source.Remote{}
	case !isOwn && remote.Kind == source.GitRemote:
		x.probe(remote, s)
	}
	return remote
}

// tagPrefix returns a source's, if its Argo CD knows the field.
func (x *expansion) tagPrefix(s argocd.Source) string {
	if !x.versionFor(x.tree).AtLeast(3, 5) {
		return ""
	}
	return manifest.String(s.Spec, "tagPrefix")
}

// checkRefs records that a source needs one repository at two revisions.
func (x *expansion) checkRefs(s argocd.Source) {
	conflict, found := x.app.RefConflict(s, x.versionFor(x.tree), x.isDefaultRevision)
	// A stand-in cluster's revisions are made up.
	if !found || x.app.Selector != "" {
		return
	}
	problem := output.NewProblem(output.Place{Field: conflict.Field}, conflict.Cause)
	if conflict.MayCoincide {
		problem.Doubt = doubt.OneCommit.Doubt()
	}
	addFault(x.app, problem)
}

// isDefaultRevision reports whether a revision is taken to be a repository's HEAD.
func (d *discovery) isDefaultRevision(url, revision string) bool {
	if slices.Contains([]string{"", "HEAD", "main", "master"}, strings.TrimPrefix(revision, "refs/heads/")) {
		return true
	}
	isTracked := slices.ContainsFunc(d.known.aliases, func(alias source.Remote) bool { return alias.Version == revision })
	return d.Workspace.IsOwn(url) && (d.Workspace.IsLinted(revision) || isTracked)
}

// probe notes which of the paths that are wanted from another repository exist in this one.
func (x *expansion) probe(remote source.Remote, s argocd.Source) {
	for _, name := range append([]string{s.Path()}, x.valuesFrom(s.Ref())...) {
		name = path.Clean(name)
		if name == "." || isUnfilled(name) || strings.Contains(name, appset.StandInValue) {
			continue
		}
		_, kind := x.Workspace.Local.Stat(name)
		found := output.Probe{URL: remote.URL, Path: name, Exists: kind == source.File || kind == source.Dir}
		x.probes = append(x.probes, probe{found, remote.Version})
	}
}

// valuesFrom returns the values files that the Application needs from one of its refs.
func (x *expansion) valuesFrom(ref string) []string {
	var names []string
	for _, s := range x.app.Sources() {
		for _, file := range manifest.Strings(s.Spec, "helm", "valueFiles") {
			if name, isFromRef := strings.CutPrefix(file, "$"+ref+"/"); isFromRef && !ignoresMissingValues(s) {
				names = append(names, name)
			}
		}
	}
	return names
}

func ignoresMissingValues(s argocd.Source) bool {
	return manifest.Get(s.Spec, "helm", "ignoreMissingValueFiles") == true
}
