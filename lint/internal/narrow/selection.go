package narrow

import (
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

// Input is the repository that a filter is applied to.
type Input struct {
	Head  *fleet.Fleet
	Files *source.Tree
	// Pairing is nil without a base revision.
	Pairing *fleet.Pairing
}

// apps returns those of the head, and then those of the base.
func (in Input) apps() []*fleet.App {
	if in.Pairing == nil {
		return in.Head.All()
	}
	return slices.Concat(in.Head.All(), in.Pairing.Base.All())
}

// Selection is what a Filter picks. A nil Selection has everything.
type Selection struct {
	Filter
	mismatch    error
	apps        map[*fleet.App]bool
	names       map[string]bool
	definitions map[definition]bool
	ancestors   map[fleet.AppID]bool
}

// definition is an Application as its parent renders it.
type definition struct {
	parent     *fleet.App
	kind, name string
}

// Select applies a valid filter. It returns nil for an empty one.
func (f Filter) Select(in Input) *Selection {
	if f.IsEmpty() {
		return nil
	}
	s := &Selection{
		Filter:      f,
		apps:        map[*fleet.App]bool{},
		names:       map[string]bool{},
		definitions: map[definition]bool{},
		ancestors:   map[fleet.AppID]bool{},
	}
	if !f.picksApps() {
		return s
	}
	var picked []*fleet.App
	picked, s.mismatch = f.pick(in)
	for _, app := range picked {
		s.add(app)
		// The change may be the very thing that takes an Application out of a project, or puts it in.
		if in.Pairing != nil {
			s.add(in.Pairing.Before(app))
			s.add(in.Pairing.After(app))
		}
	}
	return s
}

func (s *Selection) add(app *fleet.App) {
	if app == nil {
		return
	}
	s.apps[app] = true
	s.names[app.Name()] = true
	for _, link := range app.Lineage {
		s.ancestors[link.App.ID] = true
	}
	for _, parent := range app.Parents {
		s.definitions[definition{parent, app.Kind(), app.Name()}] = true
	}
}

// Mismatch says which part of the filter matches nothing. It returns nil if all match.
func (s *Selection) Mismatch() error {
	if s == nil {
		return nil
	}
	return s.mismatch
}

// HasAllApps reports whether only rules are left out, if anything.
func (s *Selection) HasAllApps() bool { return s == nil || !s.picksApps() }

// Has reports whether an Application, of the head or the base, is selected.
func (s *Selection) Has(app *fleet.App) bool { return s.HasAllApps() || s.apps[app] }

// HasNamed reports whether a glob matches the name of a selected Application.
func (s *Selection) HasNamed(pattern string) bool {
	if s.HasAllApps() || s.names[pattern] {
		return true
	}
	for name := range s.names {
		if wildcard.Match(pattern, name) {
			return true
		}
	}
	return false
}

// Defines reports whether an object of a parent is a selected Application. What is wrong with that object shows on the
// parent, but is for the child's owner to mend. object may be nil.
func (s *Selection) Defines(object *fleet.Object) bool {
	if s == nil || object == nil {
		return false
	}
	return s.definitions[definition{object.Owner, object.GroupKind().Kind, object.Name()}]
}

// HasFile reports whether to show what is wrong with a file that belongs to no Application. Only paths can rule that
// out, as a file that could not be read may hold any Application.
func (s *Selection) HasFile(name string) bool {
	if s == nil || len(s.Paths) == 0 {
		return true
	}
	return slices.ContainsFunc(s.Paths, func(pattern string) bool { return config.MatchesPath(pattern, name) })
}

// Files returns those of some paths that HasFile keeps, each once.
func (s *Selection) Files(names []string) []string { return only(phrase.Distinct(names), s.HasFile) }

// HasRule reports whether a rule's findings are selected.
func (s *Selection) HasRule(id string) bool {
	return s == nil || len(s.Rules) == 0 || slices.Contains(s.Rules, id)
}

// Account returns the entries of what is selected.
func (s *Selection) Account(entries []coverage.Entry) []coverage.Entry {
	return only(entries, func(entry coverage.Entry) bool {
		if entry.App == nil {
			return s.HasFile(entry.Location.Path)
		}
		return s.Has(entry.App)
	})
}
