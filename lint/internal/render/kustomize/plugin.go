package kustomize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// keepsPlugin reports whether a generator, transformer or validator can run here. If not, it records the gap.
func (k *kustomization) keepsPlugin(config []byte, name string) bool {
	isForeign := func(plugin manifest.Map) bool {
		return plugin["apiVersion"] != "builtin" || plugin["kind"] == "HelmChartInflationGenerator"
	}
	if !slices.ContainsFunc(pluginsIn(config), isForeign) && !downloads(config) {
		return true
	}
	reason := fmt.Sprintf("%s in %s is a Kustomize plugin, which synclint does not run", name, k.build.describe(k.file))
	k.build.result.AddGap(output.NewGap(output.PluginGap, reason, output.Advice{Action: output.CommitPluginOutput}))
	return false
}

func pluginsIn(config []byte) (plugins []manifest.Map) {
	for _, document := range manifest.Split(config) {
		value, _ := document.Parse() // Kustomize reports what does not parse.
		if body, ok := value.(manifest.Map); ok {
			for _, object := range output.Flatten(body, output.Origin{}) {
				plugins = append(plugins, object.Body)
			}
		}
	}
	return plugins
}

// downloads reports whether a built-in plugin's configuration names a file by its URL.
func downloads(config []byte) bool {
	return slices.ContainsFunc(pluginsIn(config), func(plugin manifest.Map) bool {
		return plugin["apiVersion"] == "builtin" && holdsURL(plugin)
	})
}

// literalFields are those of the built-in plugins whose text is never taken for a file.
var literalFields = []string{"metadata", "literals", "annotations", "labels", "options", "patch", "jsonOp", "value", "sourceValue"}

func holdsURL(value any) bool {
	switch value := value.(type) {
	case manifest.Map:
		return slices.ContainsFunc(manifest.SortedKeys(value), func(key string) bool {
			return !slices.Contains(literalFields, key) && holdsURL(value[key])
		})
	case []any:
		return slices.ContainsFunc(value, holdsURL)
	case string:
		_, keyed, _ := strings.Cut(value, "=")
		return isHTTP(value) || isHTTP(keyed)
	}
	return false
}
