package narrow

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/impact"
)

// Impact returns what a merge does to the selected Applications, and to their manifests. Each change keeps its whole
// chain of causes.
func (s *Selection) Impact(whole *impact.Impact) *impact.Impact {
	part := *whole
	part.Changes = only(whole.Changes, func(c *impact.Change) bool {
		return s.Has(c.App) || s.Defines(c.Before) || s.Defines(c.After)
	})
	isChanged := map[*fleet.App]bool{}
	for _, change := range part.Changes {
		isChanged[change.App] = true
	}
	part.Syncs = only(whole.Syncs, func(sync impact.Sync) bool { return isChanged[sync.App] })
	part.Unknowns = only(whole.Unknowns, func(u impact.Unknown) bool { return s.Has(u.App) || s.isAbove(u.App) })
	part.Unchecked = only(whole.Unchecked, s.Has)
	return &part
}

// isAbove reports whether an Application leads to a selected one, whose fate is then as unknown as its own.
func (s *Selection) isAbove(app *fleet.App) bool { return s.ancestors[app.ID] }

func only[T any](items []T, keeps func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keeps(item) })
}
