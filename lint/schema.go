package lint

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Schema says what the object's schema makes of a field: whether it allows one there, and whether it names it. An
// unknown schema allows all and names none.
func (o *Object) Schema(pointer string) (allows, names bool) {
	application := cmp.Or(o.Application, o.defines)
	if application == nil {
		return true, false
	}
	for _, candidate := range o.repository.clusters().Basis(cluster.SiteOf(application.app), o.Body).Candidates {
		allowed, named := follow(candidate.Schema, manifest.Keys(pointer))
		allows, names = allows || allowed, names || named
	}
	return allows, names
}

func follow(shape *schema.Schema, keys []string) (allows, names bool) {
	switch {
	case shape == nil:
		return true, false
	case len(keys) == 0:
		return true, true
	case shape.Embedded && keys[0] == "metadata":
		return follow(builtin.Metadata(), keys[1:])
	case shape.Embedded && slices.Contains([]string{"apiVersion", "kind", "status"}, keys[0]):
		return true, false
	case shape.Type == schema.Array && listIndex.FindString("/"+keys[0]) == "/"+keys[0]:
		return follow(shape.Items, keys[1:])
	case shape.Properties[keys[0]] != nil:
		return follow(shape.Properties[keys[0]], keys[1:])
	case shape.Values != nil:
		allows, names = follow(shape.Values, keys[1:])
		return allows, names && len(keys) > 1
	}
	return shape.Open || shape.Type == "", false
}

// IsBuiltIn reports whether Kubernetes itself serves an API group.
func IsBuiltIn(group string) bool { return builtin.IsGroup(group) }

// BuiltInGroup returns the API group in which Kubernetes serves a kind of that name, and whether it does.
func BuiltInGroup(kind string) (string, bool) {
	apiVersion := builtin.StableVersion(kind)
	return manifest.GroupOf(apiVersion), apiVersion != ""
}
