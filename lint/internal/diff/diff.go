// Package diff compares a manifest with a live object, as Argo CD does, and says what causes each difference. It does
// not care whether the live object was predicted or observed.
package diff

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Mode is one of Argo CD's three ways to compare.
type Mode string

// The modes.
const (
	ClientSide      Mode = "client-side diff"
	StructuredMerge Mode = "server-side apply"
	ServerSide      Mode = "server-side diff"
)

// Options says how an object is compared.
type Options struct {
	Mode     Mode
	Settings *argocd.Settings
	// Ignores holds the entries that apply to the object.
	Ignores []argocd.Ignore
}

// OptionsFor returns how an Application compares one of its objects.
func OptionsFor(app *fleet.App, object *fleet.Object) Options {
	return Options{Mode: ModeOf(app, object.Body), Settings: app.Installation.Settings, Ignores: ignoresFor(app, object.Key())}
}

// ModeOf returns the mode in which an Application compares an object.
func ModeOf(app *fleet.App, object manifest.Object) Mode {
	switch {
	case app.Installation.Settings.ServerSideDiff(app.Application):
		return ServerSide
	case app.HasOptionFor(object, "ServerSideApply=true"):
		return StructuredMerge
	}
	return ClientSide
}

// Sides is an object in Git and on the cluster.
type Sides struct {
	// Target is the manifest, as the function of that name returns it.
	Target manifest.Object
	// RoundTripped is Target after Argo CD's Go type for it has dropped zero values and respelt quantities. It is nil
	// if there is no such type, or Target does not decode.
	RoundTripped manifest.Map
	// DryRun is what the API server returns for Target. Only server-side diff reads it.
	DryRun manifest.Map
	Live   manifest.Map
	// Schema says how the lists of a custom resource merge. It may be nil.
	Schema *schema.Schema
	// HasStatus is set if the status is compared too.
	HasStatus bool
	// Changes holds what is known of how Live came to differ from Target.
	Changes []admit.Change
}

// Predicted returns the sides of a manifest and of what admission makes of it.
func Predicted(target manifest.Object, outcome admit.Outcome) Sides {
	sides := Sides{
		Target:    target,
		DryRun:    outcome.Admitted,
		Live:      outcome.Live,
		Schema:    outcome.Schema,
		HasStatus: outcome.HasStatus,
		Changes:   outcome.Changes,
	}
	stopsDecoding := func(v admit.Violation) bool { return v.Kind == admit.UnknownField || v.Kind == admit.WrongType }
	if hasGoType(target) && !slices.ContainsFunc(outcome.Violations, stopsDecoding) {
		sides.RoundTripped = outcome.Stored
	}
	return sides
}

func hasGoType(object manifest.Object) bool {
	return builtin.IsTyped(object.APIVersion(), object.Kind())
}

// Target returns an object as Argo CD hands it to the cluster, as far as that can matter: its tracking mark fills an
// empty map, and nothing is made of a null in the metadata.
func Target(object manifest.Object, settings *argocd.Settings) manifest.Object {
	for key, value := range manifest.MapAt(object, "metadata") {
		if !manifest.IsZero(value) {
			continue
		}
		label, annotates := settings.Tracking()
		holdsMark := key == "annotations" && annotates || key == "labels" && label != ""
		isMarked := holdsMark && object.GroupKind() != manifest.CRD
		if isMarked || value == nil || key == "namespace" {
			object = manifest.Remove(object, manifest.Pointer("metadata", key))
		}
	}
	return object
}

// Result is the two sides as Argo CD shows them, and where they differ.
type Result struct {
	Desired, Live manifest.Map
	Fields        []string
}

// Compare returns Argo CD's diff.
func Compare(sides Sides, options Options) Result {
	return newComparison(sides, options.Settings).compare(options.Mode, options.Ignores)
}

// comparison is one pair of sides, which may be compared in several ways.
type comparison struct {
	Sides
	settings *argocd.Settings
	kind     manifest.GroupKind
	// typed is set if Argo CD has a Go type for the kind.
	typed bool
	// mergeType is Schema as a structured merge needs it. It is made on first use.
	mergeType *typed.ParseableType
}

func newComparison(sides Sides, settings *argocd.Settings) *comparison {
	return &comparison{Sides: sides, settings: settings, kind: sides.Target.GroupKind(), typed: hasGoType(sides.Target)}
}

func (c *comparison) compare(mode Mode, ignores []argocd.Ignore) Result {
	desired := manifest.Map(c.Target)
	if mode == ServerSide {
		desired = c.DryRun
	} else if c.RoundTripped != nil {
		desired = c.RoundTripped
	}
	desired, live := c.withoutManaged(desired, c.Live, ignores)
	desired, live = c.normalize(desired, ignores), c.normalize(live, ignores)
	var merged manifest.Map
	if mode != ClientSide {
		merged = c.structuredMerge(desired, live, mode)
	}
	if merged == nil {
		merged, _ = c.threeWay(c.normalize(c.Target, ignores), desired, live) // Nothing is then known to differ.
	}
	return Result{Desired: merged, Live: live, Fields: wholeItems(manifest.Differences(merged, live), merged)}
}

// wholeItems names a list item in place of its fields if every one of them differs: it is then another item.
func wholeItems(fields []string, desired manifest.Map) []string {
	differs := map[string]bool{}
	for _, field := range fields {
		for ; field != ""; field = manifest.Parent(field) {
			differs[field] = true
		}
	}
	isOtherItem := func(item string) bool {
		list, _ := manifest.Lookup(desired, manifest.Parent(item))
		value, _ := manifest.Lookup(desired, item)
		entries, _ := value.(manifest.Map)
		if !isList(list) || len(entries) < 2 {
			return false
		}
		for key := range entries {
			if !differs[item+manifest.Pointer(key)] {
				return false
			}
		}
		return true
	}
	var coarse []string
	for _, field := range fields {
		for item := manifest.Parent(field); item != ""; item = manifest.Parent(item) {
			if isOtherItem(item) {
				field = item
			}
		}
		coarse = append(coarse, field)
	}
	return slices.Compact(coarse)
}
