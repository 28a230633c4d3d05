package plan

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// IsMetBy reports whether the need is new, and a cluster that runs the base revision has what meets it. The order then
// matters only on a new cluster. A need that the base has too is left to the comparison of findings.
func (d Dependency) IsMetBy(base *fleet.Pairing) bool {
	isOld := func(object *fleet.Object) bool { return earlier(base, d.Consumer, object) != nil }
	return !slices.ContainsFunc(d.Objects, isOld) && d.IsProvidedBy(base)
}

// IsProvidedBy reports whether a cluster that runs the base revision has what meets the need.
func (d Dependency) IsProvidedBy(base *fleet.Pairing) bool {
	was := earlier(base, d.Provider, d.Source.Object)
	if was == nil || d.Source.Object != d.Provider.Manifest {
		return was != nil
	}
	// It comes from a chart that is not at hand, or from CreateNamespace=true.
	before := base.Before(d.Provider)
	if d.Need == Namespace {
		return before.CreatesNamespace(d.Name)
	}
	return slices.Equal(chartsOf(before), chartsOf(d.Provider))
}

func chartsOf(app *fleet.App) (charts []string) {
	for _, source := range app.Sources() {
		charts = append(charts, source.Chart())
	}
	return charts
}

// IsMetBy reports whether the need is new, and a cluster that runs the base revision has what the sync would wait for.
func (d Deadlock) IsMetBy(base *fleet.Pairing, app *fleet.App) bool {
	// A claim waits for the pods of this sync, not for those that run.
	if d.Later == nil || d.Object.GroupKind() == persistentVolumeClaim {
		return false
	}
	if was := earlier(base, app, d.Object); was != nil && manifest.EqualAt(was.Body, d.Object.Body, d.Field) {
		return false
	}
	was := earlier(base, app, d.Later)
	if was == nil || was.Timing.Hook {
		return false
	}
	// An object that makes what is needed may have made something else before.
	return d.Later.Key().Label() == d.Needs || manifest.EqualAt(was.Body, d.Later.Body, "/spec")
}

// earlier returns what an Application's object or manifest was in the base, on the same cluster, or nil.
func earlier(base *fleet.Pairing, app *fleet.App, object *fleet.Object) *fleet.Object {
	before := base.Before(app)
	switch {
	case before == nil || before.Cluster.Key != app.Cluster.Key:
		return nil
	case object == app.Manifest:
		return before.Manifest
	}
	for _, old := range before.Objects {
		if old.Key() == object.Key() && old.IsSynced() {
			return old
		}
	}
	return nil
}
