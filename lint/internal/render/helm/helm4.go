package helm

import (
	"bytes"
	"path"
	"slices"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// isHelm4 reports whether Argo CD runs Helm 4. This file makes the embedded Helm 3 follow it where charts can tell.
func isHelm4(version argocd.Version) bool { return version.AtLeast(3, 5) }

// helm4Version is what .Capabilities.HelmVersion says in Argo CD 3.5.
const helm4Version = "v4.2.1"

// reloadAsHelm4 amends a chart that Helm 3 has loaded from dir.
func (b *bundle) reloadAsHelm4(loaded *chart.Chart, files source.View, dir string) error {
	for _, template := range loaded.Templates {
		template.Data = withoutHelm4Functions(template.Data)
	}
	if !slices.ContainsFunc(loaded.Raw, func(f *chart.File) bool { return f.Name == "values.yaml" && bytes.Contains(f.Data, []byte("\n---")) }) {
		return nil
	}
	values, err := ReadValues(files, path.Join(dir, "values.yaml"), b.argoCD)
	loaded.Values = AsValues(values)
	return err
}

// withoutHelm4Functions replaces the functions that Helm 3 lacks by those that differ only in hiding an error.
func withoutHelm4Functions(template []byte) []byte {
	if !bytes.Contains(template, []byte("mustTo")) {
		return template
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(template, []byte("mustToYaml"), []byte("toYaml")), []byte("mustToToml"), []byte("toToml"))
}

// dropNullDefaults removes the nulls from the defaults of a chart and its subcharts, which Helm 4 hides from templates.
// given holds the values that are laid over those defaults.
func dropNullDefaults(c *chart.Chart, given manifest.Map) {
	defaults := make(manifest.Map, len(c.Values))
	for key, value := range c.Values {
		_, isGiven := given[key]
		inner, isMap := value.(manifest.Map)
		switch {
		case isGiven && (!isMap || slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == key })):
			defaults[key] = value
		case isMap:
			defaults[key] = manifest.MergePatch(nil, inner)
		case value != nil:
			defaults[key] = value
		}
	}
	c.Values = defaults
	for _, sub := range c.Dependencies() {
		dropNullDefaults(sub, manifest.Merge(manifest.MapAt(defaults, sub.Name()), manifest.MapAt(given, sub.Name())))
	}
}
