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

// Ordering is how a consumer stands to one provider, and what decides it.
type Ordering struct {
	Order Order
	// First and Then stand for the provider and the consumer in the sync that leads to both. Either may be nil.
	First, Then *fleet.Object
	// WavesCanOrder is set if an earlier wave or step for First would order them, once the parent awaits its children.
	WavesCanOrder bool
	// Doubt says what, unseen, could make a bad Order harmless.
	Doubt doubt.Doubt
}

// order compares a consumer and a provider that descend from the same root.
func (p *Plan) order(c *consumer, from *provider) Ordering {
	shared := sharedAncestors(c.app.Lineage, from.app.Lineage)
	toConsumer := c.app.Lineage[shared:]
	toProvider := from.app.Lineage[shared:]
	var ordering Ordering
	switch {
	case shared == 0:
		ordering.Order = Racing
	case len(toConsumer) == 0 && len(toProvider) == 0:
		ordering = orderInOneSync(c, from)
	case len(toConsumer) == 0:
		ordering = p.orderProviderBelow(c, from, toProvider)
	case len(toProvider) == 0:
		ordering = p.orderConsumerBelow(c, from, toConsumer)
	default:
		ordering = p.orderSiblings(c, from, toConsumer, toProvider)
	}
	isRace := ordering.Order == Racing || ordering.Order == Unawaited
	involved := slices.Concat(toConsumer, toProvider, []fleet.Link{{App: c.app}})
	if isRace && slices.ContainsFunc(involved, isSyncedByHand) {
		ordering.Order = ByHand
	}
	if i := slices.IndexFunc(toProvider, hasOtherParent); i >= 0 {
		ordering.Doubt = cmp.Or(ordering.Doubt, doubt.OtherParent.Of(toProvider[i].App.Name()))
	}
	return ordering
}

// sharedAncestors counts the Applications with which two lineages begin alike.
func sharedAncestors(a, b []fleet.Link) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared].App == b[shared].App {
		shared++
	}
	return shared
}

func isSyncedByHand(link fleet.Link) bool {
	return !link.App.IsSet && !link.App.Automated() && !isRolling(link.App.Set())
}

// hasOtherParent does not count an Application that manages itself.
func hasOtherParent(link fleet.Link) bool {
	parents := len(link.App.Parents)
	if slices.Contains(link.App.Parents, link.App) {
		parents--
	}
	return parents > 1
}

// passesHealth reports whether the health of the last Application of a lineage reaches the first. An ApplicationSet
// is Healthy as soon as it has created its Applications, unless it rolls them out.
func (p *Plan) passesHealth(lineage []fleet.Link) bool {
	for _, link := range lineage {
		if !link.App.IsSet {
			continue
		}
		if !isRolling(link.App) || !p.ChildWait(link.App).On {
			return false
		}
	}
	return true
}

// orderInOneSync is for a provider in the consumer's own Application.
func orderInOneSync(c *consumer, from *provider) Ordering {
	if !from.atRunTime {
		return Ordering{Order: Ordered}
	}
	ordering := Ordering{Order: Ordered, First: from.object, Then: c.objects[0], WavesCanOrder: true}
	isLater := c.at.isBefore(from.at)
	switch {
	case c.failsDryRun(from.need):
		ordering.Order = Unserved
	case from.need == Webhook:
		isRegistered := from.webhook != nil && from.webhook.registered.isBefore(c.at)
		if isRegistered && isLater {
			ordering.Order = Reversed
		}
	case isLater:
		ordering.Order = Reversed
	case from.at == c.at:
		ordering.Order = Racing
	}
	return ordering
}

// orderProviderBelow is for a provider that descends from the consumer by toProvider.
func (p *Plan) orderProviderBelow(c *consumer, from *provider, toProvider []fleet.Link) Ordering {
	child := toProvider[0].Object
	ordering := Ordering{First: child, Then: c.objects[0], WavesCanOrder: p.passesHealth(toProvider)}
	switch {
	case c.failsDryRun(from.need):
		ordering.Order = Unserved
	case from.need == Webhook:
		ordering.Order = Ordered
	case c.at.isBefore(waveOf(child)):
		ordering.Order = Reversed
	case c.at == waveOf(child):
		ordering.Order = Racing
	default:
		ordering.Order = afterEarlierWave(ordering.WavesCanOrder, p.ChildWait(c.app))
	}
	return ordering
}

// afterEarlierWave returns the order of a provider whose Application is in an earlier wave or step than the consumer.
func afterEarlierWave(wavesCanOrder bool, wait ChildWait) Order {
	switch {
	case !wavesCanOrder:
		return Racing
	case !wait.On:
		return Unawaited
	}
	return Ordered
}

// orderConsumerBelow is for a consumer that descends from its provider by toConsumer.
func (p *Plan) orderConsumerBelow(c *consumer, from *provider, toConsumer []fleet.Link) Ordering {
	child := toConsumer[0].Object
	ordering := Ordering{Order: Racing, First: from.object, Then: child, WavesCanOrder: from.object != nil}
	at := from.at
	if from.object != nil && !from.atRunTime {
		at = p.appliedAt(from.object)
	}
	wait := p.ChildWait(from.app)
	switch {
	case at.isBefore(waveOf(child)):
		ordering.Order = Ordered
	case at == waveOf(child):
		if !from.atRunTime {
			ordering.Order = Ordered
		}
	case from.need == Webhook:
		// What is applied before a webhook is registered does not meet it.
		ordering.Order = Ordered
	case p.blocksParent(c, from.need, wait, toConsumer):
		ordering.Order = Reversed
		ordering.Doubt = wait.Doubt
	}
	return ordering
}

// orderSiblings is for a consumer and a provider that descend from different children of one parent.
func (p *Plan) orderSiblings(c *consumer, from *provider, toConsumer, toProvider []fleet.Link) Ordering {
	first, then := toProvider[0].Object, toConsumer[0].Object
	ordering := Ordering{Order: Racing, First: first, Then: then, WavesCanOrder: p.passesHealth(toProvider)}
	parent := first.Owner
	isGrandchild := len(toProvider) > 1
	if parent.IsSet && isGrandchild && !applicationHealth(parent.Installation.Settings).On {
		// The step would wait for an Application that does not wait for its own children.
		ordering.WavesCanOrder = false
	}
	wait := p.ChildWait(parent)
	// sequence is negative if the provider's side comes first.
	var sequence int
	switch {
	case isRolling(parent):
		steps := rollingSteps(parent)
		firstStep, thenStep := stepOf(steps, first), stepOf(steps, then)
		if firstStep < 0 || thenStep < 0 {
			return Ordering{Order: ByHand}
		}
		sequence = cmp.Compare(firstStep, thenStep)
	case parent.IsSet:
		wait = ChildWait{}
		sequence = cmp.Compare(annotatedWave(first), annotatedWave(then))
	default:
		sequence = waveOf(first).compare(waveOf(then))
		if sequence < 0 && toProvider[0].App.IsSet {
			// An ApplicationSet has a health check of its own.
			wait = ChildWait{On: true}
		}
	}
	switch {
	case sequence < 0:
		ordering.Order = afterEarlierWave(ordering.WavesCanOrder, wait)
	case sequence > 0 && from.need == Webhook:
		// What is applied before a webhook is registered does not meet it.
		ordering.Order = Ordered
	case sequence > 0 && p.blocksParent(c, from.need, wait, toConsumer):
		ordering.Order = Reversed
		ordering.Doubt = wait.Doubt
	}
	return ordering
}

// blocksParent reports whether a consumer that lacks what it needs holds up the parent above toConsumer.
func (p *Plan) blocksParent(c *consumer, need Need, wait ChildWait, toConsumer []fleet.Link) bool {
	if !wait.On || !p.passesHealth(toConsumer) {
		return false
	}
	if len(toConsumer) > 1 {
		// A Missing child does not count against its parent.
		return applicationHealth(c.app.Installation.Settings).needsSync
	}
	if wait.needsSync {
		return true
	}
	if c.failsDryRun(need) {
		return staysUnhealthy(c.app, c.app.Objects, true)
	}
	getsApplied := func(object *fleet.Object) bool {
		return object.IsCompared() && !c.at.isBefore(waveOf(object)) && !c.sharesNeed(need, object)
	}
	allMissing := !slices.ContainsFunc(c.app.Objects, getsApplied) && !c.app.HasGaps()
	return staysUnhealthy(c.app, c.objects, allMissing)
}
