// Package reference finds what objects need, and the repository has evidently forgotten. Git is not the whole cluster,
// so it keeps quiet wherever something else could plausibly make the thing.
package reference

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Missing is a namespace or an object that is needed, and that nothing makes.
type Missing struct {
	Key fleet.Key
	// User needs it, and Field points at that need.
	User  *fleet.Object
	Field string
	// Meant is the name that was probably meant, and Maker what makes that, if it is an object.
	Meant string
	Maker *fleet.Object
}

// Find returns what is missing in a fleet.
func Find(f *fleet.Fleet, sites *site.Sites, files *source.Tree) []Missing {
	s := &search{sites: sites, elsewhere: lookIn(files)}
	found := make([][]Missing, len(f.Apps))
	parallel.Indexed(len(f.Apps), func(i int) {
		if app := f.Apps[i]; !app.IsSet && !app.HasGaps() {
			found[i] = append(s.namespaces(app), s.objects(app)...)
		}
	})
	return slices.Concat(found...)
}

type search struct {
	sites     *site.Sites
	elsewhere *elsewhere
}

// Effect returns what comes of it.
func (m Missing) Effect() verdict.Effect {
	if m.Key.GroupKind == manifest.Namespace {
		return verdict.SyncFails
	}
	return verdict.Unhealthy
}
