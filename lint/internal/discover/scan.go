package discover

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// scanned is a file that could hold a root or a setting.
type scanned struct {
	location
	glance
}

type location struct {
	path string
	// chart is the outermost chart that has the file as a template, or as its Chart.yaml.
	chart string
}

// glance is what a quick look at a file shows.
type glance struct {
	// hasApps is set if it seems to hold an Application, ApplicationSet or AppProject.
	hasApps bool
	// startsApp is set if one of its documents is an Application or ApplicationSet, and not only mentions one.
	startsApp bool
	// hasSettings is set if it seems to hold Argo CD's settings or a cluster.
	hasSettings     bool
	isKustomization bool
	// version is that of Argo CD, if the file mentions one.
	version string
	// keys holds the settings that a script or Terraform file mentions.
	keys       []string
	unreadable error
}

// Scans keeps what was seen in a tree's files from one discovery to the next. The zero Scans is empty.
type Scans struct{ files map[location]*scanned }

// Forget drops what was seen in the files that have changed.
func (s *Scans) Forget(changes source.Changes) {
	maps.DeleteFunc(s.files, func(at location, _ *scanned) bool { return changes.Cover(at.path) })
}

var (
	appWords     = []string{"argoproj.io/v1"}
	settingWords = []string{"argocd-cm", argocd.SecretTypeLabel, "kind: ArgoCD", "configs:", pluginKind}
	appStart     = regexp.MustCompile(`(?m)^kind: *["']?Application(Set)?\b`)
	appKind      = regexp.MustCompile(`["']?kind["']?\s*:\s*["']?(Application(Set)?|AppProject)\b`)
)

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) || output.IsKustomization(path.Base(name))
}

func isScript(name string) bool {
	return slices.Contains([]string{".tf", ".hcl", ".tftpl", ".tfvars", ".sh"}, path.Ext(name))
}

func (d *discovery) isExcluded(name string) bool {
	if base := path.Base(name); base == "node_modules" || base == ".terraform" || slices.Contains(config.FileNames, base) {
		return true
	}
	return slices.ContainsFunc(d.Config.Exclude, func(pattern string) bool { return config.MatchesPath(pattern, name) })
}

// scan looks at every file that could hold a root or a setting.
func (d *discovery) scan() {
	var unseen []*scanned
	seen := make(map[location]*scanned, len(d.Scans.files))
	for _, at := range d.candidates() {
		file := d.Scans.files[at]
		if file == nil {
			file = &scanned{location: at}
			unseen = append(unseen, file)
		}
		seen[at] = file
		d.files = append(d.files, file)
	}
	parallel.Each(unseen, func(file *scanned) { file.glance = d.glanceAt(file.location) })
	d.Scans.files = seen
	for _, file := range d.files {
		for _, key := range file.keys {
			d.unreadableKeys[key] = file.path
		}
		if unseen, ok := errors.AsType[*source.Unseen](file.unreadable); ok && isYAML(file.path) {
			d.addUnseen(unseen)
		}
	}
}

// candidates lists the files to look at, and notes the links that leave the repository.
func (d *discovery) candidates() []location {
	d.listAhead()
	tree := d.Workspace.Local
	var files []location
	// charts holds those that the walk is in, outermost first.
	var charts []string
	enter := func(dir string) {
		charts = slices.DeleteFunc(charts, func(chart string) bool { return !source.Holds(chart, dir) })
		if _, kind := tree.Stat(dir + "/Chart.yaml"); kind == source.File {
			charts = append(charts, dir)
		}
	}
	enter(".")
	source.Walk(tree, ".", func(name string, entry source.Entry) bool {
		switch {
		case entry.Kind == source.Link:
			if _, kind := tree.Stat(name); kind == source.Outside {
				d.escapingLinks = append(d.escapingLinks, name)
			}
		case d.isExcluded(name):
		case entry.Kind == source.Dir:
			enter(name)
			d.addUnseen(tree.Unseen(name))
			return !d.isOtherRepository(name)
		case isYAML(name) || loose.IsJinja(name) || isScript(name) || path.Ext(name) == ".tpl":
			files = append(files, location{path: name, chart: chartOf(charts, name)})
		}
		return false
	})
	return files
}

// listAhead has all cores list the folders, level by level, so that the walk finds them listed.
func (d *discovery) listAhead() {
	if d.Scans.files != nil {
		return // An earlier discovery has listed nearly all.
	}
	for level := []string{"."}; len(level) > 0; {
		below := make([][]string, len(level))
		parallel.Indexed(len(level), func(i int) {
			source.Walk(d.Workspace.Local, level[i], func(name string, entry source.Entry) bool {
				if entry.Kind == source.Dir && !d.isExcluded(name) {
					below[i] = append(below[i], name)
				}
				return false
			})
		})
		level = slices.Concat(below...)
	}
}

// isOtherRepository reports whether a folder declares itself the top of its own repository.
func (d *discovery) isOtherRepository(dir string) bool {
	return slices.ContainsFunc(config.FileNames, func(base string) bool {
		name := dir + "/" + base
		if _, kind := d.Workspace.Local.Stat(name); kind != source.File {
			return false
		}
		data, _ := d.Workspace.Local.Read(name)
		settings, _ := manifest.ParseMap(data)
		return settings["root"] == true
	})
}

func chartOf(charts []string, name string) string {
	i := slices.IndexFunc(charts, func(chart string) bool {
		return name == path.Join(chart, "Chart.yaml") || source.Holds(path.Join(chart, "templates"), name)
	})
	if i < 0 {
		return ""
	}
	// A subchart's templates are its parent's, but charts/ at the top of a repository tends to hold separate ones.
	for i > 0 && charts[i-1] != "." && path.Dir(charts[i]) == path.Join(charts[i-1], "charts") {
		i--
	}
	return charts[i]
}

func (d *discovery) glanceAt(file location) (g glance) {
	data, err := d.Workspace.Local.Read(file.path)
	if err != nil {
		return glance{unreadable: err}
	}
	text, _ := manifest.DecodeText(data)
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if file.chart == "" && has("argoproj/argo") {
		g.version = argocd.VersionMentioned(text)
	}
	isUnevaluated := isScript(file.path) || loose.IsJinja(file.path)
	if isUnevaluated && (has("argo") || has("resource.customizations")) {
		g.keys = argocd.KeysMentioned(text)
	}
	if isScript(file.path) {
		return g
	}
	g.isKustomization = output.IsKustomization(path.Base(file.path))
	// The argocd-apps chart and its like make Applications from their values.
	usesCharts := g.isKustomization && has("helmCharts") || path.Base(file.path) == "Chart.yaml"
	wrapsApps := usesCharts && has("name: argocd-app")
	declaresApps := !g.isKustomization && slices.ContainsFunc(appWords, has) && mentionsAppKind(text)
	g.hasApps = wrapsApps || declaresApps || file.chart == "" && mayBeMisspelt(text)
	g.startsApp = declaresApps && appStart.Match(text)
	g.hasSettings = file.chart == "" && isYAML(file.path) && slices.ContainsFunc(settingWords, has)
	return g
}

func mentionsAppKind(text []byte) bool {
	return bytes.Contains(text, []byte("kind: Application")) || appKind.Match(text)
}

func (d *discovery) holdsApps(name string) bool {
	return slices.ContainsFunc(d.files, func(file *scanned) bool { return file.hasApps && file.path == name })
}
