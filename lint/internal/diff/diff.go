// Package diff compares a manifest with what the cluster will hold, as Argo CD does, and says what causes each
// difference.
package diff

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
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

// Outcome is the two sides of Argo CD's diff, and where they differ.
type Outcome struct {
	Desired, Live manifest.Map
	Fields        []string
}

// comparison is one object against one prediction.
type comparison struct {
	*cluster.Prediction
	settings *argocd.Settings
	kind     manifest.GroupKind
	// target is the manifest, and typed whether Argo CD has a Go type for it.
	target manifest.Object
	typed  bool
	// comparesStatus is set where the status can differ.
	comparesStatus bool
}

// Target returns an object as Argo CD hands it to the cluster, as far as that can matter: its tracking mark fills an
// empty map, and nothing is made of a null in the metadata.
func Target(object manifest.Object, settings *argocd.Settings) manifest.Object {
	for key, value := range manifest.MapAt(object, "metadata") {
		if !manifest.IsZero(value) {
			continue
		}
		label, annotates := settings.Tracking()
		isMarked := object.GroupKind() != manifest.CRD && (key == "annotations" && annotates || key == "labels" && label != "")
		if isMarked || value == nil || key == "namespace" {
			object = manifest.Remove(object, manifest.Pointer("metadata", key))
		}
	}
	return object
}

// roundTrips reports whether Argo CD can pass the manifest through its Go type, which drops zero values and respells
// quantities as the API server does.
func (c *comparison) roundTrips() bool {
	return c.typed && !slices.ContainsFunc(c.Faults, func(f cluster.Fault) bool { return f.Kind == cluster.UnknownField || f.Kind == cluster.WrongType })
}

// canShow reports whether a change, were it the only one, could make a difference in a mode.
func (c *comparison) canShow(change cluster.Change, mode Mode) bool {
	switch {
	case change.Kind == cluster.Defaulted:
		return mode == StructuredMerge && change.Atomic || mode == ServerSide && change.ByArgoCD && change.Atomic || mode == ClientSide && manifest.Has(c.target, change.Field)
	case mode == ServerSide:
		return change.Stage == mutator.Controller
	}
	return change.Mutator != nil || change.Stage == mutator.Controller || !c.roundTrips()
}

func (c *comparison) compare(mode Mode, ignores []argocd.Ignore) Outcome {
	desired, live := manifest.Map(c.target), c.Live
	if mode == ServerSide {
		desired = c.Admitted
	} else if c.roundTrips() {
		desired = c.Stored
	}
	desired, live = c.withoutManaged(desired, live, ignores)
	desired, live = c.normalize(desired, ignores), c.normalize(live, ignores)
	var result manifest.Map
	if mode != ClientSide {
		result = c.structuredMerge(desired, live, mode)
	}
	if result == nil {
		result = c.threeWay(c.normalize(c.target, ignores), desired, live)
	}
	return Outcome{Desired: result, Live: live, Fields: wholeItems(manifest.Differences(result, live), result)}
}

// wholeItems names a list item in place of its fields if every one of them differs: it is then another item.
func wholeItems(fields []string, desired manifest.Map) []string {
	var coarse []string
	for _, field := range fields {
		for item := manifest.Parent(field); item != ""; item = manifest.Parent(item) {
			list, _ := manifest.Lookup(desired, manifest.Parent(item))
			value, _ := manifest.Lookup(desired, item)
			entries, _ := value.(manifest.Map)
			isAlike := func(key string) bool {
				return !slices.ContainsFunc(fields, func(other string) bool { return manifest.Within(other, item+manifest.Pointer(key)) })
			}
			if isList(list) && len(entries) > 1 && !slices.ContainsFunc(manifest.SortedKeys(entries), isAlike) {
				field = item
			}
		}
		coarse = append(coarse, field)
	}
	return slices.Compact(coarse)
}

func isTyped(object manifest.Object) bool { return builtin.IsTyped(object.APIVersion(), object.Kind()) }
