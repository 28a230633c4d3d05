// Package limitrange gives pods the defaults of a namespace's LimitRanges, and holds pods and claims to their bounds.
package limitrange

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Kind is that of a LimitRange.
var Kind = manifest.GroupKind{Kind: "LimitRange"}

// Range is a LimitRange.
type Range struct {
	key   policy.Key
	items []corev1.LimitRangeItem
	// incomplete is set if some of its quantities are unknown.
	incomplete bool
}

// New reads a LimitRange.
func New(object manifest.Object) *Range {
	r := &Range{key: policy.KeyOf(object)}
	for _, entry := range manifest.Maps(object, "spec", "limits") {
		read := func(name string) corev1.ResourceList {
			list, complete := policy.Quantities(manifest.MapAt(entry, name))
			r.incomplete = r.incomplete || !complete
			return list
		}
		item := corev1.LimitRangeItem{
			Type:                 corev1.LimitType(manifest.String(entry, "type")),
			Min:                  read("min"),
			Max:                  read("max"),
			Default:              read("default"),
			DefaultRequest:       read("defaultRequest"),
			MaxLimitRequestRatio: read("maxLimitRequestRatio"),
		}
		// The API server fills in these defaults when it stores a LimitRange.
		item.Default = firstOf(item.Default, item.Max)
		item.DefaultRequest = firstOf(item.DefaultRequest, item.Default, item.Min)
		r.items = append(r.items, item)
	}
	return r
}

// firstOf merges lists. The first that has a resource gives its quantity.
func firstOf(lists ...corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	for _, list := range slices.Backward(lists) {
		maps.Copy(merged, list)
	}
	return merged
}

func (r *Range) ref() policy.Ref { return policy.Ref{Kind: Kind.Kind, Name: r.key.Name} }

// Mutate gives the containers of a new pod the requests and limits that they lack. The change is nil if there are none.
func (r *Range) Mutate(request policy.Request) (*policy.Change, policy.Verdict) {
	var verdict policy.Verdict
	if request.Body.GroupKind() != policy.Pod || request.Old != nil {
		return nil, verdict
	}
	if r.incomplete {
		verdict.AddUnknown(r.ref(), policy.Missing{Kind: policy.MissingDefinition})
		return nil, verdict
	}
	index := slices.IndexFunc(r.items, func(item corev1.LimitRangeItem) bool { return item.Type == corev1.LimitTypeContainer })
	if index < 0 {
		return nil, verdict
	}
	defaults := map[string]corev1.ResourceList{"limits": r.items[index].Default, "requests": r.items[index].DefaultRequest}
	pod := manifest.Map(request.Body)
	for _, list := range []string{"containers", "initContainers"} {
		for i := range manifest.List(pod, "spec", list) {
			for side, quantities := range defaults {
				for name, quantity := range quantities {
					field := manifest.Index("/spec/"+list, i) + manifest.Pointer("resources", side, string(name))
					if !manifest.Has(pod, field) {
						pod = manifest.Set(pod, field, quantity.String())
					}
				}
			}
		}
	}
	if manifest.Equal(pod, manifest.Map(request.Body)) {
		return nil, verdict
	}
	source := policy.Source{Key: r.key, Field: manifest.Index("/spec/limits", index)}
	return &policy.Change{Policy: r.ref(), Before: request.Body, After: pod, Sources: []policy.Source{source}}, verdict
}
