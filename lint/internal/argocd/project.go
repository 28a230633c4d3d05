package argocd

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Project reads an AppProject's manifest.
type Project struct{ manifest.Object }

// DefaultProject returns the project that Argo CD makes when it starts.
func DefaultProject() manifest.Map {
	return manifest.Map{"spec": manifest.Map{
		"sourceRepos":              []any{"*"},
		"destinations":             []any{manifest.Map{"server": "*", "namespace": "*"}},
		"clusterResourceWhitelist": []any{manifest.Map{"group": "*", "kind": "*"}},
	}}
}

var scpStyle = regexp.MustCompile(`^([^@/:]+@[^/:]+):`)

// normalizeURL is Argo CD's own normalisation, under which ssh and https spellings stay different.
func normalizeURL(url string) string {
	url = scpStyle.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/")
	return strings.TrimPrefix(strings.TrimSuffix(url, ".git"), "ssh://")
}

// AllowsSource reports whether Applications of the project may use a repository.
func (p Project) AllowsSource(url string) bool {
	allowed := false
	for _, pattern := range manifest.Strings(p.Object, "spec", "sourceRepos") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		hit := pattern == "*" || pathGlob(normalizeURL(pattern), normalizeURL(url))
		if hit && negated {
			return false
		}
		allowed = allowed || hit != negated
	}
	return allowed
}

// AllowsDestination reports whether the project may deploy to a namespace of a cluster. A name or server that is not
// known is empty, and gets the benefit of the doubt.
func (p Project) AllowsDestination(to Destination) bool {
	passes := func(pattern, value string) (passed, negated bool) {
		pattern, negated = strings.CutPrefix(pattern, "!")
		return Glob(pattern, value) != negated, negated
	}
	allowed := false
	for _, entry := range manifest.Maps(p.Object, "spec", "destinations") {
		namePattern, serverPattern := manifest.String(entry, "name"), manifest.String(entry, "server")
		name, nameNegated := passes(namePattern, to.Name)
		server, serverNegated := passes(serverPattern, to.Server)
		namespace, namespaceNegated := passes(manifest.String(entry, "namespace"), to.Namespace)
		name = namePattern != "" && (name || to.Name == "")
		server = serverPattern != "" && (server || to.Server == "")
		switch {
		case (name || server) && namespace:
			allowed = true
		case nameNegated && !name, serverNegated && !server && namespace, namespaceNegated && !namespace && server && to.Server != "":
			return false
		}
	}
	return allowed
}

// RefusesKind returns the list of the project's spec that keeps an object out, or "".
func (p Project) RefusesKind(kind manifest.GroupKind, name string, namespaced bool) string {
	lists := func(key string) bool {
		return slices.ContainsFunc(manifest.Maps(p.Object, "spec", key), func(entry manifest.Map) bool {
			group, _ := path.Match(manifest.String(entry, "group"), kind.Group) // A malformed pattern matches nothing.
			sameKind, _ := path.Match(manifest.String(entry, "kind"), kind.Kind)
			sameName, _ := path.Match(manifest.String(entry, "name"), name)
			return group && sameKind && (sameName || manifest.String(entry, "name") == "")
		})
	}
	prefix := "clusterResource"
	if namespaced {
		prefix = "namespaceResource"
	}
	switch {
	case lists(prefix + "Blacklist"):
		return prefix + "Blacklist"
	case lists(prefix + "Whitelist"), namespaced && manifest.Get(p.Object, "spec", prefix+"Whitelist") == nil:
		return ""
	}
	return prefix + "Whitelist"
}

// AllowsApplicationsIn reports whether Applications outside Argo CD's own namespace may use the project from there.
func (p Project) AllowsApplicationsIn(namespace string) bool {
	return slices.ContainsFunc(manifest.Strings(p.Object, "spec", "sourceNamespaces"), func(pattern string) bool {
		if len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
			matched, _ := regexp.MatchString(pattern[1:len(pattern)-1], namespace) // A malformed pattern matches nothing.
			return matched
		}
		return Glob(pattern, namespace)
	})
}
