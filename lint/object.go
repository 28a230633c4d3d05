package lint

import (
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Object is a Kubernetes object, or another document that holds Argo CD's settings.
type Object struct {
	// Resource has the namespace that the object ends up in.
	Resource
	// Body is the object as rendered. Its values are nil, bool, int, float64, string, []any or map[string]any.
	Body map[string]any
	// Application is the one that renders it, or the ApplicationSet that generates it. It is nil for a root.
	Application *Application
	// Hook is set for an object that is run rather than compared.
	Hook bool
	Wave int

	object     *fleet.Object
	repository *Repository
}

func (r *Repository) newObject(object *fleet.Object) *Object {
	return &Object{
		Resource:    newResource(object.Resource()),
		Body:        object.Body,
		Application: r.apps[object.Owner],
		Hook:        object.Timing.Hook,
		Wave:        object.Timing.Wave,
		object:      object,
		repository:  r,
	}
}

// Masked returns a copy of Body with *** for each secret value. The object must have an Application.
func (o *Object) Masked() map[string]any { return verdict.Masked(o.object) }

// Get returns the value at a JSON pointer, and whether there is one.
func (o *Object) Get(pointer string) (any, bool) { return manifest.Lookup(o.Body, pointer) }

// Text returns the scalar at a JSON pointer as text, or "".
func (o *Object) Text(pointer string) string {
	value, _ := o.Get(pointer)
	return manifest.Text(value)
}

// Options returns the items of a comma-separated annotation, such as argocd.argoproj.io/sync-options, as Argo CD reads
// them.
func (o *Object) Options(annotation string) []string { return argocd.Items(o.Body, annotation) }

// Pointer joins keys into a JSON pointer.
func Pointer(keys ...string) string { return manifest.Pointer(keys...) }

// Phases returns the phases of a sync in which the object is applied, such as PreSync. It is empty for one that never is.
func (o *Object) Phases() []string {
	phases := make([]string, len(o.object.Timing.Phases))
	for i, phase := range o.object.Timing.Phases {
		phases[i] = string(phase)
	}
	return phases
}

// IsApplied reports whether a sync ever applies the object: it is not skipped, excluded or superseded.
func (o *Object) IsApplied() bool { return o.object.IsApplied() }

// IsSuperseded reports whether a later object of the same name in its Application replaces it.
func (o *Object) IsSuperseded() bool { return o.object.Superseded }

// IsExcluded reports whether Argo CD's settings exclude the object's kind.
func (o *Object) IsExcluded() bool { return o.object.Excluded }

// ScopeKnown reports whether it is known if the kind is namespaced. If not, it is taken to be.
func (o *Object) ScopeKnown() bool { return o.object.ScopeKnown }

// ApplyMode is how a sync writes an object.
type ApplyMode string

// The ways to write an object.
const (
	ClientSideApply ApplyMode = "client-side"
	ServerSideApply ApplyMode = "server-side"
	Replace         ApplyMode = "replace"
)

// ApplyMode returns how the object's Application writes it.
func (o *Object) ApplyMode() ApplyMode {
	var app argocd.Application
	if o.object.Owner != nil {
		app = o.object.Owner.Application
	}
	switch {
	case app.Replaces(o.Body):
		return Replace
	case app.AppliesServerSide(o.Body):
		return ServerSideApply
	}
	return ClientSideApply
}

// Location returns the line to edit for a field.
func (o *Object) Location(pointer string) Location {
	locator := o.repository.snapshot.Locator
	location, _ := locator.Excerpt(locator.Field(o.object, pointer))
	return Location(location)
}

// File returns the manifest or template that the object comes from, as a path from the top of the repository. It is ""
// for one from elsewhere, such as a downloaded chart.
func (o *Object) File() string { return o.object.Origin.Path }

// IsEditable reports whether the object is written in a file of the repository's own, and not in a vendor's.
func (o *Object) IsEditable() bool { return o.object.Origin.Path != "" && !o.object.Origin.Vendored }
