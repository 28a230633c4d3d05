package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// rootWords pick the documents of a root's file that matter, also those whose group is misspelt.
var rootWords = append([]string{"repoURL"}, appWords...)

// open returns a tree with the documents that a seed gives. A bootstrap chart may give several.
func (d *discovery) open(s *seed) []*tree {
	t := d.newTree(s)
	if !s.isDir {
		t.documents, t.opened = d.read(loose.Request{Path: s.claim, Variables: t.variables, Mentioning: rootWords})
		return []*tree{t}
	}
	d.renderBootstrap(t)
	if !t.isGuessedChart() {
		return []*tree{t}
	}
	if variants := d.variantsOf(s); len(variants) > 0 {
		return variants
	}
	t.guess = doubt.DefaultValues.Of(s.root.Path)
	return []*tree{t}
}

func (t *tree) isGuessedChart() bool { return t.tier == bootstrap && t.opened.Tool == output.Helm }

// variantsOf renders a chart with each values file that lies beside its own, as it is then meant for one of those.
func (d *discovery) variantsOf(s *seed) []*tree {
	var variants []*tree
	for _, entry := range d.Workspace.Local.List(s.root.Path) {
		if !isValuesVariant(entry.Name) {
			continue
		}
		variant := d.newTree(s)
		variant.root.ValueFiles = []string{entry.Name}
		variant.environment = entry.Name
		variant.guess = doubt.EachValuesFile.Of(s.root.Path)
		d.renderBootstrap(variant)
		if slices.ContainsFunc(variant.documents, isApp) {
			variants = append(variants, variant)
		}
	}
	return variants
}

// valuesVariant matches values-NAME.yaml, NAME-values.yaml and their like.
var valuesVariant = regexp.MustCompile(`^(values.*|.+[-_.]values)\.ya?ml$`)

func isValuesVariant(name string) bool {
	return name != "values.yaml" && valuesVariant.MatchString(name)
}

func (d *discovery) renderBootstrap(t *tree) {
	spec := manifest.Map{"path": t.root.Path}
	if len(t.root.ValueFiles) > 0 || len(t.root.Values) > 0 {
		var files []any
		for _, file := range t.root.ValueFiles {
			files = append(files, file)
		}
		spec["helm"] = manifest.Map{"valueFiles": files, "valuesObject": t.root.Values}
	}
	name := cmp.Or(t.root.ReleaseName, "bootstrap")
	request := render.Request{Source: spec, Name: name, Instance: name, Namespace: defaultNamespace}
	t.opened = d.render(request, clusterID{key: argocd.InCluster}, t)
	rendered := &fleet.Render{Result: t.opened, Anchor: t.claim, Source: spec, Local: true}
	for _, object := range t.opened.Objects {
		t.documents = append(t.documents, &fleet.Object{Object: object, Render: rendered})
	}
	t.use(t.opened)
}

// fillRepoURL takes the repoURL that a bootstrap chart leaves empty for this repository's, if the path exists here.
// An installer usually passes it on the command line.
func (d *discovery) fillRepoURL(app *fleet.App, t *tree) {
	if !t.isGuessedChart() || len(d.Workspace.Spec.URLs) == 0 {
		return
	}
	for _, s := range app.Sources() {
		if s.RepoURL() == "" && s.Path() != "" && d.Workspace.Local.List(path.Clean(s.Path())) != nil {
			app.Object = manifest.Set(app.Object, s.Field+"/repoURL", d.Workspace.Spec.URLs[0])
			t.lacksURL = true
		}
	}
}

// fillChartPath takes a chart whose whole path comes from a stand-in cluster's annotations for the repository's chart of
// Applications, if it has only one. That is how the GitOps Bridge pattern starts its add-ons.
func (d *discovery) fillChartPath(app *fleet.App, t *tree) {
	if app.Selector == "" {
		return
	}
	for _, s := range app.Sources() {
		isMadeUp := s.Path() != "" && strings.Trim(strings.ReplaceAll(s.Path(), output.StandInValue, ""), "/") == ""
		if !isMadeUp || s.Spec["helm"] == nil {
			continue
		}
		charts := slices.DeleteFunc(slices.Clone(d.seeds), func(s *seed) bool { return path.Base(s.claim) != "Chart.yaml" })
		if len(charts) == 1 && charts[0].tier == bootstrap && charts[0] != t.seed {
			t.chartForStandIn = charts[0].root.Path
			app.Object = manifest.Set(app.Object, s.Field+"/path", t.chartForStandIn)
		}
	}
}
