package discover

import (
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

const (
	newGlobbingKey       = "applicationsetcontroller.enable.new.git.file.globbing"
	hiddenDirectoriesKey = "reposerver.include.hidden.directories"
)

func (x *expansion) generate() {
	set := x.app
	request := appset.Request{
		Set:               set.Object,
		ArgoCD:            x.versionFor(x.tree),
		Clusters:          x.clustersFor(x.tree),
		ClustersInferred:  len(x.configuredClusters(x.tree)) == 0 && len(x.known.clusters) > 0,
		Aliases:           x.known.aliases,
		Parameters:        configuredParameters(x.Config.Generators, set.Name()),
		NewGlobbing:       x.known.settings.Value(argocd.ParamsConfigMap, newGlobbingKey) == "true",
		HiddenDirectories: strings.EqualFold(x.known.settings.Value(argocd.ParamsConfigMap, hiddenDirectoriesKey), "true"),
	}
	rendered := &fleet.Render{Result: x.generated(request), Holder: set.Manifest}
	set.Renders = []*fleet.Render{rendered}
	for _, p := range rendered.Probes {
		x.probes = append(x.probes, probe{Probe: p})
	}
	x.takeFailures(rendered, nil)
	for _, object := range withoutNamesakes(set, rendered.Objects, request.ArgoCD) {
		set.Objects = append(set.Objects, &fleet.Object{Object: object, Owner: set, Timing: argocd.TimingOf(nil)})
	}
}

// generated runs a set's generators, and again if its clusters' names can be told from the repository's folders.
func (x *expansion) generated(request appset.Request) *output.Result {
	result := x.Renders.Run(x.ctx, engine.Request{Set: &request})
	if len(x.configuredClusters(x.tree)) > 0 {
		return result
	}
	if request.StandInNames = x.clustersByFolder(result.Objects); len(request.StandInNames) == 0 {
		return result
	}
	named := x.Renders.Run(x.ctx, engine.Request{Set: &request})
	if len(x.clustersByFolder(named.Objects)) > 0 {
		return result // The folder is named after a label or an annotation.
	}
	return named
}

// configuredParameters returns the output that the configuration gives a set's generators, by their type.
func configuredParameters(generators []config.Generator, set string) map[string][]manifest.Object {
	byType := map[string][]manifest.Object{}
	for _, generator := range generators {
		if generator.ApplicationSet != "" && !wildcard.Match(generator.ApplicationSet, set) {
			continue
		}
		// An empty list is an answer too.
		given := byType[generator.Type]
		for _, parameters := range generator.Parameters {
			given = append(given, parameters)
		}
		byType[generator.Type] = given
	}
	return byType
}

// withoutNamesakes returns the generated Applications that survive having one name, and records the fault.
func withoutNamesakes(set *fleet.App, generated []output.Object, version argocd.Version) []output.Object {
	type key struct{ name, standIn string }
	counts := map[key]int{}
	for _, object := range generated {
		counts[key{object.Name(), object.StandIn}]++
	}
	var survivors []output.Object
	seen := map[string]bool{}
	for _, object := range generated {
		name := object.Name()
		isRepeated := counts[key{name, object.StandIn}] > 1 && !isUnfilled(name)
		if isRepeated && seen[name] {
			continue
		}
		seen[name] = seen[name] || isRepeated
		// A stand-in may repeat a name that real clusters would not.
		if isRepeated && object.StandIn == "" {
			addFault(set, output.ProblemAt("/spec/template/metadata/name", cause.NameRepeated, name))
			if version.AtLeast(3, 2) {
				continue // Before that, the first of them survives.
			}
		}
		survivors = append(survivors, object)
	}
	return survivors
}
