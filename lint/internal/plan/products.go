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
		byChart:      map[string][]productChart{},
		byPackage:    map[string][]*catalogue.Product{},
		byRepository: map[string][]*catalogue.Product{},
		served:       map[string]bool{},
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
	var matching []productChart
	for _, known := range p.byChart[chart.Name] {
		if known.Matches(chart.Name, chart.Repository) {
			matching = append(matching, known)
		}
	}
	return matching
}

// missingChart is a chart that is not at hand, with one of the catalogue's entries for it.
type missingChart struct {
	chart  output.Chart
	known  productChart
	source Source
}

func (p *products) missingCharts(app *fleet.App) []missingChart {
	var missing []missingChart
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if !chart.Missing {
				continue
			}
			for _, known := range p.ofChart(chart) {
				missing = append(missing, missingChart{chart: chart, known: known, source: sourceOf(app, rendered)})
			}
		}
	}
	return missing
}

func (p *products) knows(kind manifest.GroupKind) bool {
	return p.served[kind.Group] || p.served[kind.String()]
}

// repositoryOf returns host/owner/name for a repository, or for a file or release in it.
func repositoryOf(url string) string {
	canonical := strings.Replace(source.CanonicalURL(url), "raw.githubusercontent.com/", "github.com/", 1)
	parts := strings.Split(canonical, "/")
	repository := strings.Join(parts[:min(3, len(parts))], "/")
	return strings.TrimSuffix(repository, ".git")
}

// hasUncataloguedGap reports whether an Application has a gap other than a chart that the catalogue describes.
func (p *products) hasUncataloguedGap(app *fleet.App) bool {
	isOtherGap := func(gap output.Gap) bool { return gap.Kind != output.ChartGap }
	if len(app.Faults) > 0 || slices.ContainsFunc(app.Gaps, isOtherGap) {
		return true
	}
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if chart.Missing && len(p.ofChart(chart)) == 0 {
				return true
			}
		}
	}
	return false
}
