package fleet

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/kustomize"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/source"
)

// scanned is what a quick look at one file shows.
type scanned struct {
	path string
	// chart is the outermost chart that has the file as a template, or as its Chart.yaml.
	chart string
	// hasApps is set if it seems to hold an Application, ApplicationSet or AppProject, and hasSettings if it seems to
	// hold Argo CD's settings or a cluster.
	hasApps, hasSettings bool
	isKustomization      bool
	version              string
	// keys holds the settings that a script or Terraform file mentions.
	keys       []string
	unreadable error
}

var (
	appWords     = []string{"argoproj.io/v1"}
	settingWords = []string{"argocd-cm", "argocd.argoproj.io/secret-type", "kind: ArgoCD", "configs:"}
	appKind      = regexp.MustCompile(`["']?kind["']?\s*:\s*["']?(Application(Set)?|AppProject)\b`)
)

func isYAML(name string) bool {
	extension := path.Ext(name)
	return extension == ".yaml" || extension == ".yml" || extension == ".json" || kustomize.IsKustomization(path.Base(name))
}

func isScript(name string) bool {
	return slices.Contains([]string{".tf", ".hcl", ".tftpl", ".tfvars", ".sh"}, path.Ext(name))
}

func (d *discovery) isExcluded(name string) bool {
	return slices.ContainsFunc(d.Config.Exclude, func(pattern string) bool { return config.MatchesPath(pattern, name) })
}

// scan looks at every file that could hold a root or a setting.
func (d *discovery) scan() {
	tree := d.Workspace.Local
	var charts []string
	if _, kind := tree.Stat("Chart.yaml"); kind == source.File {
		charts = []string{"."}
	}
	source.Walk(tree, ".", func(name string, entry source.Entry) bool {
		switch {
		case entry.Kind == source.Link:
			if _, kind := tree.Stat(name); kind == source.Outside {
				d.escapingLinks = append(d.escapingLinks, name)
			}
		case entry.Name == "node_modules" || entry.Name == ".terraform" || entry.Name == config.FileName || d.isExcluded(name):
		case entry.Kind == source.Dir:
			charts = slices.DeleteFunc(charts, func(chart string) bool { return !source.Holds(chart, name) })
			if _, kind := tree.Stat(name + "/Chart.yaml"); kind == source.File {
				charts = append(charts, name)
			}
			return !d.isOtherRepository(name)
		case isYAML(name) || loose.IsJinja(name) || isScript(name) || path.Ext(name) == ".tpl":
			d.files = append(d.files, &scanned{path: name, chart: chartOf(charts, name)})
		}
		return false
	})
	parallel.Each(d.files, d.lookAt)
}

// isOtherRepository reports whether a folder declares itself the top of its own repository.
func (d *discovery) isOtherRepository(dir string) bool {
	if _, kind := d.Workspace.Local.Stat(dir + "/" + config.FileName); kind != source.File {
		return false
	}
	data, _ := d.Workspace.Local.Read(dir + "/" + config.FileName)
	settings, _ := manifest.ParseMap(data)
	return settings["root"] == true
}

func chartOf(charts []string, name string) string {
	for i, chart := range charts {
		if name == path.Join(chart, "Chart.yaml") || source.Holds(path.Join(chart, "templates"), name) {
			for ; i > 0 && path.Dir(charts[i]) == path.Join(charts[i-1], "charts") && charts[i-1] != "."; i-- {
				chart = charts[i-1]
			}
			return chart
		}
	}
	return ""
}

func (d *discovery) lookAt(file *scanned) {
	data, err := d.Workspace.Local.Read(file.path)
	if file.unreadable = err; err != nil {
		return
	}
	text, _ := manifest.DecodeText(data)
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if has("argoproj/argo") && file.chart == "" {
		file.version = argocd.VersionMentioned(text)
	}
	if isScript(file.path) || loose.IsJinja(file.path) {
		if has("argo") || has("resource.customizations") {
			file.keys = argocd.KeysMentioned(text)
		}
		if isScript(file.path) {
			return
		}
	}
	file.isKustomization = kustomize.IsKustomization(path.Base(file.path))
	// The argocd-apps chart and its like make Applications from their values.
	wrapsApps := (file.isKustomization && has("helmCharts") || path.Base(file.path) == "Chart.yaml") && has("name: argocd-app")
	file.hasApps = wrapsApps || !file.isKustomization && slices.ContainsFunc(appWords, has) && mentionsAppKind(text)
	file.hasSettings = file.chart == "" && isYAML(file.path) && slices.ContainsFunc(settingWords, has)
}

func mentionsAppKind(text []byte) bool {
	return bytes.Contains(text, []byte("kind: Application")) || appKind.Match(text)
}

// kustomizationGraph says which kustomization lists which file or folder.
type kustomizationGraph struct {
	// listedBy holds, by path, the folders of the kustomizations that take it in as a resource.
	listedBy map[string][]string
	// partial holds the files that are patches, and the folders that are components.
	partial map[string]bool
	files   map[string]string
}

func (d *discovery) readKustomizations() kustomizationGraph {
	graph := kustomizationGraph{listedBy: map[string][]string{}, partial: map[string]bool{}, files: map[string]string{}}
	var files []*scanned
	for _, file := range d.files {
		if file.isKustomization {
			files = append(files, file)
		}
	}
	documents := make([][]*Object, len(files))
	parallel.Indexed(len(files), func(i int) { documents[i], _ = d.read(loose.Request{Path: files[i].path}) })
	for i, file := range files {
		dir := path.Dir(file.path)
		graph.files[dir] = file.path
		if len(documents[i]) == 0 {
			continue
		}
		body := documents[i][0].Body
		graph.partial[dir] = body.Kind() == "Component"
		for _, entry := range slices.Concat(manifest.Strings(body, "resources"), manifest.Strings(body, "bases"), manifest.Strings(body, "components")) {
			listed := path.Join(dir, entry)
			if remote, within, isRemote := kustomize.ParseRemote(entry); isRemote && d.Workspace.IsOwn(remote.URL) {
				listed = within
			}
			graph.listedBy[listed] = append(graph.listedBy[listed], dir)
		}
		patches := manifest.Strings(body, "patchesStrategicMerge")
		for _, patch := range slices.Concat(manifest.Maps(body, "patches"), manifest.Maps(body, "patchesJson6902")) {
			patches = append(patches, manifest.String(patch, "path"))
		}
		for _, patch := range patches {
			if patch != "" && !strings.Contains(patch, "\n") {
				graph.partial[path.Join(dir, patch)] = true
			}
		}
	}
	return graph
}

// tops adds to found the kustomizations that take in a path and that no other takes in.
func (g kustomizationGraph) tops(name string, seen, found map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	if len(g.listedBy[name]) == 0 && g.files[name] != "" && !g.partial[name] {
		found[name] = true
	}
	for _, dir := range g.listedBy[name] {
		g.tops(dir, seen, found)
	}
}

func (d *discovery) holdsApps(name string) bool {
	return slices.ContainsFunc(d.files, func(file *scanned) bool { return file.hasApps && file.path == name })
}
