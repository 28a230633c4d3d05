// Package coverage accounts for how much of a fleet could be checked.
package coverage

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Degree is how much of an Application was checked.
type Degree string

// The degrees.
const (
	Full    Degree = "full"
	Partial Degree = "partial"
	None    Degree = "none"
)

// Of returns how much of an Application could be rendered.
func Of(app *fleet.App) Degree {
	switch {
	case !app.HasGaps():
		return Full
	case len(app.Objects) > 0:
		return Partial
	}
	return None
}

// Gaps returns what could not be seen of an Application, failures to render included.
func Gaps(app *fleet.App) []output.Gap {
	gaps := slices.Clone(app.Gaps)
	for _, fault := range app.Faults {
		if gap := output.Failed(fault.Problem); !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// Entry says how far one Application was checked, or one file that may hold some.
type Entry struct {
	Name, Kind  string
	Location    locate.Location
	Degree      Degree
	Gaps        []output.Gap
	Environment string
	// App is nil for a file.
	App *fleet.App
}

// Account lists, by name, every Application, and the sets and roots that may stand for more.
func Account(f *fleet.Fleet, locator *locate.Locator) []Entry {
	var apps, sets []*fleet.App
	for _, app := range f.Apps {
		if !app.IsSet {
			apps = append(apps, app)
		} else if app.HasGaps() {
			sets = append(sets, app)
		}
	}
	apps = append(apps, sets...)
	entries := make([]Entry, len(apps))
	parallel.Indexed(len(apps), func(i int) {
		app := apps[i]
		start := locator.Start(app.Manifest).Beginning()
		entries[i] = Entry{app.Name(), app.Kind(), start, Of(app), Gaps(app), app.Environment, app}
	})
	for _, unread := range f.Unread {
		if len(entries) == 0 || entries[len(entries)-1].Name != unread.Path {
			top := locator.Place(output.Place{Path: unread.Path, Line: 1}).Beginning()
			entries = append(entries, Entry{Name: unread.Path, Kind: manifest.Application.Kind, Location: top, Degree: None})
		}
		if file := &entries[len(entries)-1]; !slices.Contains(file.Gaps, unread.Gap) {
			file.Gaps = append(file.Gaps, unread.Gap)
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}
