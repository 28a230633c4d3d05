package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// consumer is a set of objects of one Application that stand alike to any provider.
type consumer struct {
	consumerKey
	app     *fleet.App
	objects []*fleet.Object
	// field is set if objects holds the Application's own manifest, for a chart that is not at hand, and points at it.
	field string
}

type consumerKey struct {
	kind        manifest.GroupKind
	namespace   string
	at          syncWave
	skipsDryRun bool
}

// sharesNeed reports whether an object needs what the consumer does.
func (c *consumer) sharesNeed(need Need, object *fleet.Object) bool {
	if need == Namespace {
		return object.Namespace == c.namespace
	}
	return object.GroupKind() == c.kind
}

// failsDryRun reports whether the whole sync is refused while a need is unmet.
func (c *consumer) failsDryRun(need Need) bool { return need == Kind && !c.skipsDryRun }

func (p *Plan) consumers(app *fleet.App) []*consumer {
	var consumers []*consumer
	byKey := map[consumerKey]*consumer{}
	for _, object := range app.Objects {
		if !object.IsSynced() || checksCapabilities(object) {
			continue
		}
		key := consumerKey{
			kind:        object.GroupKind(),
			at:          waveOf(object),
			skipsDryRun: app.SkipsDryRun(object.Annotated(), app.Installation.Settings.Version),
		}
		// A kind of unknown scope may have no namespace at all.
		if object.ScopeKnown || object.DeclaredNamespace() != "" {
			key.namespace = object.Namespace
		}
		if byKey[key] == nil {
			byKey[key] = &consumer{consumerKey: key, app: app}
			consumers = append(consumers, byKey[key])
		}
		byKey[key].objects = append(byKey[key].objects, object)
	}
	return append(consumers, p.chartConsumers(app)...)
}

// checksCapabilities reports whether an object comes from a chart that asks whether the cluster serves its group.
func checksCapabilities(object *fleet.Object) bool {
	if object.Render == nil {
		return false
	}
	group := object.GroupKind().Group
	return slices.ContainsFunc(object.Render.AskedAPIs, func(api string) bool {
		return api == group || strings.HasPrefix(api, group+"/")
	})
}

// chartConsumers returns the kinds that the catalogue says a chart that is not at hand renders.
func (p *Plan) chartConsumers(app *fleet.App) []*consumer {
	var consumers []*consumer
	for _, missing := range p.products().missingCharts(app) {
		for _, name := range missing.known.Needs {
			group, kind, _ := strings.Cut(name, "/")
			consumers = append(consumers, &consumer{
				consumerKey: consumerKey{
					kind:        manifest.GroupKind{Group: group, Kind: kind},
					at:          defaultWave,
					skipsDryRun: app.SkipsDryRun(nil, app.Installation.Settings.Version),
				},
				app:     app,
				objects: []*fleet.Object{app.Manifest},
				field:   missing.source.Field,
			})
		}
	}
	return consumers
}
