package argocd

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// inherited holds the lists that a global project adds to the projects that it selects.
var inherited = []string{
	"sourceRepos", "destinations",
	"clusterResourceWhitelist", "clusterResourceBlacklist",
	"namespaceResourceWhitelist", "namespaceResourceBlacklist",
}

// WithGlobal returns the project with the lists of the global projects that select it, and the name of such a one that
// find does not know.
func (p Project) WithGlobal(settings *Settings, find func(name string) manifest.Object) (merged Project, unseen string) {
	labels := manifest.StringMap(p.Object, "metadata", "labels")
	for _, entry := range manifest.Maps(embedded(settings.Value(MainConfigMap, "globalProjects")), "") {
		name, selector := manifest.String(entry, "projectName"), manifest.MapAt(entry, "labelSelector")
		selects := name != p.Name() && MatchesExpressions(manifest.Maps(selector, "matchExpressions"), labels)
		for key, value := range manifest.StringMap(selector, "matchLabels") {
			selects = selects && labels[key] == value
		}
		global := find(name)
		if selects && global == nil {
			unseen = name
		}
		for _, key := range inherited {
			if more := manifest.List(global, "spec", key); selects && len(more) > 0 {
				p.Object = manifest.Set(p.Object, "/spec/"+key, slices.Concat(manifest.List(p.Object, "spec", key), more))
			}
		}
	}
	return p, unseen
}
