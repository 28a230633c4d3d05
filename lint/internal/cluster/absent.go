package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Presumed is an object that a chart which is not at hand is known to render.
type Presumed struct {
	*fleet.Object
	Chart output.Chart
	// Hazard gave the object. It is nil for a CRD of which only the size is known, in Bytes.
	Hazard *mutator.Hazard
	Bytes  int
}

// Presume returns what the catalogue knows of the charts that an Application lacks.
func (c *Clusters) Presume(app *fleet.App) []Presumed {
	var all []Presumed
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if !chart.Missing {
				continue
			}
			add := func(body manifest.Object, presumed Presumed) {
				object := &fleet.Object{Object: output.Object{Body: body, Origin: output.Origin{Entry: chart.Entry}, Unstable: randomFields(body)}, Owner: app, Render: rendered, Timing: argocd.TimingOf(body)}
				c.fleet.Place(object, app.Destination().Namespace)
				presumed.Object, presumed.Chart = object, chart
				all = append(all, presumed)
			}
			release := cmp.Or(chart.Release, manifest.String(rendered.Source, "helm", "releaseName"), app.Name())
			for i := range c.hazards {
				if hazard := &c.hazards[i]; hazard.Matches(chart.Name, chart.Repository, chart.Version) {
					for _, body := range hazard.StandIns(namedValues(chart), release, cmp.Or(chart.Namespace, app.Destination().Namespace)) {
						add(body, Presumed{Hazard: hazard})
					}
				}
			}
			for _, crd := range c.oversized(chart) {
				body := manifest.Object{"apiVersion": "apiextensions.k8s.io/v1", "kind": manifest.CRD.Kind, "metadata": manifest.Map{"name": crd.Name}}
				add(body, Presumed{Bytes: crd.Bytes})
			}
		}
	}
	return all
}

// namedValues passes on a dependency's alias, which names its objects as nameOverride does.
func namedValues(chart output.Chart) manifest.Map {
	if chart.Alias == "" {
		return chart.Values
	}
	return manifest.Merge(manifest.Map{"nameOverride": chart.Alias}, chart.Values)
}

func randomFields(body manifest.Map) []string {
	return manifest.Differences(body, manifest.Transform(body, func(leaf any) any {
		if leaf == mutator.Random {
			return nil
		}
		return leaf
	}))
}

func (c *Clusters) oversized(chart output.Chart) []catalogue.Oversized {
	// A range takes the newest that it allows.
	version, err := semver.NewVersion(strings.NewReplacer("*", "999", "x", "999", "^", "", "~", "").Replace(chart.Version))
	// Values that mention server-side apply are there to annotate the CRDs.
	if err != nil || strings.Contains(string(manifest.JSON(chart.Values)), "ServerSideApply=true") || strings.Contains(string(manifest.JSON(chart.Values)), "Replace=true") {
		return nil
	}
	var all []catalogue.Oversized
	for _, product := range c.products {
		for _, known := range product.Charts {
			if known.Matches(chart.Name, chart.Repository) && known.InstallsCRDs(chart.Values, chart.SkipCRDs) {
				all = append(all, slices.DeleteFunc(slices.Clone(known.Oversized), func(crd catalogue.Oversized) bool { return !mutator.InRange(crd.Charts, version) })...)
			}
		}
	}
	return all
}
