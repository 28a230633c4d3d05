package discover

import (
	"cmp"
	"path"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// doubtShelved keeps errors off the Applications that were taken out of use, but whose files were kept.
// One that renders others is more likely to be the root.
func doubtShelved(roots []*tree) {
	filters := sourceFiltersIn(roots)
	rendersOthers := func(app *fleet.App) bool { return !app.IsSet && len(app.Children) > 0 }
	for _, t := range roots {
		why := t.whyShelved(filters)
		if !why.Exists() || slices.ContainsFunc(t.apps, rendersOthers) {
			continue
		}
		for _, app := range t.apps {
			app.StandIn = cmp.Or(app.StandIn, why)
		}
	}
}

func (t *tree) whyShelved(filters []sourceFilter) doubt.Doubt {
	if t.unlisted {
		return doubt.Unlisted.Of("the kustomization beside it")
	}
	for _, f := range filters {
		if t.tier == plainFile && f.tree != t && f.excludes(t.claim) {
			return doubt.Unlisted.Of("the source of " + f.app)
		}
	}
	return doubt.None
}

// sourceFilter is the directory.exclude of a source in this repository.
type sourceFilter struct {
	tree              *tree
	app, dir, pattern string
}

func (f sourceFilter) excludes(file string) bool {
	return source.Holds(f.dir, file) && argocd.Glob(f.pattern, source.Relative(f.dir, file))
}

// sourceFiltersIn returns those of the apps of apps. Any other Application excludes a file just because it is no workload.
func sourceFiltersIn(roots []*tree) []sourceFilter {
	var filters []sourceFilter
	for _, t := range roots {
		for _, app := range t.apps {
			for _, rendered := range app.Renders {
				pattern := manifest.String(rendered.Source, "directory", "exclude")
				if pattern != "" && rendered.Local && len(app.Children) > 0 {
					dir := path.Clean(argocd.Source{Spec: rendered.Source}.Path())
					filters = append(filters, sourceFilter{tree: t, app: app.Name(), dir: dir, pattern: pattern})
				}
			}
		}
	}
	return filters
}
