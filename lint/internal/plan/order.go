package plan

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Order is how a consumer stands to its provider. A lower one is better.
type Order int

// The orders.
const (
	// Ordered means that the provider is ready first.
	Ordered Order = iota
	// ByHand means that a person decides.
	ByHand
	// Unawaited means that the waves or steps are right, but that Argo CD is not set to wait for them.
	Unawaited
	// Racing means that the consumer may fail, and succeed on a retry.
	Racing
	// Reversed means that the provider waits for the consumer.
	Reversed
	// Unserved means that the sync which would bring the kind is refused, as the cluster lacks the kind.
	Unserved
)

// verdict is the order of one demand and one offer.
type verdict struct {
	order Order
	// first and then stand for the provider and the consumer in the sync that leads to both, if there is one.
	first, then *fleet.Object
	// steerable is set if an earlier wave on first would order them, given a gate.
	steerable bool
	doubt     doubt.Doubt
}

// judge orders a demand and an offer that descend from the same root.
func (p *Plan) judge(d *demand, o *offer) verdict {
	toConsumer, toProvider := d.app.Lineage, o.app.Lineage
	shared := 0
	for shared < min(len(toConsumer), len(toProvider)) && toConsumer[shared].App == toProvider[shared].App {
		shared++
	}
	toConsumer, toProvider = toConsumer[shared:], toProvider[shared:]
	var v verdict
	switch {
	case shared == 0:
		v.order = Racing
	case len(toConsumer) == 0:
		v = p.judgeWithin(d, o, toProvider)
	case len(toProvider) == 0:
		v = p.judgeBelow(d, o, toConsumer)
	default:
		v = p.judgeSiblings(d, o, toConsumer, toProvider)
	}
	isManual := func(l fleet.Link) bool { return !l.App.IsSet && !l.App.Automated() && !isRolling(l.App.Set()) }
	below := slices.Concat(toConsumer, toProvider, []fleet.Link{{App: d.app}})
	if (v.order == Racing || v.order == Unawaited) && slices.ContainsFunc(below, isManual) {
		v.order = ByHand
	}
	if i := slices.IndexFunc(toProvider, func(l fleet.Link) bool { return hasOtherParent(l.App) }); i >= 0 {
		v.doubt = cmp.Or(v.doubt, doubt.OtherParent.Of(toProvider[i].App.Name()))
	}
	return v
}

func hasOtherParent(app *fleet.App) bool {
	return len(app.Parents) > 2 || len(app.Parents) == 2 && !slices.Contains(app.Parents, app)
}

// passesHealth reports whether the health of the last Application of a way down reaches the first. An ApplicationSet
// is Healthy as soon as it has created its Applications, unless it rolls them out.
func (p *Plan) passesHealth(way []fleet.Link) bool {
	return !slices.ContainsFunc(way, func(l fleet.Link) bool { return l.App.IsSet && (!isRolling(l.App) || !p.Gate(l.App).On) })
}

// judgeWithin is for a provider that is the consumer itself, or below it by the way toProvider.
func (p *Plan) judgeWithin(d *demand, o *offer, toProvider []fleet.Link) verdict {
	v, at := verdict{first: o.object, then: d.objects[0], steerable: p.passesHealth(toProvider)}, o.at
	if len(toProvider) > 0 {
		v.first, at = toProvider[0].Object, momentOf(toProvider[0].Object)
	} else if !o.atRunTime {
		return verdict{}
	}
	switch order := at.compare(d.at); {
	case o.need == Kind && !d.skipsDryRun:
		v.order = Unserved
	case o.need == Webhook:
		if len(toProvider) == 0 && o.hook != nil && o.hook.registered.compare(d.at) < 0 && order > 0 {
			v.order = Reversed
		}
	case order > 0:
		v.order = Reversed
	case order == 0:
		v.order = Racing
	case len(toProvider) > 0:
		v.order = afterWait(v.steerable, p.Gate(d.app))
	}
	return v
}

func afterWait(steerable bool, gate Gate) Order {
	switch {
	case !steerable:
		return Racing
	case !gate.On:
		return Unawaited
	}
	return Ordered
}

// judgeBelow is for a consumer that is below its provider by the way toConsumer.
func (p *Plan) judgeBelow(d *demand, o *offer, toConsumer []fleet.Link) verdict {
	v, at := verdict{first: o.object, then: toConsumer[0].Object, steerable: o.object != nil}, o.at
	if o.object != nil && !o.atRunTime {
		at = p.pulledForward(o)
	}
	switch order := at.compare(momentOf(v.then)); {
	case order < 0 || order == 0 && !o.atRunTime || order > 0 && o.need == Webhook:
	case order > 0 && p.stalls(d, o.need, p.Gate(o.app), toConsumer):
		v.order, v.doubt = Reversed, p.Gate(o.app).Doubt
	default:
		v.order = Racing
	}
	return v
}

// pulledForward returns when a Namespace or CRD is really applied.
func (p *Plan) pulledForward(o *offer) moment {
	return p.applied.Get(o.app, func() map[*fleet.Object]moment {
		moments := map[*fleet.Object]moment{}
		for _, t := range slices.Backward(tasks(o.app)) {
			moments[t.object] = t.at
		}
		return moments
	})[o.object]
}

func (p *Plan) judgeSiblings(d *demand, o *offer, toConsumer, toProvider []fleet.Link) verdict {
	v := verdict{order: Racing, first: toProvider[0].Object, then: toConsumer[0].Object, steerable: p.passesHealth(toProvider)}
	parent := v.first.Owner
	if parent.IsSet && len(toProvider) > 1 && !applicationHealth(parent.Installation.Settings).On {
		v.steerable = false // The step would wait for an Application that does not wait for its own children.
	}
	gate, order := p.Gate(parent), momentOf(v.first).compare(momentOf(v.then))
	if steps := rollingSteps(parent); isRolling(parent) {
		first, then := stepOf(steps, v.first), stepOf(steps, v.then)
		if order = first - then; first < 0 || then < 0 {
			return verdict{order: ByHand}
		}
	} else if parent.IsSet {
		gate, order = Gate{}, cmp.Compare(annotatedWave(v.first), annotatedWave(v.then))
	} else if order < 0 && toProvider[0].App.IsSet {
		gate = Gate{On: true} // An ApplicationSet has a health check of its own.
	}
	switch {
	case order < 0:
		v.order = afterWait(v.steerable, gate)
	case order > 0 && o.need == Webhook:
		// What is applied before a webhook is registered does not meet it.
		v.order = Ordered
	case order > 0 && p.stalls(d, o.need, gate, toConsumer):
		v.order, v.doubt = Reversed, gate.Doubt
	}
	return v
}

// stalls reports whether a consumer that lacks what it needs holds up the parent at the top of the way down to it.
func (p *Plan) stalls(d *demand, need Need, gate Gate, way []fleet.Link) bool {
	if !gate.On || !p.passesHealth(way) {
		return false
	}
	if len(way) > 1 {
		// A Missing child does not count against its parent.
		return applicationHealth(d.app.Installation.Settings).needsSync
	}
	if gate.needsSync {
		return true
	}
	if need == Kind && !d.skipsDryRun {
		return staysUnhealthy(d.app, d.app.Objects, true)
	}
	isAll := !slices.ContainsFunc(d.app.Objects, func(object *fleet.Object) bool {
		return object.IsCompared() && momentOf(object).compare(d.at) <= 0 && !d.covers(need, object)
	})
	return staysUnhealthy(d.app, d.objects, isAll && !d.app.HasGaps())
}
