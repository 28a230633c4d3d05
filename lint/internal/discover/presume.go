package discover

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// presumer knows from the catalogue what charts render that are not at hand.
type presumer struct {
	products []catalogue.Product
	hazards  []mutator.Hazard
}

// presume returns what the catalogue knows of the charts that an Application lacks.
func (p presumer) presume(app *fleet.App) []*fleet.Object {
	var objects []*fleet.Object
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if chart.Missing {
				objects = append(objects, p.objectsOf(app, rendered, chart)...)
			}
		}
	}
	return objects
}

func (p presumer) objectsOf(app *fleet.App, rendered *fleet.Render, chart output.Chart) []*fleet.Object {
	var objects []*fleet.Object
	add := func(body manifest.Object, presumption fleet.Presumption) {
		objects = append(objects, &fleet.Object{
			Object:      output.Object{Body: body, Origin: output.Origin{Entry: chart.Entry}, Unstable: randomFields(body)},
			Owner:       app,
			Render:      rendered,
			Presumption: &presumption,
			Timing:      argocd.TimingOf(body),
		})
	}
	release := cmp.Or(chart.Release, manifest.String(rendered.Source, "helm", "releaseName"), app.Name())
	namespace := cmp.Or(chart.Namespace, app.Destination().Namespace)
	for i := range p.hazards {
		hazard := &p.hazards[i]
		if !hazard.Matches(chart.Name, chart.Repository, chart.Version) {
			continue
		}
		for _, body := range hazard.StandIns(namedValues(chart), release, namespace) {
			add(body, fleet.Presumption{Chart: chart.Name, Hazard: hazard})
		}
	}
	for _, crd := range p.oversized(chart) {
		body := manifest.Object{
			"apiVersion": "apiextensions.k8s.io/v1",
			"kind":       manifest.CRD.Kind,
			"metadata":   manifest.Map{"name": crd.Name},
		}
		add(body, fleet.Presumption{Chart: chart.Name, Bytes: crd.Bytes})
	}
	return objects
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

// newestInRange turns a range of versions into the newest that it allows.
var newestInRange = strings.NewReplacer("*", "999", "x", "999", "^", "", "~", "")

func (p presumer) oversized(chart output.Chart) []catalogue.Oversized {
	version, err := semver.NewVersion(newestInRange.Replace(chart.Version))
	if err != nil || annotatesCRDs(chart.Values) {
		return nil
	}
	var crds []catalogue.Oversized
	for _, product := range p.products {
		for _, known := range product.Charts {
			if !known.Matches(chart.Name, chart.Repository) || !known.InstallsCRDs(chart.Values, chart.SkipCRDs) {
				continue
			}
			for _, crd := range known.Oversized {
				if mutator.InRange(crd.Charts, version) {
					crds = append(crds, crd)
				}
			}
		}
	}
	return crds
}

// annotatesCRDs takes values that mention a way round client-side apply to be there for the CRDs.
func annotatesCRDs(values manifest.Object) bool {
	text := string(manifest.JSON(values))
	return strings.Contains(text, "ServerSideApply=true") || strings.Contains(text, "Replace=true")
}
