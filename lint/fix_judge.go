package lint

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// verdict says whether a batch of fixes may stay and, if not, the fingerprints of those that seem to be at fault.
type verdict struct {
	good     bool
	culprits map[string]bool
}

// blame rejects the batch, and the suspect if there is only one.
func (v *verdict) blame(suspects []string) {
	if v.good = false; len(suspects) == 1 {
		v.culprits[suspects[0]] = true
	}
}

func judge(before, after fixState, batch []Finding) verdict {
	v := verdict{good: true, culprits: map[string]bool{}}
	byIdentity, byApplication := map[identity][]string{}, map[string][]string{}
	allowed := map[identity]int{}
	for _, o := range before.reported {
		allowed[o.identity()]++
	}
	objects := objectsByName(after.Repository)
	for _, finding := range batch {
		for _, o := range finding.occurrences {
			id := o.identity()
			allowed[id]--
			byIdentity[id] = appendMissing(byIdentity[id], finding.Fingerprint)
			byApplication[o.application] = appendMissing(byApplication[o.application], finding.Fingerprint)
			if uncoversValue(o, objects) {
				v.blame([]string{finding.Fingerprint})
			}
		}
	}
	worst := worstSeverities(before.reported)
	for _, o := range after.reported {
		id := o.identity()
		if allowed[id]--; allowed[id] >= 0 && worst[id].AtLeast(o.Severity) {
			continue
		}
		if suspects := byIdentity[id]; len(suspects) > 0 {
			v.blame(suspects)
		} else {
			v.blame(byApplication[o.application])
		}
	}
	for _, name := range lessCovered(before, after) {
		v.blame(byApplication[name])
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

// uncoversValue reports whether deleting a field from a patch or values file let another value through from below.
func uncoversValue(o *occurrence, after map[objectName][]*Object) bool {
	return slices.ContainsFunc(o.Edits, func(made Edit) bool {
		object := cmp.Or(made.Object, o.Object)
		holder, _ := object.Get(manifest.Parent(made.Field))
		if _, isItem := holder.([]any); made.Action != Delete || isItem {
			return false
		}
		// Of several objects with one name, any may be the edited one.
		twins := after[nameOfObject(object)]
		return len(twins) > 0 && !slices.ContainsFunc(twins, func(twin *Object) bool {
			value, _ := twin.Get(made.Field)
			return value == nil
		})
	})
}
