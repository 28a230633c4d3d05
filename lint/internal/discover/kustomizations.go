package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/kustomize"
	"github.com/synclint/synclint/lint/internal/render/loose"
)

// kustomizationGraph says which kustomization lists which file or folder.
type kustomizationGraph struct {
	// listedBy holds, by path, the folders of the kustomizations that take it in as a resource.
	listedBy map[string][]string
	// partial holds the files that are patches, and the folders that are components.
	partial map[string]bool
	// files holds each folder's kustomization.
	files map[string]string
}

func (d *discovery) readKustomizations() kustomizationGraph {
	graph := kustomizationGraph{listedBy: map[string][]string{}, partial: map[string]bool{}, files: map[string]string{}}
	files := slices.DeleteFunc(slices.Clone(d.files), func(file *scanned) bool { return !file.isKustomization })
	documents := make([][]*fleet.Object, len(files))
	parallel.Indexed(len(files), func(i int) { documents[i], _ = d.read(loose.Request{Path: files[i].path}) })
	for i, file := range files {
		dir := path.Dir(file.path)
		graph.files[dir] = file.path
		if len(documents[i]) == 0 {
			continue
		}
		body := documents[i][0].Body
		graph.partial[dir] = body.Kind() == "Component"
		for _, listed := range d.resourcesOf(body, dir) {
			graph.listedBy[listed] = append(graph.listedBy[listed], dir)
		}
		for _, patch := range patchFilesOf(body) {
			graph.partial[path.Join(dir, patch)] = true
		}
	}
	return graph
}

// resourcesOf returns the paths that the kustomization in dir takes in.
func (d *discovery) resourcesOf(kustomization manifest.Object, dir string) []string {
	var paths []string
	for _, key := range []string{"resources", "bases", "components"} {
		for _, entry := range manifest.Strings(kustomization, key) {
			if remote, within, isRemote := kustomize.ParseRemote(entry); isRemote && d.Workspace.IsOwn(remote.URL) {
				paths = append(paths, within)
			} else {
				paths = append(paths, path.Join(dir, entry))
			}
		}
	}
	return paths
}

func patchFilesOf(kustomization manifest.Object) []string {
	patches := manifest.Strings(kustomization, "patchesStrategicMerge")
	for _, key := range []string{"patches", "patchesJson6902"} {
		for _, patch := range manifest.Maps(kustomization, key) {
			patches = append(patches, manifest.String(patch, "path"))
		}
	}
	return slices.DeleteFunc(patches, func(patch string) bool { return patch == "" || strings.Contains(patch, "\n") })
}

// tops returns the folders of the kustomizations that take in any of the paths, and that no other takes in.
func (g kustomizationGraph) tops(paths []string) []string {
	var tops []string
	seen := map[string]bool{}
	for len(paths) > 0 {
		name := paths[0]
		paths = paths[1:]
		if seen[name] {
			continue
		}
		seen[name] = true
		paths = append(paths, g.listedBy[name]...)
		if len(g.listedBy[name]) == 0 && g.files[name] != "" && !g.partial[name] {
			tops = append(tops, name)
		}
	}
	slices.Sort(tops)
	return tops
}
