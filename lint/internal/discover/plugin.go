package discover

import (
	"os"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

// withoutPlugin returns the source that stands for a plugin's, and the gap if the configuration names none.
func withoutPlugin(spec, plugin manifest.Map, mappings []config.Plugin) (manifest.Map, *output.Gap) {
	name := manifest.String(plugin, "name")
	spec = manifest.Remove(spec, "/plugin")
	i := slices.IndexFunc(mappings, func(p config.Plugin) bool { return p.Name == "" || wildcard.Match(p.Name, name) })
	if i < 0 {
		return spec, new(output.UnmappedPlugin(name))
	}
	mapping := mappings[i]
	if mapping.As == "auto" {
		return spec, nil
	}
	options := manifest.Transform(manifest.Merge(nil, mapping.Options), func(leaf any) any {
		if text, isText := leaf.(string); isText {
			return os.Expand(text, func(variable string) string { return pluginVariable(plugin, variable) })
		}
		return leaf
	})
	return manifest.Set(spec, "/"+mapping.As, options), nil
}

// pluginVariable returns an entry of a plugin's env. Any other variable is left for the build environment.
func pluginVariable(plugin manifest.Map, variable string) string {
	for _, entry := range manifest.Maps(plugin, "env") {
		if entry["name"] == strings.TrimPrefix(variable, "ARGOCD_ENV_") {
			return manifest.Text(entry["value"])
		}
	}
	return "${" + variable + "}"
}
