package denial

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/policy/chain"
	"github.com/synclint/synclint/lint/internal/policy/quota"
)

// books holds an account for each namespace that has a quota. One name may stand for several namespaces, on the clusters
// of different Argo CDs.
type books map[place][]*account

type place struct{ cluster, selector, namespace string }

// account is one namespace's use of its quotas.
type account struct {
	opener *fleet.App
	ledger quota.Ledger
	// charged holds the objects that were counted, so that one which two Applications render counts once.
	charged map[fleet.Key]bool
	takers  map[take][]*fleet.Object
}

// take names a resource of a quota.
type take struct{ quota, resource string }

func (b *books) accountOf(object *fleet.Object) *account {
	if *b == nil {
		*b = books{}
	}
	app := object.Owner
	at := place{app.Cluster.Key, app.Selector, object.Namespace}
	for _, a := range (*b)[at] {
		if fleet.Share(a.opener, app) == fleet.Shared {
			return a
		}
	}
	a := &account{opener: app, charged: map[fleet.Key]bool{}, takers: map[take][]*fleet.Object{}}
	(*b)[at] = append((*b)[at], a)
	return a
}

// charge adds an object's demands to its namespace, and returns a denial for each that does not fit.
func (b *books) charge(object *fleet.Object, demands []chain.Demand) []Denial {
	if len(demands) == 0 {
		return nil
	}
	a := b.accountOf(object)
	if a.charged[object.Resource()] {
		return nil
	}
	a.charged[object.Resource()] = true
	var denials []Denial
	// limit is how many copies got what they need first: a pod without its claim is not created.
	limit := -1
	for _, demand := range demands {
		copies := demand.Copies
		if limit >= 0 {
			copies = min(copies, limit)
		}
		shortfall := a.admit(object, demand, copies)
		if shortfall != nil {
			limit = shortfall.Admitted
			denials = append(denials, a.denial(object, demand, shortfall))
		}
	}
	return denials
}

func isTransient(object *fleet.Object, demand chain.Demand) bool {
	return demand.Transient || object.Timing.Hook
}

func (a *account) admit(object *fleet.Object, demand chain.Demand, copies int) *quota.Shortfall {
	if isTransient(object, demand) {
		return a.ledger.Try(demand.Charges, copies)
	}
	shortfall := a.ledger.Take(demand.Charges, copies)
	if shortfall != nil && shortfall.Admitted == 0 {
		return shortfall
	}
	for _, charge := range demand.Charges {
		for _, resource := range charge.Resources() {
			key := take{charge.Quota.Key.Name, resource}
			a.takers[key] = append(a.takers[key], object)
		}
	}
	return shortfall
}

func (a *account) denial(object *fleet.Object, demand chain.Demand, shortfall *quota.Shortfall) Denial {
	d := Denial{
		Violation: chain.Violation{Denial: shortfall.Denial, Subject: demand.Subject},
		Object:    object,
		Admitted:  shortfall.Admitted,
		Copies:    demand.Copies,
	}
	d.Fields = nil
	if shortfall.Admitted > 0 {
		d.Fields = []string{"/spec/replicas"}
	}
	for _, field := range shortfall.Fields {
		d.Fields = append(d.Fields, demand.Template+field)
	}
	for _, taker := range a.takers[take{shortfall.Policy.Name, shortfall.Rule}] {
		if taker != object && !slices.Contains(d.Sharers, taker) {
			d.Sharers = append(d.Sharers, taker)
		}
	}
	// What ends by itself may have its turn before another Application syncs.
	other := slices.IndexFunc(d.Sharers, func(taker *fleet.Object) bool { return taker.Owner != object.Owner })
	if other >= 0 && isTransient(object, demand) {
		d.Doubts = append(d.Doubts, doubt.OnceSynced.Of(d.Sharers[other].Owner.Name()))
	}
	return d
}
