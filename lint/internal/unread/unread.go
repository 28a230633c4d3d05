// Package unread finds the Helm values that have no effect. A render says which keys its chart cannot read; this
// package leaves out those whose text may serve something else.
package unread

import (
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Value is a key that an Application gives to a chart in vain.
type Value struct {
	output.UnreadKey
	App   *fleet.App
	Chart string
	// Place is in a file or, without a Path, in the Application.
	Place output.Place
}

// use is one render's use of a values file, of inline values or of a parameter.
type use struct {
	app      *fleet.App
	rendered *fleet.Render
	layer    output.Layer
	// file holds the values, or the template that brings them.
	file     string
	settings func() *locate.Settings
}

type search struct {
	locator        *locate.Locator
	byFile         map[string][]*use
	parameterFiles map[string]bool
	// shared remembers whether the text of a key serves another render, as each of them would ask.
	shared map[writtenKey]bool
}

type writtenKey struct {
	at      locate.Location
	pointer string
}

// Values returns the keys that nothing in a fleet can read.
func Values(f *fleet.Fleet, locator *locate.Locator) []Value {
	s := &search{locator: locator, byFile: map[string][]*use{}, parameterFiles: map[string]bool{}, shared: map[writtenKey]bool{}}
	var uses []*use
	for _, app := range f.Apps {
		for _, rendered := range app.Renders {
			uses = append(uses, s.add(app, rendered)...)
		}
	}
	var values []Value
	for _, u := range uses {
		if len(u.layer.Unread) == 0 || s.parameterFiles[u.layer.Path] || lacksValues(u.app) {
			continue
		}
		for _, key := range u.layer.Unread {
			if setting, ok := u.settings().Find(key.Path); ok && s.servesNothing(u, key.Path, setting) {
				values = append(values, Value{UnreadKey: key, App: u.app, Chart: u.layer.Chart, Place: setting.Place})
			}
		}
	}
	return values
}

func (s *search) add(app *fleet.App, rendered *fleet.Render) (uses []*use) {
	for _, name := range rendered.ParameterFiles {
		s.parameterFiles[name] = true
	}
	for i, layer := range rendered.Layers {
		// A chart's own values.yaml is often listed in valueFiles too.
		isSame := func(earlier output.Layer) bool { return earlier.Place == layer.Place && earlier.Chart == layer.Chart }
		if layer.Kind == output.Kustomization || slices.ContainsFunc(rendered.Layers[:i], isSame) {
			continue
		}
		u := &use{app: app, rendered: rendered, layer: layer, file: layer.Path}
		u.settings = sync.OnceValue(func() *locate.Settings { return s.locator.Settings(rendered, layer) })
		if set := app.Set(); u.file == "" && set != nil {
			u.file = set.Manifest.Origin.Path
		} else if u.file == "" {
			u.file = app.Manifest.Origin.Path
		}
		s.byFile[u.file] = append(s.byFile[u.file], u)
		uses = append(uses, u)
	}
	return uses
}

// lacksValues reports whether a plugin, or a file that is not at hand, may use an Application's values too.
func lacksValues(app *fleet.App) bool {
	return slices.ContainsFunc(app.Gaps, func(gap output.Gap) bool {
		return gap.Kind == output.PluginGap || gap.Kind == output.RepositoryGap
	})
}

func (s *search) servesNothing(u *use, path []string, setting locate.Setting) bool {
	spot := s.locator.SpotOf(u.rendered, setting.Place)
	if setting.Anchored || !isWrittenForChart(u, path[len(path)-1], spot) {
		return false
	}
	key := writtenKey{spot.Beginning(), manifest.Pointer(path...)}
	if _, isKnown := s.shared[key]; !isKnown {
		s.shared[key] = slices.ContainsFunc(s.byFile[u.file], func(other *use) bool {
			if other.layer.Chart == u.layer.Chart && other.cannotRead(path) {
				return false
			}
			theirs, sets := other.settings().Find(path)
			return sets && s.locator.SpotOf(other.rendered, theirs.Place).Beginning() == key.at
		})
	}
	return !s.shared[key]
}

func (u *use) cannotRead(path []string) bool {
	return slices.ContainsFunc(u.layer.Unread, func(key output.UnreadKey) bool { return slices.Equal(key.Path, path) })
}

// valuesBlocks names the blocks in which the values of an app of apps, or a patch, hold those of a child.
var valuesBlocks = []string{"values", "valuesObject", "parameters"}

// isWrittenForChart reports whether someone wrote a key as a value for a chart. An app of apps often passes on a whole
// block of its own values, of which each child reads a part.
func isWrittenForChart(u *use, key string, spot locate.Spot) bool {
	switch {
	case u.layer.Path != "":
		return true
	case spot.File == nil:
		return false
	case spot.Path == u.file:
		return slices.ContainsFunc(spot.File.Lines, func(line string) bool { return strings.Contains(line, key) })
	}
	isValuesBlock := func(name string) bool { return slices.Contains(valuesBlocks, name) }
	return spot.Missing == 0 && slices.ContainsFunc(manifest.Keys(spot.Pointer), isValuesBlock)
}
