package diff

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/managed"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// Observed is a manifest and the object that a real cluster holds. Unlike a predicted one, that object has a history:
// an earlier manifest, and other writers.
type Observed struct {
	// Sides has, as its Changes, those that the API server is predicted to make. Its DryRun is not read.
	Sides
	// Managed is Live's managedFields.
	Managed managed.Fields
	// AddDefaults fills in a built-in kind's defaults.
	AddDefaults func(manifest.Object) manifest.Object
	// Admit returns what the API server would store for an object. Only server-side diff calls it.
	Admit func(manifest.Object) manifest.Map
}

// LastApplied returns the manifest that client-side apply has recorded in a live object, or nil.
func LastApplied(live manifest.Object) manifest.Object {
	recorded, _ := manifest.ParseMap([]byte(live.Annotation(argocd.LastAppliedAnnotation))) // Argo CD passes over a broken one.
	return recorded
}

// Compare returns Argo CD's diff, with the items of its lists lined up. An error means that the two sides cannot be
// merged, and its text may quote them.
func (o Observed) Compare(options Options) (Result, error) {
	c := newComparison(o.Sides, options.Settings)
	c.Schema = o.mergeSchema()
	desired := manifest.Map(o.Target)
	if o.RoundTripped != nil {
		desired = o.RoundTripped
	}
	normalize := func(object manifest.Map) manifest.Map { return c.normalize(c.canonical(object), options.Ignores) }
	desired, live := c.withoutTrusted(c.canonical(desired), c.canonical(o.Live), o.Managed, options.Ignores)
	var merged manifest.Map
	var err error
	switch options.Mode {
	case StructuredMerge:
		merged = c.forceApply(normalize(desired), normalize(live), o.Managed)
	case ServerSide:
		if applied := c.forceApply(o.withBlanksFilled(desired), live, o.Managed); applied != nil {
			merged = normalize(o.Admit(applied))
		}
	}
	live = normalize(live)
	if merged == nil {
		merged, err = c.threeWay(normalize(o.lastOr(desired, options.Mode)), normalize(desired), live)
	}
	if err != nil {
		// Argo CD tries again without the earlier manifest.
		merged, err = c.threeWay(normalize(desired), normalize(desired), live)
	}
	if err != nil {
		return Result{}, err
	}
	if c.typed && !manifest.Equal(merged, live) {
		merged, live = o.AddDefaults(merged), o.AddDefaults(live)
	}
	return alignedResult(merged, live), nil
}

// withBlanksFilled gives desired the live value of each field that the manifest leaves blank for the server to fill,
// such as clusterIP: "". A dry run keeps those.
func (o Observed) withBlanksFilled(desired manifest.Map) manifest.Map {
	for _, change := range o.Changes {
		declared, isDeclared := manifest.Lookup(o.Target, change.Field)
		filled, isFilled := manifest.Lookup(o.Live, change.Field)
		if change.Mutator != nil && isDeclared && manifest.IsZero(declared) && isFilled {
			desired = manifest.Set(desired, change.Field, filled)
		}
	}
	return desired
}

// lastOr returns the earlier manifest, if the mode reads it and Live has recorded one, or else desired.
func (o Observed) lastOr(desired manifest.Map, mode Mode) manifest.Map {
	recorded := LastApplied(o.Live)
	if mode != ClientSide || recorded == nil {
		return desired
	}
	return recorded
}

// metadataLists is how the lists in every object's metadata merge.
var metadataLists = &schema.Schema{Properties: map[string]*schema.Schema{
	"finalizers":      {ListType: schema.ListSet, Items: &schema.Schema{}},
	"ownerReferences": {ListType: schema.ListMap, ListKeys: []string{"uid"}, Items: &schema.Schema{}},
}}

// mergeSchema returns the kind's schema with the metadata that it implies, or else what managedFields shows of it.
func (o Observed) mergeSchema() *schema.Schema {
	whole := *o.Managed.Shape
	if o.Schema != nil {
		whole = *o.Schema
	}
	properties := map[string]*schema.Schema{}
	maps.Copy(properties, whole.Properties)
	properties["metadata"] = metadataLists
	whole.Properties = properties
	return &whole
}

// canonical removes what Argo CD never compares, and spells a Secret's data as the API server does.
func (c *comparison) canonical(object manifest.Map) manifest.Map {
	object = manifest.Remove(object, "/metadata/managedFields")
	object = manifest.Remove(object, manifest.Pointer("metadata", "annotations", argocd.LastAppliedAnnotation))
	if c.typed {
		object = withoutNullTimestamps(object)
	}
	if c.kind != manifest.Secret {
		return object
	}
	object = withoutStringData(object)
	data := maps.Clone(manifest.MapAt(object, "data"))
	if data == nil {
		return object
	}
	for key, value := range data {
		if decoded, err := base64.StdEncoding.DecodeString(manifest.Text(value)); err == nil {
			data[key] = base64.StdEncoding.EncodeToString(decoded)
		}
	}
	return manifest.Set(object, "/data", data)
}

// withoutNullTimestamps removes the creationTimestamp: null that servers before 1.34 write into every template.
func withoutNullTimestamps(object manifest.Map) manifest.Map {
	return manifest.Prune(object, func(key string, value any) bool { return key == "creationTimestamp" && value == nil })
}

// withoutTrusted applies managedFieldsManagers: a field that such a manager owns goes from both sides, if they have
// different values for it. As in Argo CD, nothing goes if either side does not fit the schema.
func (c *comparison) withoutTrusted(
	desired, live manifest.Map, fields managed.Fields, ignores []argocd.Ignore,
) (manifest.Map, manifest.Map) {
	trusted := fieldpath.NewSet()
	for _, entry := range fields.Entries {
		if slices.ContainsFunc(ignores, func(ignore argocd.Ignore) bool { return slices.Contains(ignore.Managers, entry.Manager) }) {
			trusted = trusted.Union(entry.Set)
		}
	}
	if trusted.Empty() {
		return desired, live
	}
	typedDesired, desiredErr := c.toTyped(desired)
	typedLive, liveErr := c.toTyped(live)
	if desiredErr != nil || liveErr != nil {
		return desired, live
	}
	differences, err := typedLive.Compare(typedDesired)
	if err != nil {
		return desired, live
	}
	hidden := trusted.Intersection(differences.Modified)
	if hidden.Empty() {
		return desired, live
	}
	return untyped(typedDesired.RemoveItems(hidden)), untyped(typedLive.RemoveItems(hidden))
}

// forceApply returns live as Argo CD's server-side apply would leave it, or nil if either side does not fit. It removes
// the fields that Argo CD alone owns and no longer sends.
func (c *comparison) forceApply(desired, live manifest.Map, fields managed.Fields) manifest.Map {
	typedDesired, desiredErr := c.toTyped(desired)
	typedLive, liveErr := c.toTyped(live)
	if desiredErr != nil || liveErr != nil {
		return nil
	}
	version := fieldpath.APIVersion(c.Target.APIVersion())
	managers := fieldpath.ManagedFields{}
	for i, entry := range fields.Entries {
		name := strconv.Itoa(i)
		if entry.Applied && entry.Manager == argocd.FieldManager {
			name = argocd.FieldManager
		}
		managers[name] = fieldpath.NewVersionedSet(entry.Set, version, entry.Applied)
	}
	merged, err := applyAsArgoCD(typedLive, typedDesired, version, managers)
	if err != nil {
		return nil
	}
	return merged
}
