package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// IsVendored reports whether a file is a copy of someone else's: in a vendor folder, a submodule or a downloaded chart.
func (l *Locator) IsVendored(file string) bool {
	if slices.ContainsFunc(l.tree.Submodules(), func(dir string) bool { return strings.HasPrefix(file, dir+"/") }) {
		return true
	}
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		parent, name := path.Dir(dir), path.Base(dir)
		isDownloaded := path.Base(parent) == "charts" && l.downloadsChart(path.Dir(parent), name)
		if name == "vendor" || isDownloaded {
			return true
		}
	}
	return false
}

// downloadsChart reports whether the chart or kustomization in dir gets a folder of its charts from a repository.
func (l *Locator) downloadsChart(dir, folder string) bool {
	for _, entry := range l.tree.List(dir) {
		if entry.Name != "Chart.yaml" && !output.IsKustomization(entry.Name) {
			continue
		}
		data, _ := l.tree.Read(path.Join(dir, entry.Name))
		text, _ := manifest.DecodeText(data)
		settings, _ := manifest.ParseMap(text) // A render reports what is wrong with it.
		for _, chart := range slices.Concat(manifest.Maps(settings, "dependencies"), manifest.Maps(settings, "helmCharts")) {
			name := manifest.String(chart, "name")
			url := manifest.String(chart, "repository") + manifest.String(chart, "repo")
			isThatFolder := folder == name || folder == name+"-"+manifest.Text(chart["version"])
			isRemote := url != "" && !strings.HasPrefix(url, "file://")
			if isThatFolder && isRemote {
				return true
			}
		}
	}
	return false
}
