package quota

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/synclint/synclint/lint/internal/policy"
)

// Ledger adds up what the objects of one namespace take from its quotas. The zero value is an empty namespace.
type Ledger struct {
	used map[policy.Key]corev1.ResourceList
}

// Shortfall says that not all copies of an object fit.
type Shortfall struct {
	policy.Denial
	// Admitted is how many do.
	Admitted int
}

// Take admits as many copies of an object as all its quotas have room for. It returns nil if that is all of them.
func (l *Ledger) Take(charges []*Charge, copies int) *Shortfall {
	admitted := l.room(charges, copies)
	for _, charge := range charges {
		used := l.usedOf(charge.Quota)
		for name, taken := range charge.Amounts {
			used[name] = plus(used[name], taken.Quantity, admitted)
		}
	}
	if admitted == copies {
		return nil
	}
	return &Shortfall{Denial: l.refusal(charges, 0), Admitted: admitted}
}

// Try is Take for what soon ends, and so gives back what it took.
func (l *Ledger) Try(charges []*Charge, copies int) *Shortfall {
	admitted := l.room(charges, copies)
	if admitted == copies {
		return nil
	}
	return &Shortfall{Denial: l.refusal(charges, admitted), Admitted: admitted}
}

// room returns how many of the copies fit.
func (l *Ledger) room(charges []*Charge, copies int) int {
	return sort.Search(copies, func(before int) bool {
		return slices.ContainsFunc(charges, func(charge *Charge) bool { return len(l.exceeded(charge, before)) > 0 })
	})
}

// exceeded returns the resources that have no room for an object, after some copies of it.
func (l *Ledger) exceeded(charge *Charge, before int) []corev1.ResourceName {
	used := l.usedOf(charge.Quota)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(charge.Amounts)), func(name corev1.ResourceName) bool {
		total := plus(used[name], charge.Amounts[name].Quantity, before+1)
		return total.Cmp(charge.Quota.Hard[name]) <= 0
	})
}

// refusal is what the server says to the first copy that does not fit.
func (l *Ledger) refusal(charges []*Charge, before int) policy.Denial {
	charge := charges[slices.IndexFunc(charges, func(charge *Charge) bool { return len(l.exceeded(charge, before)) > 0 })]
	q := charge.Quota
	names := l.exceeded(charge, before)
	denial := policy.Denial{Policy: q.ref(), Rule: string(names[0]), Kind: policy.Exhausted, Sources: q.source(names[0])}
	var requested, used, limited []string
	for _, name := range names {
		taken := charge.Amounts[name]
		requested = append(requested, show(name, taken.Quantity))
		used = append(used, show(name, plus(l.usedOf(q)[name], taken.Quantity, before)))
		limited = append(limited, show(name, q.Hard[name]))
		denial.Fields = append(denial.Fields, taken.Fields...)
	}
	denial.Message = fmt.Sprintf("exceeded quota: %s, requested: %s, used: %s, limited: %s",
		q.Key.Name, strings.Join(requested, ","), strings.Join(used, ","), strings.Join(limited, ","))
	return denial
}

func (l *Ledger) usedOf(q Limits) corev1.ResourceList {
	if l.used == nil {
		l.used = map[policy.Key]corev1.ResourceList{}
	}
	if l.used[q.Key] == nil {
		// Every namespace gets the ConfigMap kube-root-ca.crt and the ServiceAccount default.
		one := resource.MustParse("1")
		l.used[q.Key] = corev1.ResourceList{"configmaps": one, "count/configmaps": one, "count/serviceaccounts": one}
	}
	return l.used[q.Key]
}

func plus(sum, each resource.Quantity, times int) resource.Quantity {
	total := each.DeepCopy()
	total.Mul(int64(times))
	total.Add(sum)
	return total
}

func show(name corev1.ResourceName, quantity resource.Quantity) string {
	return string(name) + "=" + quantity.String()
}
