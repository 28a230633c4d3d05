package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// products is the catalogue, by the names under which a repository asks for a product.
type products struct {
	byChart                 map[string][]productChart
	byPackage, byRepository map[string][]*catalogue.Product
	// served holds every entry of a product's Kinds.
	served map[string]bool
}

type productChart struct {
	catalogue.Chart
	product *catalogue.Product
}

func indexProducts(known []catalogue.Product) *products {
	index := &products{
		byChart: map[string][]productChart{}, served: map[string]bool{},
		byPackage: map[string][]*catalogue.Product{}, byRepository: map[string][]*catalogue.Product{},
	}
	for _, product := range known {
		for _, chart := range product.Charts {
			index.byChart[chart.Name] = append(index.byChart[chart.Name], productChart{chart, &product})
		}
		for _, name := range product.Packages {
			index.byPackage[name] = append(index.byPackage[name], &product)
		}
		for _, name := range product.Repositories {
			name = repositoryOf(name)
			index.byRepository[name] = append(index.byRepository[name], &product)
		}
		for _, kind := range product.Kinds {
			index.served[kind] = true
		}
	}
	return index
}

func (p *products) ofChart(chart output.Chart) []productChart {
	return slices.DeleteFunc(slices.Clone(p.byChart[chart.Name]), func(known productChart) bool { return !known.Matches(chart.Name, chart.Repository) })
}

func (p *products) knows(kind manifest.GroupKind) bool {
	return p.served[kind.Group] || p.served[kind.String()]
}

// repositoryOf returns host/owner/name for a repository, or for a file or release in it.
func repositoryOf(url string) string {
	parts := strings.Split(strings.Replace(source.CanonicalURL(url), "raw.githubusercontent.com/", "github.com/", 1), "/")
	return strings.TrimSuffix(strings.Join(parts[:min(3, len(parts))], "/"), ".git")
}

// isOpaque reports whether an Application has a gap other than a chart that the catalogue describes.
func (p *products) isOpaque(app *fleet.App) bool {
	if len(app.Faults) > 0 || slices.ContainsFunc(app.Gaps, func(gap output.Gap) bool { return gap.Kind != output.ChartGap }) {
		return true
	}
	for _, rendered := range app.Renders {
		if slices.ContainsFunc(rendered.Charts, func(chart output.Chart) bool { return chart.Missing && len(p.ofChart(chart)) == 0 }) {
			return true
		}
	}
	return false
}

// sourceOf returns the line of an Application that asks for a render.
func sourceOf(app *fleet.App, rendered *fleet.Render) Source {
	for _, key := range []string{"/chart", "/path"} {
		if manifest.Has(app.Object, rendered.Field+key) {
			return Source{app.Manifest, rendered.Field + key}
		}
	}
	return Source{app.Manifest, rendered.Field + "/repoURL"}
}

// isOff reports whether values set a dotted path to false.
func isOff(values manifest.Object, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return manifest.Get(values, strings.Split(path, ".")...) == false })
}
