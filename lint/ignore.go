package lint

import (
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Ignore is one entry of ignoreDifferences.
type Ignore struct {
	Group, Kind, Name, Namespace    string
	Pointers, Expressions, Managers []string
	// At is where the entry is written.
	At Place
}

func newIgnore(entry argocd.Ignore, at Place) Ignore {
	at.Field += entry.Field
	return Ignore{entry.Group, entry.Kind, entry.Name, entry.Namespace, entry.Pointers, entry.Expressions, entry.Managers, at}
}

// Ignores returns the Application's own ignoreDifferences, or those of an ApplicationSet's template.
func (a *Application) Ignores() []Ignore {
	holder, at := a.app.Application, Place{Object: a.Manifest}
	if a.IsSet {
		holder, at.Field = argocd.Application{Object: manifest.MapAt(a.app.Object, "spec", "template")}, "/spec/template"
	}
	var ignores []Ignore
	for _, entry := range holder.Ignores() {
		ignores = append(ignores, newIgnore(entry, at))
	}
	return ignores
}

// Matches reports whether the entry applies to an object.
func (i Ignore) Matches(object *Object) bool {
	entry := argocd.Ignore{Group: i.Group, Kind: i.Kind, Name: i.Name, Namespace: i.Namespace}
	return entry.Matches(manifest.GroupKind{Group: object.Group, Kind: object.Kind}, object.Namespace, object.Name)
}

// CheckJQ returns why Argo CD cannot compile an entry of jqPathExpressions, or nil.
func CheckJQ(expression string) error { return diff.CheckExpression(expression) }

// Select returns the fields of the object's manifest that an entry of jqPathExpressions picks. It runs under Argo CD's
// time limit. The error's text may quote the object.
func (o *Object) Select(expression string) ([]string, error) {
	return diff.Select(expression, o.Body, o.Application.app.Installation.Settings.JQTimeout())
}

// ErrJQLimit is in the error of an Object.Select that a limit stopped. That error does not quote the object.
var ErrJQLimit = jq.ErrLimit

// IsIgnored reports whether a pointer or expression, in the Application's ignoreDifferences or in Argo CD's own, covers
// a field that the object's manifest has.
func (o *Object) IsIgnored(pointer string) bool {
	return o.Application != nil && diff.OptionsFor(o.Application.app, o.object).Hides(o.Body, pointer)
}
