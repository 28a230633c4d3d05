package reference

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/site"
)

// namespaces finds those that an Application's objects go to, while its CreateNamespace=true makes another.
func (s *search) namespaces(app *fleet.App) (missing []Missing) {
	created := app.Destination().Namespace
	if !app.CreatesNamespace(created) {
		return nil
	}
	var strangers []*fleet.Object
	usesOwn, seen := false, map[string]bool{}
	for _, object := range app.Objects {
		switch {
		case !object.IsSynced() || !object.ScopeKnown || object.Namespace == "":
		case object.Namespace == created:
			usesOwn = true
		case !seen[object.Namespace]:
			seen[object.Namespace] = true
			strangers = append(strangers, object)
		}
	}
	for _, object := range strangers {
		name := object.Namespace
		// An Application that also fills its own namespace more likely reaches into one that exists.
		isEvident := !usesOwn || isSlipFor(name, created)
		key := fleet.Key{GroupKind: manifest.Namespace, Name: name}
		if !s.mayExist(app, name, isEvident) && !s.elsewhere.makes(key, app) {
			missing = append(missing, Missing{Key: key, User: object, Field: "/metadata/namespace", Meant: created})
		}
	}
	return missing
}

// mayExist reports whether anything on an Application's cluster speaks for a namespace being there.
func (s *search) mayExist(app *fleet.App, name string, isEvident bool) bool {
	if site.HasNamespaceAtFirst(app, name) || placeholder.Has(name, placeholder.InValue) {
		return true
	}
	if !isEvident && catalogue.IsCustomaryNamespace(name) {
		return true
	}
	cluster := s.sites.Destination(app)
	isOther := func(other *fleet.App) bool { return other != app }
	return cluster.NamesClusterObject(name) || slices.ContainsFunc(cluster.Residents(name), isOther) || !isEvident && cluster.HasGaps()
}
