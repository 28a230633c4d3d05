package quota

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/synclint/synclint/lint/internal/policy"
)

// scope is one condition on the objects that a quota counts.
type scope struct {
	name     corev1.ResourceQuotaScope
	operator corev1.ScopeSelectorOperator
	values   []string
}

// covers reports whether a quota counts an object. If that cannot be told, it returns false and what is missing.
func (q *Quota) covers(u usage) (bool, []policy.Missing) {
	var missing []policy.Missing
	for _, s := range q.scopes {
		holds, fields := s.holds(u)
		before := len(missing)
		for _, field := range fields {
			missing = append(missing, u.object.UnknownAt(field)...)
		}
		if !holds && len(missing) == before {
			return false, nil
		}
	}
	return len(missing) == 0, missing
}

// holds reports whether an object is in the scope, and which fields say so.
func (s scope) holds(u usage) (bool, []string) {
	if u.claim != nil && s.name == corev1.ResourceQuotaScopeVolumeAttributesClass {
		class := ""
		if u.claim.Spec.VolumeAttributesClassName != nil {
			class = *u.claim.Spec.VolumeAttributesClassName
		}
		return s.selects(class), []string{"/spec/volumeAttributesClassName"}
	}
	if u.pod == nil {
		return false, nil
	}
	switch s.name {
	case corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating:
		terminating := u.pod.Spec.ActiveDeadlineSeconds != nil
		return terminating == (s.name == corev1.ResourceQuotaScopeTerminating), []string{"/spec/activeDeadlineSeconds"}
	case corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort:
		bestEffort := true
		var fields []string
		for _, name := range mandatory {
			taken := u.amounts[name]
			bestEffort = bestEffort && taken.Quantity.IsZero()
			fields = append(fields, taken.Fields...)
		}
		return bestEffort == (s.name == corev1.ResourceQuotaScopeBestEffort), fields
	case corev1.ResourceQuotaScopePriorityClass:
		return s.selects(u.pod.Spec.PriorityClassName), []string{"/spec/priorityClassName"}
	case corev1.ResourceQuotaScopeCrossNamespacePodAffinity:
		return hasCrossNamespaceAffinity(u.pod.Spec.Affinity), nil
	}
	return false, nil
}

func (s scope) selects(class string) bool {
	switch s.operator {
	case corev1.ScopeSelectorOpIn:
		return slices.Contains(s.values, class)
	case corev1.ScopeSelectorOpNotIn:
		return !slices.Contains(s.values, class)
	case corev1.ScopeSelectorOpDoesNotExist:
		return class == ""
	}
	return class != ""
}

func hasCrossNamespaceAffinity(affinity *corev1.Affinity) bool {
	if affinity == nil {
		return false
	}
	var terms []corev1.PodAffinityTerm
	for _, rules := range []*corev1.PodAffinity{affinity.PodAffinity, (*corev1.PodAffinity)(affinity.PodAntiAffinity)} {
		if rules == nil {
			continue
		}
		terms = append(terms, rules.RequiredDuringSchedulingIgnoredDuringExecution...)
		for _, weighted := range rules.PreferredDuringSchedulingIgnoredDuringExecution {
			terms = append(terms, weighted.PodAffinityTerm)
		}
	}
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		return len(term.Namespaces) > 0 || term.NamespaceSelector != nil
	})
}
