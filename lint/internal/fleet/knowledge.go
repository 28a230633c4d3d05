package fleet

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/source"
)

// knowledge is what renders depend on, but only renders can show.
type knowledge struct {
	aliases  source.Aliases
	clusters []appset.Cluster
	// groups holds the API groups that charts test for and that the repository installs.
	groups   map[string]bool
	settings *argocd.Settings
}

func (k *knowledge) addCluster(cluster appset.Cluster) bool {
	if slices.ContainsFunc(k.clusters, func(known appset.Cluster) bool { return known.Name == cluster.Name }) {
		return false
	}
	k.clusters = append(k.clusters, cluster)
	return true
}

// learn takes in what the trees show, and reports whether they have to be grown again.
func (d *discovery) learn(trees []*tree) (changed bool) {
	var apps []*App
	for _, t := range trees {
		apps = append(apps, t.apps...)
	}
	for _, app := range apps {
		for _, object := range app.Objects {
			if cluster, ok := clusterIn(object.Body); ok && app.StandIn == "" {
				changed = d.known.addCluster(cluster) || changed
			}
		}
	}
	before := d.known.settings
	d.known.settings, _ = d.settingsFrom(nil, renderedSettings(apps), d.looseSettings)
	aliases, groups := len(d.known.aliases), len(d.known.groups)
	d.inferAliases(apps)
	d.inferRevision(apps)
	d.learnGroups(apps)
	return changed || affectsRenders(before) != affectsRenders(d.known.settings) || len(d.known.aliases) > aliases || len(d.known.groups) > groups
}

func affectsRenders(settings *argocd.Settings) [7]string {
	label, _ := settings.Tracking()
	return [7]string{
		settings.Version.String(), label, settings.Value(argocd.MainConfigMap, "application.resourceTrackingMethod"),
		settings.Value(argocd.MainConfigMap, "helm.enable"), settings.Value(argocd.MainConfigMap, "kustomize.enable"),
		settings.Value(argocd.MainConfigMap, "jsonnet.enable"),
		settings.Value(argocd.ParamsConfigMap, "applicationsetcontroller.enable.new.git.file.globbing"),
	}
}

// inferAliases takes a URL for this repository if the paths that are wanted from it exist here.
func (d *discovery) inferAliases(apps []*App) {
	urls, paths := map[string]string{}, map[string]map[string]bool{}
	for _, app := range apps {
		for _, probe := range app.probes {
			key := source.CanonicalURL(probe.URL)
			if paths[key] == nil {
				urls[key], paths[key] = probe.URL, map[string]bool{}
			}
			paths[key][probe.Path] = probe.Exists
		}
	}
	for _, key := range manifest.SortedKeys(urls) {
		existing := 0
		for _, exists := range paths[key] {
			if exists {
				existing++
			}
		}
		// A few stale Applications do not outweigh many that fit.
		fits := existing == len(paths[key]) || existing >= 3 && existing*4 >= len(paths[key])*3
		alias := source.Remote{Kind: source.GitRemote, URL: urls[key]}
		if fits && !d.Workspace.IsOwn(alias.URL) && !d.Workspace.IsMapped(alias.URL) && !d.known.aliases.Covers(alias) {
			d.known.aliases = append(d.known.aliases, alias)
		}
	}
}

var pinned = regexp.MustCompile(`^([0-9a-f]{7,40}|(refs/tags/|\S*[-/])?v?\d+\.[\d*x].*)$`)

// inferRevision handles a feature branch or detached HEAD in a repository whose Applications all track some branch
// such as develop: the working tree is then meant for that branch.
func (d *discovery) inferRevision(apps []*App) {
	if d.OnMainBranch || len(d.Config.Repository.Revisions) > 0 {
		return
	}
	uses := map[source.Remote]int{}
	for _, app := range apps {
		for _, rendered := range app.Renders {
			if rendered.Local {
				return
			}
			for _, remote := range rendered.Remotes {
				if remote.Kind == source.GitRemote && d.Workspace.IsOwn(remote.URL) && !d.Workspace.IsLinted(remote.Version) && !pinned.MatchString(remote.Version) {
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

func (d *discovery) learnGroups(apps []*App) {
	asked := map[string]bool{}
	for _, app := range apps {
		for _, rendered := range app.Renders {
			for _, api := range rendered.AskedAPIs {
				asked[apiGroup(api)] = true
			}
		}
	}
	if len(asked) == 0 {
		return
	}
	installs := func(group string) {
		if asked[group] {
			d.known.groups[group] = true
		}
	}
	products := slices.Concat(d.Config.Catalogue.Products, catalogue.Products())
	for _, app := range apps {
		for _, object := range app.Objects {
			if object.Body.GroupKind() == manifest.CRD {
				installs(manifest.String(object.Body, "spec", "group"))
			}
		}
		for _, rendered := range app.Renders {
			for _, chart := range rendered.Charts {
				for _, product := range products {
					if chart.Missing && slices.ContainsFunc(product.Charts, func(known catalogue.Chart) bool { return known.Matches(chart.Name, chart.Repository) }) {
						for _, kind := range product.Kinds {
							installs(apiGroup(kind))
						}
					}
				}
			}
		}
	}
}
