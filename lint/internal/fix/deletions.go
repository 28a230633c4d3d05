package fix

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/sift"
)

// objectName names an object from one state to the next. Several may have one name.
type objectName struct {
	application string
	fleet.Key
}

func nameOf(object *fleet.Object) objectName {
	if object.Owner == nil {
		return objectName{Key: object.Resource()}
	}
	return objectName{object.Owner.Name(), object.Resource()}
}

func objectsByName(f *fleet.Fleet) map[objectName][]*fleet.Object {
	objects := map[objectName][]*fleet.Object{}
	for _, app := range f.All() {
		for _, object := range append(slices.Clip(app.Objects), app.Manifest) {
			if name := nameOf(object); !slices.Contains(objects[name], object) {
				objects[name] = append(objects[name], object)
			}
		}
	}
	return objects
}

// deletion is a field that some objects of a kind are to lose.
type deletion struct{ kind, field string }

// checkDeletions objects if a deleted field is still there, or is gone from more objects than it was meant to be.
func (h *hearing) checkDeletions() {
	after := objectsByName(h.after.Fleet)
	// meant holds the fingerprint for each object that is to lose a field.
	meant := map[deletion]map[objectName]string{}
	for _, finding := range h.batch {
		for object, field := range deletedFields(finding) {
			name, key := nameOf(object), deletion{object.GroupKind().Kind, field}
			if allHave(after[name], field) {
				const objection = "deleting the field would let another value through, from a base or a chart's defaults"
				h.object([]string{finding.Fingerprint}, objection)
			}
			if meant[key] == nil {
				meant[key] = map[objectName]string{}
			}
			meant[key][name] = finding.Fingerprint
		}
	}
	h.checkBystanders(meant, after)
}

// deletedFields yields what a finding's edits delete, but for list items, whose places others take.
func deletedFields(finding sift.Finding) iter.Seq2[*fleet.Object, string] {
	return func(yield func(*fleet.Object, string) bool) {
		for made := range editsOf(finding.Occurrences) {
			holder, _ := manifest.Lookup(made.Object.Body, manifest.Parent(made.Field))
			_, isItem := holder.([]any)
			if made.Action == edit.Delete && !isItem && !yield(made.Object, made.Field) {
				return
			}
		}
	}
}

// allHave asks of every namesake, as any of them may be the edited one.
func allHave(namesakes []*fleet.Object, field string) bool {
	return len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(object *fleet.Object) bool {
		value, _ := manifest.Lookup(object.Body, field)
		return value == nil
	})
}

// checkBystanders objects to taking a value from an object that only shares the text: the replicas of a base, say,
// where one overlay has an autoscaler and another has none.
func (h *hearing) checkBystanders(meant map[deletion]map[objectName]string, after map[objectName][]*fleet.Object) {
	objections := map[string][]string{}
	for name, before := range objectsByName(h.before.Fleet) {
		for key, fingerprints := range meant {
			isBystander := key.kind == name.Kind && fingerprints[name] == ""
			if isBystander && holders(after[name], key.field) < holders(before, key.field) {
				objection := fmt.Sprintf("the edit would also take the field from %s of %s, which has no such finding",
					name.Label(), name.application)
				objections[objection] = slices.AppendSeq(objections[objection], maps.Values(fingerprints))
			}
		}
	}
	for _, objection := range manifest.SortedKeys(objections) {
		h.object(objections[objection], objection)
	}
}

func holders(objects []*fleet.Object, field string) (count int) {
	for _, object := range objects {
		if value, _ := manifest.Lookup(object.Body, field); holdsSomething(value) {
			count++
		}
	}
	return count
}

// holdsSomething reports whether a value is more than a zero value, or a block of them.
func holdsSomething(value any) bool {
	if block, isMap := value.(manifest.Map); isMap {
		return slices.ContainsFunc(slices.Collect(maps.Values(block)), holdsSomething)
	}
	return !manifest.IsZero(value)
}
