package discover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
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
	guess doubt.Doubt
	// environment is one of the configured root's, or "".
	environment string
	// unlisted is set for a file that is left out of the kustomization which lists its neighbours.
	unlisted bool
}

func folderSeed(dir, anchor string) *seed {
	return &seed{tier: bootstrap, claim: anchor, root: config.Root{Path: dir}, isDir: true}
}

func (d *discovery) findSeeds() (err error) {
	d.seeds, err = d.configuredSeeds()
	if err != nil || d.Config.OnlyRoots {
		return err
	}
	claimed := map[string]bool{}
	for _, s := range d.seeds {
		claimed[s.claim] = true
	}
	for _, s := range d.guessedSeeds() {
		if !claimed[s.claim] {
			claimed[s.claim] = true
			d.seeds = append(d.seeds, s)
		}
	}
	return nil
}

// guessedSeeds returns what holds Applications or leads to some. A chart comes once for each such template.
func (d *discovery) guessedSeeds() []*seed {
	graph := d.readKustomizations()
	hasListed := map[string]bool{}
	for _, file := range d.files {
		if file.hasApps && len(graph.listedBy[file.path]) > 0 {
			hasListed[path.Dir(file.path)] = true
		}
	}
	var seeds []*seed
	var kustomized []string
	for _, file := range d.files {
		dir, root := path.Dir(file.path), config.Root{Path: file.path}
		switch {
		case !file.hasApps:
		case testFolderOf(file.path) != "":
			d.testFolders[testFolderOf(file.path)] = true
		case file.chart != "":
			seeds = append(seeds, folderSeed(file.chart, path.Join(file.chart, "Chart.yaml")))
		case file.isKustomization:
			kustomized = append(kustomized, dir)
		case len(graph.listedBy[file.path]) > 0:
			kustomized = append(kustomized, file.path)
			seeds = append(seeds, &seed{tier: leftOver, claim: file.path, root: root, guess: doubt.WithoutKustomization.Doubt()})
		case !graph.partial[file.path] && path.Ext(file.path) != ".tpl":
			seeds = append(seeds, &seed{tier: plainFile, claim: file.path, root: root, unlisted: hasListed[dir]})
		}
	}
	for _, dir := range graph.tops(kustomized) {
		seeds = append(seeds, folderSeed(dir, graph.files[dir]))
	}
	return seeds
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
				s := &seed{tier: configured, claim: name, root: root, environment: environment}
				s.root.Path = name
				s.root.Variables = manifest.Merge(root.Variables, environments[environment])
				if entries := d.Workspace.Local.List(name); entries != nil {
					s.isDir = true
					s.claim = anchorOf(name, entries)
				}
				seeds = append(seeds, s)
			}
		}
	}
	return seeds, nil
}

// anchorOf returns the file that stands for a folder.
func anchorOf(dir string, entries []source.Entry) string {
	tool := render.Discover(entries)
	for _, entry := range entries {
		if entry.Kind != source.Dir && isYAML(entry.Name) && render.Discover([]source.Entry{entry}) == tool {
			return path.Join(dir, entry.Name)
		}
	}
	return dir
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
