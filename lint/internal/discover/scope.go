package discover

import (
	"cmp"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// scopes says, for the kinds that the repository or its configuration defines, whether they are namespaced.
type scopes map[manifest.GroupKind]bool

// place gives each object its scope and namespace. That has to wait until every CRD is rendered.
func (d *discovery) place(contents *fleet.Contents) {
	defined := scopes{}
	for _, crd := range contents.CRDs {
		defined.add(crd)
	}
	for _, app := range contents.All() {
		for _, object := range app.Objects {
			if schema.IsDefining(object.GroupKind()) {
				defined.add(object.Body)
			}
		}
	}
	for _, outside := range contents.Outside {
		for _, object := range outside.Objects {
			defined.place(object, outside.Destination().Namespace)
		}
	}
	var excluded memo.Table[exclusion, bool]
	known := presumer{products: d.Config.Products(), hazards: d.Config.Hazards()}
	parallel.Each(contents.All(), func(app *fleet.App) {
		if app.Manifest.Owner == nil {
			defined.place(app.Manifest, app.Namespace)
		}
		app.Presumed = known.presume(app)
		namespace := app.Destination().Namespace
		for _, object := range app.Indexed() {
			defined.place(object, namespace)
		}
		if !app.IsSet && !app.IsUnreached() {
			markUnapplied(app, &excluded)
			checkNamespaces(app)
		}
	})
}

// add takes in a CRD or XRD. Of several for one kind, the first counts.
func (s scopes) add(body manifest.Object) {
	for _, definition := range schema.Definitions(body) {
		kind := manifest.GroupKind{Group: definition.Group, Kind: definition.Kind}
		if _, isDefined := s[kind]; !isDefined {
			s[kind] = definition.Namespaced
		}
	}
}

func (s scopes) place(object *fleet.Object, defaultNamespace string) {
	object.Namespaced, object.ScopeKnown = s.of(object.GroupKind())
	if object.Namespaced {
		object.Namespace = cmp.Or(object.DeclaredNamespace(), defaultNamespace)
	}
}

func (s scopes) of(kind manifest.GroupKind) (namespaced, known bool) {
	if namespaced, isDefined := s[kind]; isDefined {
		return namespaced, true
	}
	if builtin.IsGroup(kind.Group) {
		return builtin.Namespaced(kind.Kind), true
	}
	return catalogue.Scope(kind)
}

// exclusion is all that decides whether Argo CD leaves an object alone.
type exclusion struct {
	settings *argocd.Settings
	server   string
	kind     manifest.GroupKind
}

// markUnapplied marks the objects that Argo CD's settings exclude, and those that a later one replaces.
func markUnapplied(app *fleet.App, excluded *memo.Table[exclusion, bool]) {
	latest := make(map[fleet.Key]*fleet.Object, len(app.Objects))
	for _, object := range app.Objects {
		key := object.Key()
		e := exclusion{app.Installation.Settings, app.Cluster.Server, key.GroupKind}
		object.Excluded = excluded.Get(e, func() bool { return e.settings.Excludes(e.kind, e.server) })
		if earlier := latest[key]; earlier != nil && key.Name != "" {
			earlier.Superseded = true
		}
		latest[key] = object
	}
}

// checkNamespaces finds a namespaced object that neither it nor its Application gives a namespace.
func checkNamespaces(app *fleet.App) {
	if app.StandIn.Exists() {
		return
	}
	for _, object := range app.Objects {
		if object.Namespaced && object.ScopeKnown && object.Namespace == "" && object.IsCompared() {
			addFault(app, output.ProblemAt("/spec/destination", cause.NoNamespace, object.GroupKind().Kind, object.Name()))
			return
		}
	}
}
