package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// maxNamedStandIns bounds the clusters that are made up for one ApplicationSet.
const maxNamedStandIns = 30

// sharedFolders are what lies beside the clusters' folders, and is no cluster's.
var sharedFolders = []string{"base", "bases", "common", "components", "default", "shared", "template", "templates"}

// clustersByFolder returns the names that a set's clusters must have for its paths to exist, if it makes a folder's name
// of the name of a cluster that is only assumed. It returns nil if there is such a folder for the assumed name.
func (d *discovery) clustersByFolder(generated []output.Object) []string {
	var names []string
	for _, object := range generated {
		assumed := argocd.InClusterName
		if object.StandIn != "" {
			assumed = output.StandInValue
		}
		for _, s := range (argocd.Application{Object: object.Body}).Sources() {
			segments := strings.Split(path.Clean(s.Path()), "/")
			at := slices.Index(segments, assumed)
			if at < 0 || !d.mayBeOwn(s.RepoURL()) {
				continue
			}
			found := d.foldersBetween(path.Join(segments[:at]...), path.Join(segments[at+1:]...))
			if slices.Contains(found, assumed) {
				return nil
			}
			names = append(names, found...)
		}
	}
	names = phrase.Distinct(names)
	return names[:min(len(names), maxNamedStandIns)]
}

// foldersBetween returns each NAME for which above/NAME/below is a folder.
func (d *discovery) foldersBetween(above, below string) (names []string) {
	tree := d.Workspace.Local
	for _, entry := range tree.List(path.Clean(above)) {
		_, kind := tree.Stat(path.Join(above, entry.Name, below))
		isShared := slices.Contains(sharedFolders, entry.Name) || strings.ContainsAny(entry.Name[:1], "._")
		if kind == source.Dir && !isShared {
			names = append(names, entry.Name)
		}
	}
	return names
}
