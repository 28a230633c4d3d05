package fleet

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
)

func (d *discovery) generate(set *App, t *tree) {
	request := appset.Request{
		Set: set.Object, ArgoCD: d.versionFor(t), Clusters: d.clustersFor(t), Aliases: d.known.aliases, Parameters: map[string][]manifest.Object{},
		ClustersInferred: len(d.configuredClusters(t)) == 0 && len(d.known.clusters) > 0,
		NewGlobbing:      d.known.settings.Value(argocd.ParamsConfigMap, "applicationsetcontroller.enable.new.git.file.globbing") == "true",
	}
	for _, generator := range d.Config.Generators {
		if generator.ApplicationSet == "" || argocd.Glob(generator.ApplicationSet, set.Name()) {
			given := request.Parameters[generator.Type]
			for _, parameters := range generator.Parameters {
				given = append(given, parameters)
			}
			request.Parameters[generator.Type] = given
		}
	}
	result := d.Engine.Run(d.ctx, engine.Request{Set: &request})
	set.Renders, set.probes = []*Render{{Result: result, Holder: set.Manifest}}, result.Probes
	d.takeOutcome(set, result, "", nil)

	names := map[[2]string]int{}
	for _, object := range result.Objects {
		names[[2]string{object.Body.Name(), object.StandIn}]++
	}
	var repeated []string
	for _, object := range result.Objects {
		name := object.Body.Name()
		if names[[2]string{name, object.StandIn}] > 1 && unfilled(name) == "" {
			isFirst := !slices.Contains(repeated, name)
			if isFirst {
				repeated = append(repeated, name)
			}
			// Up to 3.1 the first of them survives. A stand-in may repeat a name that real clusters would not.
			if isFirst && object.StandIn == "" {
				set.addFault("/spec/template/metadata/name", fmt.Sprintf("it generates more than one Application named %q", name), "put a parameter in the name that tells them apart")
			}
			if !isFirst || request.ArgoCD.AtLeast(3, 2) && object.StandIn == "" {
				continue
			}
		}
		set.Objects = append(set.Objects, &Object{Object: object, Owner: set, Timing: argocd.TimingOf(nil)})
	}
}
