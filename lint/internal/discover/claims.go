package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

const pluginKind = "ConfigManagementPlugin"

// claim is a plugin's discovery rule: it takes any source with a file that matches, though the source does not name it.
type claim struct{ plugin, pattern string }

// claimsIn finds the rules in a plugin's manifest, in a ConfigMap that holds one, or in the values of Argo CD's chart.
// name is the key above the entries.
func claimsIn(entries manifest.Map, name string) []claim {
	if entries["kind"] == pluginKind {
		return claimsIn(manifest.MapAt(entries, "spec"), manifest.Object(entries).Name())
	}
	pattern := cmp.Or(manifest.String(entries, "discover", "fileName"), manifest.String(entries, "discover", "find", "glob"))
	if pattern != "" && entries["generate"] != nil {
		return []claim{{name, path.Clean(pattern)}}
	}
	var claims []claim
	for _, key := range manifest.SortedKeys(entries) {
		below := manifest.MapAt(entries, key)
		if text := manifest.String(entries, key); strings.Contains(text, "discover:") {
			below, _ = manifest.ParseMap([]byte(text)) // What does not parse claims nothing.
		}
		claims = append(claims, claimsIn(below, key)...)
	}
	return claims
}

// claimedGap returns the gap for a source that a plugin claims and the configuration does not map, or nil.
func (d *discovery) claimedGap(s argocd.Source) *output.Gap {
	namesTool := func(block string) bool { return len(manifest.MapAt(s.Spec, block)) > 0 }
	if slices.ContainsFunc([]string{"helm", "kustomize", "directory"}, namesTool) {
		return nil
	}
	for _, c := range d.claims {
		if d.hasMatch(path.Clean(s.Path()), c.pattern) {
			_, gap := withoutPlugin(s.Spec, manifest.Map{"name": c.plugin}, d.Config.Plugins)
			return gap
		}
	}
	return nil
}

func (d *discovery) hasMatch(dir, pattern string) (isFound bool) {
	source.Walk(d.Workspace.Local, dir, func(name string, _ source.Entry) bool {
		matches, _ := doublestar.Match(pattern, strings.TrimPrefix(name, dir+"/")) // A malformed pattern matches nothing.
		isFound = isFound || matches
		return !isFound
	})
	return isFound
}
