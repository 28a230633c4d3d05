package discover

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/source"
)

// configuredCRDs returns the CRDs that the configuration lists, and says what of the list it could not use.
func (d *discovery) configuredCRDs() (crds []manifest.Object, passedOver []string) {
	for _, pattern := range d.Config.CRDPaths() {
		before := len(crds) + len(passedOver)
		for _, name := range d.manifestsAt(pattern) {
			documents, result := d.read(loose.Request{Path: name})
			for _, document := range documents {
				if len(schema.Definitions(document.Body)) > 0 {
					crds = append(crds, document.Body)
				}
			}
			if len(result.Problems) > 0 {
				problem := result.Problems[0]
				passedOver = append(passedOver, fmt.Sprintf("%s:%d under crds: %s", name, problem.Line, problem.Message))
			}
		}
		if len(crds)+len(passedOver) == before {
			passedOver = append(passedOver, pattern+" under crds, as there is no CustomResourceDefinition there")
		}
	}
	return crds, passedOver
}

// manifestsAt returns the files that a path or glob names, with the YAML and JSON files below a folder.
func (d *discovery) manifestsAt(pattern string) []string {
	var files []string
	for _, name := range d.glob(pattern) {
		if _, kind := d.Workspace.Local.Stat(name); kind != source.Dir {
			files = append(files, name)
			continue
		}
		source.Walk(d.Workspace.Local, name, func(below string, entry source.Entry) bool {
			if entry.Kind != source.Dir && isYAML(below) {
				files = append(files, below)
			}
			return true
		})
	}
	slices.Sort(files)
	return files
}
