package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// demand is a set of objects of one Application that stand alike to any provider.
type demand struct {
	demandKey
	app     *fleet.App
	objects []*fleet.Object
	// field is set if objects holds the Application's own manifest, for a chart that is not at hand, and points at it.
	field string
}

type demandKey struct {
	kind        manifest.GroupKind
	namespace   string
	at          moment
	skipsDryRun bool
}

// covers reports whether an object needs what the demand does.
func (d *demand) covers(need Need, object *fleet.Object) bool {
	if need == Namespace {
		return object.Namespace == d.namespace
	}
	return object.Body.GroupKind() == d.kind
}

func (p *Plan) demands(app *fleet.App) []*demand {
	var demands []*demand
	byKey, version := map[demandKey]*demand{}, app.Installation.Settings.Version
	for _, object := range app.Objects {
		if !object.IsSynced() {
			continue
		}
		key := demandKey{kind: object.Body.GroupKind(), at: momentOf(object), skipsDryRun: app.SkipsDryRun(object.Body, version)}
		if isConditional(object, key.kind.Group) {
			continue
		}
		// A kind of unknown scope may have no namespace at all.
		if object.ScopeKnown || object.Body.Namespace() != "" {
			key.namespace = object.Namespace
		}
		if byKey[key] == nil {
			byKey[key] = &demand{demandKey: key, app: app}
			demands = append(demands, byKey[key])
		}
		byKey[key].objects = append(byKey[key].objects, object)
	}
	return append(demands, p.chartDemands(app)...)
}

// isConditional reports whether an object comes from a chart that asks whether the cluster serves its group.
func isConditional(object *fleet.Object, group string) bool {
	return object.Render != nil && slices.ContainsFunc(object.Render.AskedAPIs, func(api string) bool { return api == group || strings.HasPrefix(api, group+"/") })
}

// chartDemands returns the kinds that the catalogue says a chart that is not at hand renders.
func (p *Plan) chartDemands(app *fleet.App) []*demand {
	var demands []*demand
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if !chart.Missing {
				continue
			}
			for _, known := range p.products().ofChart(chart) {
				for _, name := range known.Needs {
					group, kind, _ := strings.Cut(name, "/")
					key := demandKey{kind: manifest.GroupKind{Group: group, Kind: kind}, at: mainMoment, skipsDryRun: app.SkipsDryRun(nil, app.Installation.Settings.Version)}
					demands = append(demands, &demand{demandKey: key, app: app, objects: []*fleet.Object{app.Manifest}, field: sourceOf(app, rendered).Field})
				}
			}
		}
	}
	return demands
}
