package plan

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/source"
)

// Need is a sort of thing that an object cannot be applied without.
type Need string

// The needs.
const (
	Kind      Need = "kind"
	Namespace Need = "namespace"
	Webhook   Need = "webhook"
)

var (
	subscription       = manifest.GroupKind{Group: "operators.coreos.com", Kind: "Subscription"}
	constraintTemplate = manifest.GroupKind{Group: "templates.gatekeeper.sh", Kind: "ConstraintTemplate"}
	compositeResource  = manifest.GroupKind{Group: "apiextensions.crossplane.io", Kind: "CompositeResourceDefinition"}
)

// provider is one thing that an Application brings to its cluster.
type provider struct {
	need Need
	// name is a namespace, group/Kind, or a whole group. For a webhook it may also be *.
	name string

	app    *fleet.App
	source Source
	// object is the one whose wave says when. It is nil for what is not rendered, and for CreateNamespace.
	object *fleet.Object
	at     syncWave
	// atRunTime is set for what is there only once a controller has acted.
	atRunTime bool
	doubt     doubt.Doubt
	// webhook is set for one that is rendered.
	webhook *webhookRule
}

// onApply returns what is there as soon as an object is applied.
func onApply(object *fleet.Object, need Need, name string) provider {
	return provider{
		need:   need,
		name:   name,
		app:    object.Owner,
		source: Source{object, "/metadata/name"},
		object: object,
		at:     waveOf(object),
	}
}

// onReconcile returns what is there once a controller has acted on an object.
func onReconcile(object *fleet.Object, need Need, name string) provider {
	reconciled := onApply(object, need, name)
	reconciled.atRunTime = true
	return reconciled
}

// providers returns all that an Application is known to bring.
func (p *Plan) providers(app *fleet.App) []provider {
	var providers []provider
	namespace := app.Destination().Namespace
	if namespace != "" && app.HasSyncOption("CreateNamespace=true") {
		providers = append(providers, provider{
			need:   Namespace,
			name:   namespace,
			app:    app,
			source: Source{app.Manifest, "/spec/destination/namespace"},
			at:     beforeAllWaves,
		})
	}
	for _, object := range app.Objects {
		if object.IsSynced() {
			providers = append(providers, p.objectProviders(object)...)
		}
	}
	for _, rendered := range app.Renders {
		providers = append(providers, p.chartProviders(app, rendered)...)
		providers = append(providers, p.remoteProviders(app, rendered)...)
	}
	return providers
}

func (p *Plan) objectProviders(object *fleet.Object) []provider {
	switch kind := object.GroupKind(); {
	case kind == manifest.Namespace:
		return []provider{onApply(object, Namespace, object.Name())}
	case kind == manifest.CRD:
		return []provider{onApply(object, Kind, definedKind(object.Body).String())}
	case kind == compositeResource:
		return compositeProviders(object)
	case kind == constraintTemplate:
		constraint := manifest.String(object.Body, "spec", "crd", "spec", "names", "kind")
		return []provider{onReconcile(object, Kind, "constraints.gatekeeper.sh/"+constraint)}
	case kind == subscription:
		return p.subscriptionProviders(object)
	case kind.Group == "admissionregistration.k8s.io":
		return webhookProviders(object)
	}
	return nil
}

func compositeProviders(xrd *fleet.Object) []provider {
	var providers []provider
	for _, definition := range schema.Definitions(xrd.Body) {
		providers = append(providers, onReconcile(xrd, Kind, definition.Group+"/"+definition.Kind))
	}
	return providers
}

func (p *Plan) subscriptionProviders(object *fleet.Object) []provider {
	var providers []provider
	for _, product := range p.products().byPackage[manifest.String(object.Body, "spec", "name")] {
		for _, name := range product.Kinds {
			// A cluster with OLM is most likely OpenShift.
			if !catalogue.IsOpenShiftKind(manifest.GroupKind{Group: name}) {
				providers = append(providers, onReconcile(object, Kind, name))
			}
		}
	}
	return providers
}

// chartProviders returns what the catalogue says a chart brings beyond the objects that it is seen to render.
func (p *Plan) chartProviders(app *fleet.App, rendered *fleet.Render) []provider {
	var providers []provider
	add := func(need Need, names []string, atRunTime bool) {
		for _, name := range names {
			providers = append(providers, provider{
				need:      need,
				name:      name,
				app:       app,
				source:    sourceOf(app, rendered),
				at:        defaultWave,
				atRunTime: atRunTime,
			})
		}
	}
	for _, chart := range rendered.Charts {
		for _, known := range p.products().ofChart(chart) {
			atRunTime := known.CRDs == catalogue.CRDsRuntime
			hasUnseenCRDs := chart.Missing || atRunTime
			if hasUnseenCRDs && known.InstallsCRDs(chart.Values, chart.SkipCRDs) {
				add(Kind, known.product.Kinds, atRunTime)
			}
			if chart.Missing && known.Webhook && !turnsWebhookOff(chart.Values) {
				add(Webhook, slices.Concat(known.product.Kinds, known.Guards), true)
			}
		}
	}
	return providers
}

// remoteProviders goes by the repository of a base or source that is not at hand.
func (p *Plan) remoteProviders(app *fleet.App, rendered *fleet.Render) []provider {
	if !slices.ContainsFunc(rendered.Gaps, func(gap output.Gap) bool { return gap.Kind == output.RepositoryGap }) {
		return nil
	}
	var providers []provider
	for _, remote := range rendered.Remotes {
		if remote.Kind != source.GitRemote && remote.Kind != source.FileRemote {
			continue
		}
		repository := repositoryOf(remote.URL)
		for _, product := range p.products().byRepository[repository] {
			for _, name := range product.Kinds {
				providers = append(providers, provider{
					need:   Kind,
					name:   name,
					app:    app,
					source: sourceOf(app, rendered),
					at:     defaultWave,
					doubt:  doubt.RemoteHoldsCRD.Of(repository),
				})
			}
		}
	}
	return providers
}
