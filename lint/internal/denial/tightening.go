package denial

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Tightening is the edit to a policy that has an object refused which the base revision let through.
type Tightening struct {
	Place
	Kind TighteningKind
}

// TighteningKind is what an edit does to a policy.
type TighteningKind int

// The kinds.
const (
	// Enforced is a policy that only audited or warned.
	Enforced TighteningKind = iota + 1
	Added
	Edited
)

// modeKeys are those by which the engines are told to refuse.
var modeKeys = []string{
	"validationFailureAction", "validationFailureActionOverrides", "failureAction", "failureActionOverrides",
	"validationActions", "enforcementAction", "scopedEnforcementActions", "pod-security.kubernetes.io/enforce",
}

// tighteningOf returns the edit to blame for a denial, or nil if that may be the object's own. A change of mode takes the
// blame for a changed object too, so that its finding has all that is refused from now on.
func tighteningOf(d Denial, change *fleet.Pairing) *Tightening {
	var found *Tightening
	for _, place := range d.Places {
		before := change.Earlier(place.Object)
		if before == nil {
			found = firstOf(found, Tightening{Place{place.Object, statedMode(place)}, Added})
			continue
		}
		for _, field := range manifest.Differences(manifest.Map(before.Body), manifest.Map(place.Object.Body)) {
			if !bearsOn(field, place) {
				continue
			}
			if setsMode(field) {
				return &Tightening{Place{place.Object, field}, Enforced}
			}
			found = firstOf(found, Tightening{Place{place.Object, field}, Edited})
		}
	}
	before := change.Earlier(d.Object)
	if before == nil || !manifest.Equal(manifest.Map(before.Body), manifest.Map(d.Object.Body)) {
		return nil
	}
	return found
}

// firstOf keeps the edit that was found first.
func firstOf(first *Tightening, next Tightening) *Tightening {
	if first != nil {
		return first
	}
	return &next
}

// bearsOn leaves out metadata, unless the denial reads it there, and the other rules of one of Kyverno's policies.
func bearsOn(field string, source Place) bool {
	const rules = "/spec/rules/"
	if strings.HasPrefix(field, rules) && strings.HasPrefix(source.Field, rules) {
		return manifest.Keys(field)[2] == manifest.Keys(source.Field)[2]
	}
	if source.Object.GroupKind() == manifest.Application {
		return manifest.Overlap(field, manifest.Parent(source.Field))
	}
	return !manifest.Within(field, "/metadata") || manifest.Overlap(field, manifest.Parent(source.Field)) && source.Field != "/kind"
}

func setsMode(field string) bool {
	return slices.ContainsFunc(manifest.Keys(field), func(key string) bool { return slices.Contains(modeKeys, key) })
}

// statedMode returns the field that sets the mode at a place or around it, or else the object's name.
func statedMode(place Place) string {
	for at := place.Field; at != ""; at = manifest.Parent(at) {
		for _, key := range modeKeys {
			if field := at + manifest.Pointer(key); manifest.Has(place.Object.Body, field) {
				return field
			}
		}
	}
	return "/metadata/name"
}
