package site

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
)

// addOutside puts the policies that the configuration names on their clusters.
func (s *Sites) addOutside(outside fleet.Outside, has *inventory) {
	for _, c := range s.clusters {
		isThere := func(app *fleet.App) bool { return outside.Entry.IsOn(app.Cluster.Name, app.Cluster.Server) }
		if slices.ContainsFunc(c.apps, isThere) {
			c.outside = append(c.outside, outside.App)
			c.notePolicies(outside.App, has)
		}
	}
}
