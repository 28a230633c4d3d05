package helm

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm/reads"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Given is one values file, inline document or parameter, and the place of its layer.
type Given struct {
	Place  output.Place
	Values manifest.Map
}

// chartAnalysis is what a bundle's templates read, with every subchart enabled.
type chartAnalysis struct {
	reads *reads.Reads
	// defaults holds each chart's own defaults by its prefix.
	defaults map[string]manifest.Map
}

func (b *bundle) analyse() *chartAnalysis {
	charts := b.flatten(b.chart, "", b.chart.Name(), nil)
	analysis := &chartAnalysis{reads: reads.Analyse(charts), defaults: map[string]manifest.Map{}}
	for _, c := range charts {
		analysis.defaults[c.Prefix] = c.Defaults
	}
	return analysis
}

// flatten lists a chart and its subcharts, each once for every name that it goes by.
func (b *bundle) flatten(c *chart.Chart, prefix, fullPath string, charts []reads.Chart) []reads.Chart {
	own := reads.Chart{Prefix: prefix, Templates: map[string][]byte{}, Defaults: c.Values}
	for _, file := range c.Templates {
		own.Templates[path.Join(fullPath, file.Name)] = file.Data
		own.Absent = own.Absent || b.absent[file] != nil
	}
	for _, file := range c.Files {
		own.Files = append(own.Files, file.Data)
	}
	for _, dependency := range c.Metadata.Dependencies {
		own.Switches = append(own.Switches, switches(dependency, prefix)...)
		// Helm passes over a subchart's own dependency that is missing, but it may be in a submodule.
		if !slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == dependency.Name }) {
			name := cmp.Or(dependency.Alias, dependency.Name)
			charts = append(charts, reads.Chart{Prefix: prefix + manifest.Pointer(name), Absent: true})
		}
	}
	charts = append(charts, own)
	for _, sub := range c.Dependencies() {
		for _, name := range namesOf(sub, c) {
			charts = b.flatten(sub, prefix+manifest.Pointer(name), path.Join(fullPath, "charts", name), charts)
		}
	}
	return charts
}

// switches points at the values that decide whether a dependency of the chart at prefix is enabled.
func switches(dependency *chart.Dependency, prefix string) []string {
	var pointers []string
	for condition := range strings.SplitSeq(dependency.Condition, ",") {
		if condition = strings.TrimSpace(condition); condition != "" {
			pointers = append(pointers, prefix+manifest.Pointer(strings.Split(condition, ".")...))
		}
	}
	for _, tag := range dependency.Tags {
		pointers = append(pointers, manifest.Pointer("tags", tag))
	}
	return pointers
}

// namesOf returns the keys under which a subchart gets its values.
func namesOf(sub, parent *chart.Chart) []string {
	var names []string
	for _, dependency := range parent.Metadata.Dependencies {
		if dependency.Name != sub.Name() {
			continue
		}
		names = append(names, cmp.Or(dependency.Alias, dependency.Name))
		if !chartutil.IsCompatibleRange(dependency.Version, sub.Metadata.Version) { // Helm then drops the alias.
			names = append(names, sub.Name())
		}
	}
	if len(names) == 0 {
		return []string{sub.Name()}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// noteUnread records in each layer of the release the keys that the chart cannot read.
func (r *release) noteUnread() {
	given := r.Given
	if len(r.chart.Dependencies()) > 0 && r.defaultsFile != "" {
		given = append(slices.Clip(given), Given{Place: output.Place{Path: r.defaultsFile}, Values: r.chart.Values})
	}
	if len(given) == 0 {
		return
	}
	readable := r.analysis().reads.With(r.Values)
	merged := manifest.Merge(r.chart.Values, r.Values)
	for _, one := range given {
		for i, layer := range slices.Backward(r.result.Layers) {
			if layer.Place == one.Place && layer.Chart == "" {
				r.result.Layers[i].Chart = r.chart.Name()
				r.result.Layers[i].Unread = r.worthTelling(readable.Unread(one.Values, merged), one.Values)
				break
			}
		}
	}
}

func (r *release) worthTelling(keys []reads.Unread, values manifest.Map) []output.UnreadKey {
	var told []output.UnreadKey
	for _, key := range keys {
		pointer := manifest.Pointer(key.Path...)
		value, _ := manifest.Lookup(values, pointer)
		isForAnotherProgram := pointer == "/sops" || namedInFiles(r.chart, key.Path)
		if !isForAnotherProgram && (!r.repeatsDefault(pointer, value) || r.isForSubchart(key)) {
			told = append(told, output.UnreadKey{Path: key.Path, Meant: key.Meant})
		}
	}
	return told
}

// namedInFiles reports whether one of a chart's YAML files has the path of a key as a value, as in "if: db.enabled".
// Such a file is for a program that reads the values too.
func namedInFiles(c *chart.Chart, keys []string) bool {
	dotted := strings.Join(keys, ".")
	return slices.ContainsFunc(c.Files, func(file *chart.File) bool {
		isYAML := path.Ext(file.Name) == ".yaml" || path.Ext(file.Name) == ".yml"
		if !isYAML || strings.Contains(file.Name, "/") || !bytes.Contains(file.Data, []byte(dotted)) {
			return false
		}
		return slices.ContainsFunc(manifest.Lines(file.Data), func(line string) bool {
			key, value, _ := strings.Cut(line, ": ")
			return strings.HasPrefix(strings.Trim(value, ` "'`)+".", dotted+".") && !strings.Contains(key, "#")
		})
	})
}

// repeatsDefault reports whether a value only says what the defaults of its chart say, as in a copy of those.
func (r *release) repeatsDefault(pointer string, value any) bool {
	defaults := r.analysis().defaults
	prefix := manifest.Parent(pointer)
	for _, isChart := defaults[prefix]; !isChart; _, isChart = defaults[prefix] {
		prefix = manifest.Parent(prefix)
	}
	declared, _ := manifest.Lookup(defaults[prefix], pointer[len(prefix):])
	before := manifest.Map{"": declared}
	return bytes.Equal(manifest.JSON(before), manifest.JSON(manifest.Merge(before, manifest.Map{"": value})))
}

// isForSubchart reports whether a key at the top of the values can only have been meant for a subchart.
func (r *release) isForSubchart(key reads.Unread) bool {
	if len(key.Path) > 1 {
		return false
	}
	if len(r.chart.Templates) == 0 && len(r.chart.Dependencies()) > 0 {
		return true
	}
	_, isSubchart := r.analysis().defaults[manifest.Pointer(key.Meant[:min(len(key.Meant), 1)]...)]
	return isSubchart && len(key.Meant) > 0
}
