package kustomize

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// pluginFile is a file that configures plugins. For an inline entry it is the kustomization.
type pluginFile struct {
	name   string
	config []byte
}

// maxPluginDepth ends the search for plugins in kustomizations that list each other.
const maxPluginDepth = 4

// pluginFiles returns the file that an entry names, or the resources of the kustomization that it names.
func (b *build) pluginFiles(name string, depth int) []pluginFile {
	if !b.IsDir(name) {
		data, _ := b.content(name) // Kustomize reports what cannot be read.
		text, _ := manifest.DecodeText(data)
		return []pluginFile{{name, text}}
	}
	if depth == maxPluginDepth {
		return nil
	}
	data, _ := b.content(b.kustomizationIn(name))
	written, _ := manifest.ParseMap(data)
	var found []pluginFile
	for _, entry := range manifest.Strings(written, "resources") {
		found = append(found, b.pluginFiles(path.Join(name, entry), depth+1)...)
	}
	return found
}

// keepsPlugins reports whether Kustomize can run the plugins of one entry of generators, transformers or validators.
// If not, it stands in for those that are KSOPS, and records a gap for the others.
func (k *kustomization) keepsPlugins(key, entry string, files []pluginFile) (bool, error) {
	isForeign := func(plugin manifest.Map) bool {
		return plugin["apiVersion"] != "builtin" || plugin["kind"] == "HelmChartInflationGenerator"
	}
	cannotRun := func(file pluginFile) bool {
		return slices.ContainsFunc(pluginsIn(file.config), isForeign) || downloads(file.config)
	}
	if !slices.ContainsFunc(files, cannotRun) {
		return true, nil
	}
	for _, file := range files {
		for _, plugin := range pluginsIn(file.config) {
			if key != "generators" || !isKSOPS(plugin) {
				k.build.result.AddGap(k.pluginGap(entry))
				continue
			}
			k.build.read = append(k.build.read, file.name)
			if err := (ksops{k, file.name}).generate(plugin); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

func (k *kustomization) pluginGap(entry string) output.Gap {
	reason := fmt.Sprintf("%s in %s is a Kustomize plugin, which synclint does not run", entry, k.build.describe(k.file))
	return output.NewGap(output.PluginGap, reason, output.Advice{Action: output.CommitPluginOutput})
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
