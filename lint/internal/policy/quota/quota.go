// Package quota holds the objects of a namespace to its ResourceQuotas.
//
// A quota's verdict on one object needs only that object. Whether all of them fit is a question for a Ledger.
package quota

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Kind is that of a ResourceQuota.
var Kind = manifest.GroupKind{Kind: "ResourceQuota"}

// Limits is what a Ledger needs of a quota.
type Limits struct {
	Key  policy.Key
	Hard corev1.ResourceList
}

// Quota is a ResourceQuota.
type Quota struct {
	Limits
	scopes []scope
	// incomplete is set if some of its quantities are unknown. The others still hold.
	incomplete bool
}

// New reads a ResourceQuota.
func New(object manifest.Object) *Quota {
	hard, complete := policy.Quantities(manifest.MapAt(object, "spec", "hard"))
	q := &Quota{Limits: Limits{policy.KeyOf(object), hard}, incomplete: !complete}
	for _, name := range manifest.Strings(object, "spec", "scopes") {
		q.scopes = append(q.scopes, scope{name: corev1.ResourceQuotaScope(name), operator: corev1.ScopeSelectorOpExists})
	}
	for _, expression := range manifest.Maps(object, "spec", "scopeSelector", "matchExpressions") {
		q.scopes = append(q.scopes, scope{
			name:     corev1.ResourceQuotaScope(manifest.String(expression, "scopeName")),
			operator: corev1.ScopeSelectorOperator(manifest.String(expression, "operator")),
			values:   manifest.Strings(expression, "values"),
		})
	}
	return q
}

func (q Limits) ref() policy.Ref { return policy.Ref{Kind: Kind.Kind, Name: q.Key.Name} }

func (q Limits) source(name corev1.ResourceName) []policy.Source {
	return []policy.Source{{Key: q.Key, Field: manifest.Pointer("spec", "hard", string(name))}}
}

// Charge is what one object takes from a quota.
type Charge struct {
	Quota   Limits
	Amounts map[corev1.ResourceName]amount
}

// Resources returns the names of those that the object takes.
func (c *Charge) Resources() []string {
	var names []string
	for name := range c.Amounts {
		names = append(names, string(name))
	}
	return names
}

// Validate judges a new object on its own, and returns its charge. That is nil if it is refused or takes nothing.
func (q *Quota) Validate(request policy.Request) (*Charge, policy.Verdict) {
	var verdict policy.Verdict
	u := usageOf(request)
	covered, missing := q.covers(u)
	if !covered {
		verdict.AddUnknown(q.ref(), missing...)
		return nil, verdict
	}
	if denial := q.unspecified(u); denial != nil {
		return nil, policy.Verdict{Denials: []policy.Denial{*denial}}
	}
	if q.incomplete {
		verdict.AddUnknown(q.ref(), policy.Missing{Kind: policy.MissingDefinition})
	}
	charge := &Charge{Quota: q.Limits, Amounts: map[corev1.ResourceName]amount{}}
	for _, name := range slices.Sorted(maps.Keys(q.Hard)) {
		if missing := u.unknowns(name); len(missing) > 0 {
			verdict.AddUnknown(q.ref(), missing...)
		} else if taken := u.amounts[name]; taken.Quantity.Sign() > 0 {
			charge.Amounts[name] = taken
		}
	}
	if len(charge.Amounts) == 0 {
		return nil, verdict
	}
	return charge, verdict
}

// mandatory lists the resources that every container must state if a quota limits them.
var mandatory = []corev1.ResourceName{"cpu", "limits.cpu", "limits.memory", "memory", "requests.cpu", "requests.memory"}

func (q *Quota) unspecified(u usage) *policy.Denial {
	if u.pod == nil || hasPodResources(u.pod) || len(u.object.UnknownAt("/spec/resources")) > 0 {
		return nil
	}
	denial := &policy.Denial{Policy: q.ref()}
	var complaints []string
	for _, name := range mandatory {
		if _, limited := q.Hard[name]; !limited {
			continue
		}
		side, resource := splitName(name)
		var containers []string
		for _, container := range policy.Containers(u.pod) {
			field := container.Field + manifest.Pointer("resources", side, string(resource))
			_, stated := sideOf(container.Resources, side)[resource]
			if !stated && len(u.object.UnknownAt(field)) == 0 {
				containers = append(containers, container.Name)
				denial.Fields = append(denial.Fields, field)
			}
		}
		if len(containers) == 0 {
			continue
		}
		if complaints == nil {
			denial.Rule = string(name)
			denial.Sources = q.source(name)
		}
		slices.Sort(containers)
		complaints = append(complaints, fmt.Sprintf("%s for: %s", name, strings.Join(containers, ",")))
	}
	if complaints == nil {
		return nil
	}
	denial.Message = fmt.Sprintf("failed quota: %s: must specify %s", q.Key.Name, strings.Join(complaints, "; "))
	return denial
}
