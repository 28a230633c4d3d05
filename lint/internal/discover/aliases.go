package discover

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// probe is evidence on whether a URL is another name for this repository, from a source that tracks a revision.
type probe struct {
	output.Probe
	revision string
}

// isAlias reports whether a remote is taken to be the linted tree. Under another name as under its own, the tree does
// not stand for every revision: a branch of a fork has files that it lacks.
func (d *discovery) isAlias(remote source.Remote) bool {
	if !d.known.aliases.Covers(remote) {
		return false
	}
	isTracked := d.Workspace.IsOwn(remote.URL) || d.known.tracked[source.CanonicalURL(remote.URL)] == remote.Version
	return isTracked || d.standsFor(remote.Version)
}

func (d *discovery) standsFor(revision string) bool {
	return d.Workspace.IsLinted(revision) || isUnfilled(revision) || strings.Contains(revision, appset.StandInValue)
}

// inferAliases takes a URL for this repository if the paths that are wanted from it exist here.
func (d *discovery) inferAliases(probes []probe, apps []*fleet.App) {
	byURL := map[string][]probe{}
	for _, p := range probes {
		key := source.CanonicalURL(p.URL)
		byURL[key] = append(byURL[key], p)
	}
	for _, key := range manifest.SortedKeys(byURL) {
		alias := source.Remote{Kind: source.GitRemote, URL: byURL[key][0].URL}
		if d.Workspace.IsOwn(alias.URL) || d.Workspace.IsMapped(alias.URL) || d.known.aliases.Covers(alias) {
			continue
		}
		if d.isNeighbour(key, apps) {
			continue
		}
		// Where nothing else reads the tree, it is meant for the revision that most of the Applications track.
		tracked := ""
		if !rendersLocally(apps) {
			tracked = commonestRevision(byURL[key])
		}
		evidence := slices.DeleteFunc(byURL[key], func(p probe) bool { return p.revision != tracked && !d.standsFor(p.revision) })
		if mostExist(evidence) {
			d.known.aliases = append(d.known.aliases, alias)
			d.known.tracked[key] = tracked
		}
	}
}

// isNeighbour reports whether a canonical URL is that of another repository, whatever paths the two have in common:
// most Applications call this one by its own URL, and the other has another name, on a host that is no mere mirror.
func (d *discovery) isNeighbour(url string, apps []*fleet.App) bool {
	hasSameName := func(own string) bool { return path.Base(source.CanonicalURL(own)) == path.Base(url) }
	if slices.ContainsFunc(d.Workspace.Spec.URLs, hasSameName) {
		return false
	}
	others := slices.Clone(d.Workspace.Spec.URLs)
	lead := 0
	for _, app := range apps {
		for _, s := range app.Sources() {
			switch {
			case d.Workspace.IsOwn(s.RepoURL()):
				lead++
			case source.CanonicalURL(s.RepoURL()) == url:
				lead--
			default:
				others = append(others, s.RepoURL())
			}
		}
	}
	host, _, _ := strings.Cut(url, "/")
	hasSameHost := func(other string) bool { return strings.HasPrefix(source.CanonicalURL(other), host+"/") }
	return lead > 0 && slices.ContainsFunc(others, hasSameHost)
}

func rendersLocally(apps []*fleet.App) bool {
	return slices.ContainsFunc(apps, func(app *fleet.App) bool {
		return slices.ContainsFunc(app.Renders, func(rendered *fleet.Render) bool { return rendered.Local })
	})
}

func commonestRevision(probes []probe) string {
	uses := map[string]int{}
	for _, p := range probes {
		uses[p.revision]++
	}
	return slices.MaxFunc(manifest.SortedKeys(uses), func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
}

// mostExist lets many Applications that fit outweigh a few stale ones.
func mostExist(probes []probe) bool {
	all, existing := map[string]bool{}, map[string]bool{}
	for _, p := range probes {
		all[p.Path] = true
		if p.Exists {
			existing[p.Path] = true
		}
	}
	return len(all) > 0 && (len(existing) == len(all) || len(existing) >= 3 && len(existing)*4 >= len(all)*3)
}

// pinned matches a commit or a version's tag.
var pinned = regexp.MustCompile(`^([0-9a-f]{7,40}|(refs/tags/|\S*[-/])?v?\d+\.[\d*x].*)$`)

// inferRevision handles a feature branch or detached HEAD in a repository whose Applications all track some branch
// such as develop: the working tree is then meant for that branch.
func (d *discovery) inferRevision(apps []*fleet.App) {
	if d.OnMainBranch || len(d.Config.Repository.Revisions) > 0 || rendersLocally(apps) {
		return
	}
	uses := map[source.Remote]int{}
	for _, app := range apps {
		for _, rendered := range app.Renders {
			for _, remote := range rendered.Remotes {
				if d.isOtherBranch(remote) {
					uses[remote]++
				}
			}
		}
	}
	if len(uses) > 0 {
		commonest := slices.MaxFunc(slices.Collect(maps.Keys(uses)), func(a, b source.Remote) int {
			return cmp.Or(uses[a]-uses[b], cmp.Compare(b.String(), a.String()))
		})
		d.known.aliases = append(d.known.aliases, commonest)
	}
}

func (d *discovery) isOtherBranch(remote source.Remote) bool {
	isOwn := remote.Kind == source.GitRemote && d.Workspace.IsOwn(remote.URL)
	return isOwn && !d.Workspace.IsLinted(remote.Version) && !pinned.MatchString(remote.Version)
}
