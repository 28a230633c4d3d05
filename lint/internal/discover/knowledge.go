package discover

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/source"
)

// knowledge is what renders depend on, but only renders can show.
type knowledge struct {
	aliases source.Aliases
	// tracked holds, by an alias's canonical URL, one more revision of it that the linted tree stands for.
	tracked  map[string]string
	clusters []appset.Cluster
	// providers holds, for each API that a chart tests for, where the repository installs it.
	providers     map[string][]provider
	providerCount int
	settings      *argocd.Settings
}

func (k *knowledge) addCluster(cluster appset.Cluster) {
	if !slices.ContainsFunc(k.clusters, func(known appset.Cluster) bool { return known.Name == cluster.Name }) {
		k.clusters = append(k.clusters, cluster)
	}
}

// extent changes whenever something is learnt that renders depend on. The lists only grow, so their lengths will do.
type extent struct {
	aliases, clusters, providers int
	version                      argocd.Version
	trackingLabel                string
	isAnnotated, newGlobbing     bool
	disabled                     string
}

func (k *knowledge) extent() extent {
	label, annotates := k.settings.Tracking()
	return extent{
		aliases:       len(k.aliases),
		clusters:      len(k.clusters),
		providers:     k.providerCount,
		version:       k.settings.Version,
		trackingLabel: label,
		isAnnotated:   annotates,
		newGlobbing:   k.settings.Value(argocd.ParamsConfigMap, newGlobbingKey) == "true",
		disabled:      fmt.Sprint(disabledTools(k.settings)),
	}
}

// learn takes in what the trees show.
func (d *discovery) learn(trees []*tree) {
	var apps []*fleet.App
	var probes []probe
	for _, t := range trees {
		for _, app := range t.apps {
			apps = append(apps, app)
			probes = append(probes, t.nodes[app.Identity()].probes...)
		}
	}
	d.learnClusters(apps)
	d.known.settings, _ = d.settingsFrom(nil, renderedSettings(apps), d.looseSettings)
	d.inferAliases(probes, apps)
	d.inferRevision(apps)
	d.learnAPIs(apps)
}

func (d *discovery) learnClusters(apps []*fleet.App) {
	for _, app := range apps {
		for _, object := range app.Objects {
			if cluster, isCluster := clusterIn(object); isCluster && !app.StandIn.Exists() {
				d.known.addCluster(cluster)
			}
		}
	}
}
