package site

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
)

// Need is a reference by one of an Application's objects.
type Need struct {
	Reference
	User fleet.Index
}

// Needs returns the references of an Application's synced objects to what it does not make itself.
func (s *Sites) Needs(app *fleet.App) []Need {
	return s.needs.Get(app.Digest, func() []Need {
		var needs []Need
		for i, object := range app.Objects {
			if !object.IsSynced() {
				continue
			}
			for _, reference := range References(object) {
				needs = append(needs, Need{reference, fleet.Index(i)})
			}
		}
		if len(needs) == 0 {
			return nil
		}
		made := map[fleet.Key]bool{}
		for _, object := range app.Objects {
			for _, key := range Makes(object) {
				made[key] = made[key] || object.IsSynced()
			}
		}
		return slices.DeleteFunc(needs, func(need Need) bool { return made[need.To] })
	})
}
