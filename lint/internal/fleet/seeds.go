package fleet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// tier is how readily something is taken for a root. A later tier counts only where nothing earlier renders it.
type tier int

const (
	configured tier = iota
	// plainFile is a file of Applications that no kustomization lists.
	plainFile
	// bootstrap is a chart or kustomization that gives Applications.
	bootstrap
	// leftOver is a file that a kustomization lists, but that none has rendered.
	leftOver
)

// seed is something that may be applied from outside Argo CD.
type seed struct {
	tier tier
	// claim is the file whose use by another Application shows that this is no root.
	claim string
	// root says how to read it, and isDir whether its path is a folder.
	root  config.Root
	isDir bool
	guess string
	// unlisted is set for a file that is left out of the kustomization which lists its neighbours.
	unlisted bool
}

func (d *discovery) findSeeds() ([]*seed, error) {
	seeds, err := d.configuredSeeds()
	if err != nil || d.Config.OnlyRoots {
		return seeds, err
	}
	claimed := map[string]bool{}
	for _, s := range seeds {
		claimed[s.claim] = true
	}
	add := func(s *seed) {
		if !claimed[s.claim] {
			claimed[s.claim], seeds = true, append(seeds, s)
		}
	}
	graph, tops, seen := d.readKustomizations(), map[string]bool{}, map[string]bool{}
	hasListed := map[string]bool{}
	for _, file := range d.files {
		if file.hasApps && len(graph.listedBy[file.path]) > 0 {
			hasListed[path.Dir(file.path)] = true
		}
	}
	for _, file := range d.files {
		switch {
		case !file.hasApps:
		case testFolderOf(file.path) != "":
			d.testFolders[testFolderOf(file.path)] = true
		case file.chart != "":
			add(&seed{tier: bootstrap, claim: path.Join(file.chart, "Chart.yaml"), root: config.Root{Path: file.chart}, isDir: true})
		case file.isKustomization:
			graph.tops(path.Dir(file.path), seen, tops)
		case len(graph.listedBy[file.path]) > 0:
			graph.tops(file.path, seen, tops)
			add(&seed{tier: leftOver, claim: file.path, root: config.Root{Path: file.path}, guess: "it is checked without the kustomization that lists it"})
		case !graph.partial[file.path] && path.Ext(file.path) != ".tpl":
			add(&seed{tier: plainFile, claim: file.path, root: config.Root{Path: file.path}, unlisted: hasListed[path.Dir(file.path)]})
		}
	}
	for _, dir := range manifest.SortedKeys(tops) {
		add(&seed{tier: bootstrap, claim: graph.files[dir], root: config.Root{Path: dir}, isDir: true})
	}
	return seeds, nil
}

// testFolderOf returns the folder of test data that holds a file, or "". A folder named test may be an environment.
func testFolderOf(name string) (folder string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "tests"}, path.Base(dir)) {
			folder = dir
		}
	}
	return folder
}

func (d *discovery) configuredSeeds() ([]*seed, error) {
	var seeds []*seed
	for _, root := range d.Config.Roots {
		paths := d.glob(root.Path)
		if len(paths) == 0 && d.Workspace.Spec.Commit == "" { // A base revision may be older than the root.
			return nil, fmt.Errorf("the root %s in the configuration matches nothing in the repository", root.Path)
		}
		environments := root.Environments
		if len(environments) == 0 {
			environments = map[string]manifest.Map{"": nil}
		}
		for _, name := range paths {
			for _, environment := range manifest.SortedKeys(environments) {
				s := &seed{claim: name, root: root}
				s.root.Path, s.root.Variables = name, manifest.Merge(root.Variables, environments[environment])
				if entries := d.Workspace.Local.List(name); entries != nil {
					s.isDir, s.claim = true, anchorOf(name, entries)
				}
				seeds = append(seeds, s)
			}
		}
	}
	return seeds, nil
}

// anchorOf returns the file that stands for a folder.
func anchorOf(dir string, entries []source.Entry) string {
	tool, anchor := render.Discover(entries), dir
	for _, entry := range slices.Backward(entries) {
		if entry.Kind != source.Dir && isYAML(entry.Name) && render.Discover([]source.Entry{entry}) == tool {
			anchor = path.Join(dir, entry.Name)
		}
	}
	return anchor
}

// glob returns the path if it exists, else the files that it matches as a pattern.
func (d *discovery) glob(pattern string) []string {
	pattern = path.Clean(strings.TrimPrefix(pattern, "/"))
	if resolved, kind := d.Workspace.Local.Stat(pattern); kind == source.File || kind == source.Dir {
		return []string{resolved}
	}
	var paths []string
	base, _ := doublestar.SplitPattern(pattern)
	source.Walk(d.Workspace.Local, base, func(name string, entry source.Entry) bool {
		if entry.Kind == source.File && doublestar.MatchUnvalidated(pattern, name) {
			paths = append(paths, name)
		}
		return true
	})
	return paths
}

// open returns the documents that a seed gives. A bootstrap chart may give several sets of them.
func (d *discovery) open(s *seed) []*tree {
	t := d.newTree(s)
	if !s.isDir {
		var result *output.Result
		t.documents, result = d.read(loose.Request{Path: s.claim, Variables: t.variables, Mentioning: appWords})
		t.skipped = result
		return []*tree{t}
	}
	d.renderBootstrap(t)
	if s.tier != bootstrap || t.skipped.Tool != output.Helm {
		return []*tree{t}
	}
	s.guess = fmt.Sprintf("chart %s is rendered with its default values", s.root.Path)
	t.guess = s.guess
	// A chart with more values files beside it is meant for one of those.
	var variants []*tree
	for _, entry := range d.Workspace.Local.List(s.root.Path) {
		if strings.HasPrefix(entry.Name, "values") && entry.Name != "values.yaml" && isYAML(entry.Name) && path.Ext(entry.Name) != ".json" {
			variant := d.newTree(s)
			variant.root.ValueFiles = []string{entry.Name}
			variant.guess = fmt.Sprintf("chart %s is rendered once with each of its values files, each for an Argo CD of its own", s.root.Path)
			if d.renderBootstrap(variant); slices.ContainsFunc(variant.documents, isApp) {
				variants = append(variants, variant)
			}
		}
	}
	if len(variants) == 0 {
		return []*tree{t}
	}
	return variants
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
	t.skipped = d.run(render.Request{Source: spec, Name: name, Instance: name, Namespace: defaultNamespace}, t)
	rendered := &Render{Result: t.skipped, Anchor: t.claim, Source: spec, Local: true}
	for _, object := range t.skipped.Objects {
		t.documents = append(t.documents, &Object{Object: object, Render: rendered})
	}
	t.use(t.skipped)
}

func isApp(object *Object) bool {
	kind := object.Body.GroupKind()
	return kind == manifest.Application || kind == manifest.ApplicationSet
}

// fillRepoURL takes the repoURL that a bootstrap chart leaves empty for this repository's, if the path exists here. An
// installer usually passes it on the command line.
func (d *discovery) fillRepoURL(app *App, t *tree) {
	if t.skipped.Tool != output.Helm || len(d.Workspace.Spec.URLs) == 0 {
		return
	}
	for _, s := range app.Sources() {
		if s.RepoURL() == "" && s.Path() != "" && d.Workspace.Local.List(path.Clean(s.Path())) != nil {
			app.Object, t.lacksURL = manifest.Set(app.Object, s.Field+"/repoURL", d.Workspace.Spec.URLs[0]), true
		}
	}
}
