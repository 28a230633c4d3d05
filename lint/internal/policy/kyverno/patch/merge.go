package patch

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

const directive = "$patch"

// Merge applies a strategic merge patch as Kyverno does, which is Kustomize's way: the items that a patch names move to
// the front of their list. Kustomize's own code is not used, because it keeps its schema in a global that renders change.
func Merge(object manifest.Object, patch manifest.Map, budget *value.Budget) manifest.Object {
	var meta strategicpatch.LookupPatchMeta
	if typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(object.APIVersion(), object.Kind())); err == nil {
		meta, _ = strategicpatch.NewPatchMetaFromStruct(typed)
	}
	return merger{budget}.mergeMap(object, patch, meta)
}

type merger struct{ budget *value.Budget }

// mergeMap takes a nil meta for a value without a schema, whose lists are replaced.
func (m merger) mergeMap(current, patch manifest.Map, meta strategicpatch.LookupPatchMeta) manifest.Map {
	result := manifest.Map{}
	if patch[directive] != "replace" && m.budget.Spend(len(current)) {
		maps.Copy(result, current)
	}
	for key, change := range patch {
		switch change := change.(type) {
		case nil:
			delete(result, key)
		case manifest.Map:
			if change[directive] == "delete" {
				delete(result, key)
				continue
			}
			var inner strategicpatch.LookupPatchMeta
			if meta != nil {
				inner, _, _ = meta.LookupPatchMetadataForStruct(key)
			}
			result[key] = m.mergeMap(manifest.MapAt(result, key), change, inner)
		case []any:
			result[key] = m.mergeList(manifest.List(result, key), change, meta, key)
		default:
			result[key] = change
		}
	}
	delete(result, directive)
	return result
}

func (m merger) mergeList(current, patch []any, parent strategicpatch.LookupPatchMeta, key string) []any {
	isReplacement := func(item any) bool { return value.Equal(item, manifest.Map{directive: "replace"}) }
	if slices.ContainsFunc(patch, isReplacement) {
		return slices.DeleteFunc(slices.Clone(patch), isReplacement)
	}
	if parent == nil {
		return patch
	}
	meta, how, err := parent.LookupPatchMetadataForSlice(key)
	merges := err == nil && slices.Contains(how.GetPatchStrategies(), "merge")
	if !merges || !m.budget.Spend(len(patch)*(len(current)+len(patch))) {
		return patch
	}
	result := []any{}
	rest := slices.Clone(current)
	for i, item := range patch {
		isSame := func(other any) bool { return isSameItem(item, other, how.GetPatchMergeKey()) }
		if slices.ContainsFunc(patch[:i], isSame) {
			continue
		}
		var existing manifest.Map
		if at := slices.IndexFunc(rest, isSame); at >= 0 {
			existing, _ = rest[at].(manifest.Map)
			rest = slices.Delete(rest, at, at+1)
		}
		change, isMap := item.(manifest.Map)
		switch {
		case !isMap:
			result = append(result, item)
		case change[directive] != "delete":
			result = append(result, m.mergeMap(existing, change, meta))
		}
	}
	return append(result, rest...)
}

func isSameItem(a, b any, mergeKey string) bool {
	left, _ := a.(manifest.Map)
	right, _ := b.(manifest.Map)
	if mergeKey == "" || left[mergeKey] == nil {
		return value.Equal(a, b)
	}
	// Ports have their protocol as a second key.
	protocolsDiffer := left["protocol"] != nil && right["protocol"] != nil && !value.Equal(left["protocol"], right["protocol"])
	return value.Equal(left[mergeKey], right[mergeKey]) && !protocolsDiffer
}
