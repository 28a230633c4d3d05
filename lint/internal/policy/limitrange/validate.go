package limitrange

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// consumer is a container, a pod or a claim.
type consumer struct {
	kind             corev1.LimitType
	requests, limits corev1.ResourceList
	// fields point at the resources stanzas that the quantities come from.
	fields []string
}

// Validate holds a new pod, or a claim, to the range's bounds.
func (r *Range) Validate(request policy.Request) policy.Verdict {
	var verdict policy.Verdict
	consumers := consumersOf(request)
	if r.incomplete && len(consumers) > 0 {
		verdict.AddUnknown(r.ref(), policy.Missing{Kind: policy.MissingDefinition})
		return verdict
	}
	for i, item := range r.items {
		for _, c := range consumers {
			if c.kind == item.Type {
				verdict.Add(r.check(request.Object, c, i))
			}
		}
	}
	return verdict
}

func consumersOf(request policy.Request) []consumer {
	// What does not decode is refused before any policy sees it.
	switch request.Body.GroupKind() {
	case policy.Claim:
		if claim, err := policy.Decode[corev1.PersistentVolumeClaim](request.Object); err == nil {
			return []consumer{{
				kind:     corev1.LimitTypePersistentVolumeClaim,
				requests: claim.Spec.Resources.Requests,
				fields:   []string{"/spec/resources"},
			}}
		}
	case policy.Pod:
		if pod, err := policy.Decode[corev1.Pod](request.Object); err == nil && request.Old == nil {
			return podConsumers(pod)
		}
	}
	return nil
}

func podConsumers(pod *corev1.Pod) []consumer {
	whole := consumer{
		kind:     corev1.LimitTypePod,
		requests: resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{ExcludeOverhead: true}),
		limits:   resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{ExcludeOverhead: true}),
	}
	if pod.Spec.Resources != nil {
		whole.fields = []string{"/spec/resources"}
	}
	var all []consumer
	for _, container := range policy.Containers(pod) {
		field := container.Field + "/resources"
		whole.fields = append(whole.fields, field)
		resources := container.Resources
		all = append(all, consumer{corev1.LimitTypeContainer, resources.Requests, resources.Limits, []string{field}})
	}
	return append(all, whole)
}

// breach is how a consumer is out of bounds. Its side is "requests" or "limits".
type breach struct{ side, message string }

// check holds a consumer to one item of the range.
func (r *Range) check(object policy.Object, c consumer, index int) policy.Verdict {
	var verdict policy.Verdict
	item := r.items[index]
	bounds := []struct {
		name       string
		quantities corev1.ResourceList
		test       func(corev1.ResourceName, resource.Quantity) *breach
	}{
		{"min", item.Min, c.belowMinimum},
		{"max", item.Max, c.aboveMaximum},
		{"maxLimitRequestRatio", item.MaxLimitRequestRatio, c.aboveRatio},
	}
	for _, bound := range bounds {
		for _, name := range slices.Sorted(maps.Keys(bound.quantities)) {
			if missing := c.unknowns(object, name); len(missing) > 0 {
				verdict.AddUnknown(r.ref(), missing...)
				continue
			}
			found := bound.test(name, bound.quantities[name])
			if found == nil || len(c.fields) == 0 {
				continue
			}
			source := manifest.Index("/spec/limits", index) + manifest.Pointer(bound.name, string(name))
			verdict.Denials = append(verdict.Denials, policy.Denial{
				Policy:  r.ref(),
				Rule:    bound.name + "." + string(name),
				Message: found.message,
				Fields:  []string{c.fields[0] + manifest.Pointer(found.side, string(name))},
				Sources: []policy.Source{{Key: r.key, Field: source}},
			})
		}
	}
	return verdict
}

func (c consumer) unknowns(object policy.Object, name corev1.ResourceName) []policy.Missing {
	var missing []policy.Missing
	for _, field := range c.fields {
		missing = append(missing, object.UnknownAt(field+manifest.Pointer("requests", string(name)))...)
		missing = append(missing, object.UnknownAt(field+manifest.Pointer("limits", string(name)))...)
	}
	return missing
}

func (c consumer) belowMinimum(name corev1.ResourceName, minimum resource.Quantity) *breach {
	rule := fmt.Sprintf("minimum %s usage per %s is %s", name, c.kind, &minimum)
	request, hasRequest := c.requests[name]
	limit, hasLimit := c.limits[name]
	switch {
	case !hasRequest:
		return &breach{"requests", rule + ".  No request is specified"}
	case exceeds(minimum, request):
		return &breach{"requests", rule + ", but request is " + request.String()}
	case hasLimit && exceeds(minimum, limit):
		return &breach{"limits", rule + ", but limit is " + limit.String()}
	}
	return nil
}

func (c consumer) aboveMaximum(name corev1.ResourceName, maximum resource.Quantity) *breach {
	rule := fmt.Sprintf("maximum %s usage per %s is %s", name, c.kind, &maximum)
	request, hasRequest := c.requests[name]
	limit, hasLimit := c.limits[name]
	isClaim := c.kind == corev1.LimitTypePersistentVolumeClaim
	switch {
	case isClaim && !hasRequest:
		return &breach{"requests", rule + ".  No request is specified"}
	case !isClaim && !hasLimit:
		return &breach{"limits", rule + ".  No limit is specified"}
	case exceeds(limit, maximum):
		return &breach{"limits", rule + ", but limit is " + limit.String()}
	case exceeds(request, maximum):
		return &breach{"requests", rule + ", but request is " + request.String()}
	}
	return nil
}

func (c consumer) aboveRatio(name corev1.ResourceName, maximum resource.Quantity) *breach {
	if c.kind == corev1.LimitTypePersistentVolumeClaim {
		return nil
	}
	rule := fmt.Sprintf("%s max limit to request ratio per %s is %s", name, c.kind, &maximum)
	request := c.requests[name]
	limit := c.limits[name]
	if request.IsZero() {
		return &breach{"requests", rule + ", but no request is specified or request is 0"}
	}
	if limit.IsZero() {
		return &breach{"limits", rule + ", but no limit is specified or limit is 0"}
	}
	ratio := thousandths(limit) / thousandths(request)
	if ratio*1000 > thousandths(maximum) {
		return &breach{"limits", fmt.Sprintf("%s, but provided ratio is %f", rule, ratio)}
	}
	return nil
}

// exceeds compares as the server does, to the thousandth.
func exceeds(a, b resource.Quantity) bool { return thousandths(a) > thousandths(b) }

func thousandths(quantity resource.Quantity) float64 {
	if quantity.Value() > resource.MaxMilliValue {
		return quantity.AsApproximateFloat64() * 1000
	}
	return float64(quantity.MilliValue())
}
