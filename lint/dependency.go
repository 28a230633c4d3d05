package lint

import "github.com/synclint/synclint/lint/internal/plan"

// Need is a sort of thing that an object cannot be applied without.
type Need string

// The needs.
const (
	NeedsKind      = Need(plan.Kind)
	NeedsNamespace = Need(plan.Namespace)
	// NeedsWebhook is an admission webhook that refuses the object while it is not running.
	NeedsWebhook = Need(plan.Webhook)
)

// Order is how a consumer stands to its provider on a first sync.
type Order string

// The orders.
const (
	// Ordered means that the provider is ready first.
	Ordered Order = "ordered"
	// ByHand means that one of them is synced by a person.
	ByHand Order = "by hand"
	// Unawaited means that the waves or steps are right, but that Argo CD is not set up to wait for them.
	Unawaited Order = "not awaited"
	// Racing means that the consumer may fail, and succeed on a retry.
	Racing Order = "racing"
	// Reversed means that the provider waits for the consumer.
	Reversed Order = "reversed"
	// Unserved means that the very sync which would bring a kind is refused, because the cluster lacks that kind.
	Unserved Order = "fails the dry run"
)

var orders = map[plan.Order]Order{
	plan.Ordered:   Ordered,
	plan.ByHand:    ByHand,
	plan.Unawaited: Unawaited,
	plan.Racing:    Racing,
	plan.Reversed:  Reversed,
	plan.Unserved:  Unserved,
}

// Dependency is something that objects of one Application need, and the provider that serves them best.
type Dependency struct {
	// Consumer and Provider are the same for a kind that one of the Application's own controllers creates.
	Consumer, Provider *Application
	Need               Need
	// Name is the namespace, or the objects' group/Kind.
	Name string
	// Objects holds those in need, and Field points at the need in each. For a chart that is not at hand they are the
	// Application's manifest and source.
	Objects []*Object
	Field   string
	// Source is what brings it.
	Source Place
	Order  Order
	// First and Then stand for the provider and the consumer in the one sync that leads to both, so that their waves
	// decide. First is nil if it is not rendered, and both are for roots.
	First, Then *Object
	// Steerable is set if an earlier wave or step for First would order them, provided that the parent AwaitsChildren.
	Steerable bool
	// Doubt is a clause that names what, unseen, a bad Order depends on.
	Doubt string
	// Met is set if the need is new since Repository.Base, and that provides it already.
	Met bool
	// Arriving is set if there is a Repository.Base, and it does not provide this yet. The order then matters on a
	// running cluster too.
	Arriving bool
}

// Dependencies returns what Applications need of each other, and of their own controllers. It leaves out what Argo CD
// orders by itself within one Application, and what nothing below the same root brings to the same cluster.
func (r *Repository) Dependencies() []Dependency { return r.dependencies() }

func (r *Repository) listDependencies() []Dependency {
	return convert(r.snapshot.Plan().Dependencies(), func(d plan.Dependency) Dependency {
		return Dependency{
			Consumer:  r.apps[d.Consumer],
			Provider:  r.apps[d.Provider],
			Need:      Need(d.Need),
			Name:      d.Name,
			Objects:   convert(d.Objects, r.object),
			Field:     d.Field,
			Source:    Place{Object: r.object(d.Source.Object), Field: d.Source.Field},
			Order:     orders[d.Order],
			First:     r.object(d.First),
			Then:      r.object(d.Then),
			Steerable: d.WavesCanOrder,
			Doubt:     d.Doubt.String(),
			Met:       r.comparison != nil && d.IsMetBy(r.comparison.Pairing),
			Arriving:  r.comparison != nil && !d.IsProvidedBy(r.comparison.Pairing),
		}
	})
}

// String describes the need, such as "namespace web".
func (d Dependency) String() string {
	if d.Need == NeedsWebhook {
		return "the webhook for " + d.Name
	}
	return string(d.Need) + " " + d.Name
}
