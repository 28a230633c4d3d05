package diff

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// normalize prepares one side of the diff.
func (c *comparison) normalize(object manifest.Map, ignores []argocd.Ignore) manifest.Map {
	object = manifest.Remove(object, "/metadata/creationTimestamp")
	if !c.HasStatus {
		object = manifest.Remove(object, "/status")
	}
	switch {
	case c.kind == manifest.Secret:
		object = withoutStringData(object)
	case c.kind == manifest.CRD && c.settings.IgnoresPreserveUnknownFields():
		object = manifest.Remove(object, "/spec/preserveUnknownFields")
	case c.kind.Group == "rbac.authorization.k8s.io" && strings.HasSuffix(c.kind.Kind, "Role"):
		isIgnored := object["aggregationRule"] != nil && c.settings.IgnoresAggregatedRoles()
		if isIgnored || manifest.Has(c.Target, "/rules") && manifest.IsZero(object["rules"]) {
			object = manifest.Set(object, "/rules", nil)
		}
	}
	for _, ignore := range ignores {
		object = without(ignore, object, c.settings.JQTimeout())
	}
	for _, known := range c.settings.KnownTypes(c.kind) {
		if shape := builtin.KnownType(known.Type); shape != nil {
			object, _ = roundTripAt(object, strings.Split(known.Field, "."), shape).(manifest.Map)
		}
	}
	return object
}

// withoutStringData returns a Secret with its stringData moved to data.
func withoutStringData(secret manifest.Map) manifest.Map {
	if plain := manifest.MapAt(secret, "stringData"); len(plain) > 0 {
		data := manifest.Map{}
		maps.Copy(data, manifest.MapAt(secret, "data"))
		for key, value := range plain {
			data[key] = base64.StdEncoding.EncodeToString([]byte(manifest.Text(value)))
		}
		secret = manifest.Set(secret, "/data", data)
	}
	return manifest.Remove(secret, "/stringData")
}

// shownAt returns the field under which the diff shows a field of the manifest.
func (c *comparison) shownAt(field string) string {
	if rest, ok := strings.CutPrefix(field, "/stringData"); ok && c.kind == manifest.Secret {
		return "/data" + rest
	}
	return field
}

// roundTripAt applies an entry of knownTypeFields, whose path passes through lists.
func roundTripAt(value any, keys []string, shape *schema.Schema) any {
	if items, isList := value.([]any); isList {
		items = slices.Clone(items)
		for i := range items {
			items[i] = roundTripAt(items[i], keys, shape)
		}
		return items
	}
	if len(keys) == 0 {
		return admit.RoundTrip(value, shape)
	}
	if entries, _ := value.(manifest.Map); entries[keys[0]] != nil {
		return manifest.Set(entries, manifest.Pointer(keys[0]), roundTripAt(entries[keys[0]], keys[1:], shape))
	}
	return value
}

// withoutManaged applies managedFieldsManagers: a field that such a manager has changed goes from both sides.
func (c *comparison) withoutManaged(desired, live manifest.Map, ignores []argocd.Ignore) (manifest.Map, manifest.Map) {
	for _, change := range slices.Backward(c.Changes) {
		if change.Mutator == nil || change.Stage != mutator.Controller {
			continue
		}
		isTrusted := slices.ContainsFunc(ignores, func(ignore argocd.Ignore) bool {
			return slices.ContainsFunc(ignore.Managers, func(manager string) bool {
				return len(change.Mutator.Managers) == 0 || slices.Contains(change.Mutator.Managers, manager)
			})
		})
		field := c.ownedField(change.Field)
		if isTrusted && manifest.Has(desired, field) && manifest.Has(live, field) {
			desired, live = manifest.Remove(desired, field), manifest.Remove(live, field)
		}
	}
	return desired, live
}

// ownedField returns the smallest thing that a manager can own which holds a field: an atomic list is owned whole.
func (c *comparison) ownedField(field string) string {
	shape, owned := c.Schema, ""
	for _, key := range manifest.Keys(field) {
		if value, _ := manifest.Lookup(c.Live, owned); isList(value) {
			if shape == nil || shape.ListType != schema.ListMap {
				return owned
			}
			shape = shape.Items
		} else if shape != nil {
			shape = shape.Field(key)
		}
		owned += manifest.Pointer(key)
	}
	return owned
}

func isList(value any) bool {
	_, ok := value.([]any)
	return ok
}
