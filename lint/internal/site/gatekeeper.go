package site

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper"
)

// gatekeeperParts returns Gatekeeper's templates, constraints and settings.
func (s Site) gatekeeperParts() []Held {
	all := s.heldOn(s.cluster.gatekeeperShelves())
	if len(all) == 0 {
		return nil
	}
	return append(all, s.Held(gatekeeper.Webhooks, "")...)
}

// Gatekeeper returns the constraints here.
func (r Reader) Gatekeeper() *gatekeeper.Set {
	r.note(Facet{Topic: ofGatekeeper})
	parts := r.site.gatekeeperParts()
	surveyor := r.site.sites.Surveyor
	return surveyor.gatekeeperSets.Get(contentsOf(parts), func() *gatekeeper.Set {
		var objects []policy.Object
		for _, h := range parts {
			objects = append(objects, h.Object())
		}
		return surveyor.templates.NewSet(objects)
	})
}

// everywhere returns the objects of a kind that are certainly here, in all namespaces.
func (s Site) everywhere(kind manifest.GroupKind) []Held {
	all := s.heldOn(s.cluster.shelvesByKind.Get(kind, func() []shelf {
		return shelvesOf(s.cluster.shelves(), func(other manifest.GroupKind) bool { return other == kind })
	}))
	return slices.DeleteFunc(all, func(h Held) bool { return h.Doubt.Exists() || h.Source.Timing.Hook })
}

// Inventory returns the objects of some kinds, as Gatekeeper shows them to a template.
func (r Reader) Inventory(kinds []manifest.GroupKind) *gatekeeper.Inventory {
	var all []Held
	for _, kind := range kinds {
		r.note(Facet{Topic: ofEverywhere, Group: kind.Group, Kind: kind.Kind})
		all = append(all, r.site.everywhere(kind)...)
	}
	return r.site.sites.replicas.Get(contentsOf(all), func() *gatekeeper.Inventory {
		var objects []policy.Object
		for _, h := range all {
			objects = append(objects, h.Object().Defaulted(r.Server().Default))
		}
		return gatekeeper.NewInventory(objects)
	})
}
