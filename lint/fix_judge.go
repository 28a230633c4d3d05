package lint

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// verdict says whether a batch of fixes may stay.
type verdict struct {
	// objection is "" if it may.
	objection string
	// culprits holds the objections to the fixes that seem to be at fault, by fingerprint.
	culprits map[string]string
}

// blame rejects the batch, and the suspect if there is only one.
func (v *verdict) blame(suspects []string, objection string) {
	if v.objection = cmp.Or(v.objection, objection); len(suspects) == 1 {
		v.culprits[suspects[0]] = cmp.Or(v.culprits[suspects[0]], objection)
	}
}

func judge(before, after fixState, batch []Finding) verdict {
	v := verdict{culprits: map[string]string{}}
	byIdentity, byApplication := map[identity][]string{}, map[string][]string{}
	fixed := map[*occurrence]bool{}
	objects, deleted := objectsByName(after.Repository), map[deletion]map[objectName]string{}
	for _, finding := range batch {
		for _, o := range finding.occurrences {
			id := o.identity()
			fixed[o] = true
			byIdentity[id] = appendMissing(byIdentity[id], finding.Fingerprint)
			byApplication[o.application] = appendMissing(byApplication[o.application], finding.Fingerprint)
			for object, field := range deletedFields(o) {
				// Of several objects with one name, any may be the edited one.
				if twins := objects[nameOfObject(object)]; len(twins) > 0 && !slices.ContainsFunc(twins, lacks(field)) {
					v.blame([]string{finding.Fingerprint}, "deleting the field would let another value through, from a base or a chart's defaults")
				}
				key := deletion{object.Kind, field}
				if deleted[key] == nil {
					deleted[key] = map[objectName]string{}
				}
				deleted[key][nameOfObject(object)] = finding.Fingerprint
			}
		}
	}
	v.blameSideEffects(deleted, objectsByName(before.Repository), objects)
	others, _ := split(before.reported, func(o *occurrence) bool { return fixed[o] })
	unmatched, gone := pairOff(after.reported, others, (*occurrence).identity)
	// An edit may change the text that a neighbouring finding's cause quotes.
	unmatched, _ = pairOff(unmatched, gone, (*occurrence).subject)
	for _, o := range unmatched {
		message := strings.ReplaceAll(o.Message, "{apps}", o.application)
		if suspects := byIdentity[o.identity()]; len(suspects) > 0 {
			v.blame(suspects, "the edit would leave this: "+message)
		} else if o.Severity != Note || batch[0].Severity == Note { // A note is a fair price for something worse.
			v.blame(byApplication[o.application], fmt.Sprintf("the edit would bring %s: %s", o.rule.ID, message))
		}
	}
	for _, name := range lessCovered(before, after) {
		v.blame(byApplication[name], "after the edit less of "+name+" would render")
	}
	return v
}

// lessCovered names the Applications that are gone, render fewer objects or have more gaps.
func lessCovered(before, after fixState) []string {
	// Both hold the change from before to after.
	objects, gaps := map[string]int{}, map[string]int{}
	for sign, state := range map[int]fixState{-1: before, 1: after} {
		for _, application := range slices.Concat(state.applications, state.sets) {
			objects[application.Name] += sign * (1 + len(application.Objects))
		}
		for _, checked := range state.result.Applications {
			gaps[checked.Name] += sign * len(checked.Gaps)
		}
	}
	var names []string
	for name, change := range objects {
		if change < 0 {
			names = append(names, name)
		}
	}
	for name, change := range gaps {
		if change > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type objectName struct {
	application string
	Resource
}

func nameOfObject(object *Object) objectName {
	if object.Application == nil {
		return objectName{Resource: object.Resource}
	}
	return objectName{object.Application.Name, object.Resource}
}

func objectsByName(r *Repository) map[objectName][]*Object {
	objects := map[objectName][]*Object{}
	for _, application := range slices.Concat(r.applications, r.sets) {
		for _, object := range append(slices.Clip(application.Objects), application.Manifest) {
			objects[nameOfObject(object)] = appendMissing(objects[nameOfObject(object)], object)
		}
	}
	return objects
}

// deletedFields yields what an occurrence's edits delete, but for list items, whose places others take.
func deletedFields(o *occurrence) iter.Seq2[*Object, string] {
	return func(yield func(*Object, string) bool) {
		for _, made := range o.Edits {
			object := cmp.Or(made.Object, o.Object)
			holder, _ := object.Get(manifest.Parent(made.Field))
			if _, isItem := holder.([]any); made.Action == Delete && !isItem && !yield(object, made.Field) {
				return
			}
		}
	}
}

func lacks(field string) func(*Object) bool {
	return func(object *Object) bool {
		value, _ := object.Get(field)
		return value == nil
	}
}

type deletion struct{ kind, field string }

// blameSideEffects objects to taking a value from an object that only shares the text: the replicas of a base, say,
// where one overlay has an autoscaler and another has none. meant holds the fingerprint for each object that is to lose one.
func (v *verdict) blameSideEffects(meant map[deletion]map[objectName]string, before, after map[objectName][]*Object) {
	objections := map[string][]string{}
	for name, twins := range before {
		for key, fingerprints := range meant {
			if key.kind == name.Kind && fingerprints[name] == "" && holders(after[name], key.field) < holders(twins, key.field) {
				objection := fmt.Sprintf("the edit would also take the field from %s of %s, which has no such finding", name.Resource, name.application)
				objections[objection] = appendMissing(objections[objection], slices.Collect(maps.Values(fingerprints))...)
			}
		}
	}
	for _, objection := range manifest.SortedKeys(objections) {
		v.blame(objections[objection], objection)
	}
}

func holders(objects []*Object, field string) (count int) {
	for _, object := range objects {
		if value, _ := object.Get(field); holdsSomething(value) {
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
