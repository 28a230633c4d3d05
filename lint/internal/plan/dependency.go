package plan

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/site"
)

// Dependency is something that objects need, and the provider that serves them best.
type Dependency struct {
	Consumer, Provider *fleet.App
	Need               Need
	// Name is a namespace, or group/Kind.
	Name string
	// Objects holds those in need, and Field points at the need in each.
	Objects []*fleet.Object
	Field   string
	Source  Source
	Order   Order
	// First and Then stand for the provider and the consumer in the sync that leads to both. Either may be nil.
	First, Then *fleet.Object
	// Steerable is set if an earlier wave or step for First would order them, once the parent waits for its children.
	Steerable bool
	// Doubt says what, unseen, could make a bad Order harmless.
	Doubt doubt.Doubt
}

// maxProviders bounds the work for one need. What more Applications than this provide is taken to be there.
const maxProviders = 50

// scope is the Applications of one root that deploy to one cluster.
type scope struct {
	installation *fleet.Installation
	root         int
	cluster      string
}

type offerKey struct {
	need Need
	name string
}

// market is all that is on offer in a scope, or on a cluster.
type market struct {
	offers     map[offerKey][]*offer
	installers []installer
	// opaque holds the Applications that may provide anything.
	opaque []*fleet.App
}

type markets struct {
	*Plan
	byScope   map[scope]*market
	byCluster map[string]*market
}

func scopeOf(app *fleet.App) scope {
	top := app.Lineage[0].App
	return scope{top.Installation, top.Root, app.Cluster.Key}
}

func marketIn[K comparable](all map[K]*market, key K) *market {
	if all[key] == nil {
		all[key] = &market{offers: map[offerKey][]*offer{}}
	}
	return all[key]
}

// Dependencies returns what the Applications need of each other, and of their own controllers. It leaves out what Argo CD
// orders by itself within one Application, and what nothing below the same root provides.
func (p *Plan) Dependencies() []Dependency {
	apps := slices.DeleteFunc(slices.Clone(p.fleet.Apps), func(app *fleet.App) bool { return app.IsSet })
	m := &markets{Plan: p, byScope: map[scope]*market{}, byCluster: map[string]*market{}}
	for _, app := range apps {
		offers, installers, isOpaque := p.offers(app), installersOf(app), app.HasGaps() && p.products().isOpaque(app)
		for _, at := range []*market{marketIn(m.byScope, scopeOf(app)), marketIn(m.byCluster, app.Cluster.Key)} {
			for i, o := range offers {
				key := offerKey{o.need, o.name}
				at.offers[key] = append(at.offers[key], &offers[i])
			}
			if at.installers = append(at.installers, installers...); isOpaque {
				at.opaque = append(at.opaque, app)
			}
		}
	}
	found := make([][]Dependency, len(apps))
	parallel.Indexed(len(apps), func(i int) {
		for _, d := range p.demands(apps[i]) {
			for _, need := range []Need{Kind, Namespace, Webhook} {
				if dependency, ok := m.resolve(d, need); ok {
					found[i] = append(found[i], dependency)
				}
			}
		}
	})
	return slices.Concat(found...)
}

// matching returns the offers that meet a demand, or more than maxProviders of them.
func (at *market) matching(d *demand, need Need) []*offer {
	named := func(name string) []*offer {
		offers := at.offers[offerKey{need, name}]
		return offers[:min(len(offers), maxProviders+1)]
	}
	switch need {
	case Namespace:
		return named(d.namespace)
	case Kind:
		return slices.Concat(named(d.kind.String()), named(d.kind.Group))
	}
	return slices.DeleteFunc(slices.Concat(named(d.kind.String()), named(d.kind.Group), named("*")), func(o *offer) bool {
		return o.hook != nil && !o.hook.checks(d.kind.Kind, d.namespace)
	})
}

func (m *markets) resolve(d *demand, need Need) (Dependency, bool) {
	if need == Namespace && site.HasNamespaceAtFirst(d.app, d.namespace) || need == Kind && (hasKind(d.kind) || m.sites.IsGiven(d.kind)) {
		return Dependency{}, false
	}
	offers := m.byScope[scopeOf(d.app)].matching(d, need)
	if len(offers) == 0 && need == Kind {
		offers = m.guess(d)
	}
	if len(offers) == 0 || len(offers) > maxProviders {
		return Dependency{}, false
	}
	var chosen *offer
	var best verdict
	for _, o := range offers {
		v := m.judge(d, o)
		if need != Webhook && v.order == Ordered && o.app == d.app && !o.atRunTime {
			return Dependency{}, false
		}
		// One provider of a kind or namespace is enough, whereas every webhook must answer.
		if chosen == nil || need != Webhook && v.order < best.order || need == Webhook && v.order > best.order {
			chosen, best = o, v
		}
	}
	if need == Webhook && best.order == Ordered && chosen.app == d.app {
		return Dependency{}, false
	}
	dependency := Dependency{
		Consumer: d.app, Provider: chosen.app, Need: need, Name: d.kind.String(), Objects: d.objects, Field: cmp.Or(d.field, "/kind"),
		Source: chosen.source, Order: best.order, First: best.first, Then: best.then, Steerable: best.steerable, Doubt: cmp.Or(chosen.doubt, best.doubt),
	}
	if need == Namespace {
		dependency.Name, dependency.Field = d.namespace, "/metadata/namespace"
	}
	if best.order >= Reversed && !dependency.Doubt.Exists() {
		dependency.Doubt = m.rescue(d, need)
	}
	return dependency, true
}

// guess returns the packages and operators that may bring a kind which nothing is known to.
func (m *markets) guess(d *demand) []*offer {
	if m.sites.IsDefined(d.kind) && slices.ContainsFunc(m.byCluster[d.app.Cluster.Key].matching(d, Kind), func(o *offer) bool { return fleet.MayShare(o.app, d.app) }) {
		return nil
	}
	here := m.byScope[scopeOf(d.app)]
	var offers []*offer
	var stranger *installer
	for _, candidate := range here.installers {
		isOwn, isRole := candidate.Owner == d.app, candidate.groups != nil
		switch {
		case isRole && (!isOwn || d.app.HasGaps() || m.products().knows(d.kind)):
		case candidate.fits(d.kind):
			offers = append(offers, new(candidate.offer(d.kind)))
		case isOwn && stranger == nil && candidate.Body.GroupKind() == subscription:
			stranger = &candidate
		}
	}
	if offers != nil || stranger == nil || isOpenShifts(d.kind) || m.products().knows(d.kind) ||
		slices.ContainsFunc(here.opaque, func(app *fleet.App) bool { return app != d.app && resembles(app.Name(), d.kind) }) {
		return offers
	}
	return []*offer{new(stranger.offer(d.kind))}
}

// rescue returns what, unseen or applied by hand, may meet a demand that its own tree cannot.
func (m *markets) rescue(d *demand, need Need) doubt.Doubt {
	if need == Webhook {
		return doubt.None
	}
	cluster, own := m.byCluster[d.app.Cluster.Key], scopeOf(d.app)
	for _, o := range cluster.matching(d, need) {
		if scopeOf(o.app) != own && fleet.MayShare(o.app, d.app) {
			return doubt.OtherRoot.Of(o.app.Name())
		}
	}
	mayComeFirst := func(app *fleet.App) bool {
		if scopeOf(app) != own {
			return fleet.MayShare(app, d.app)
		}
		return m.judge(d, &offer{need: need, app: app, at: mainMoment}).order < Reversed
	}
	for _, opaque := range [][]*fleet.App{m.byScope[own].opaque, cluster.opaque} {
		if i := slices.IndexFunc(opaque, mayComeFirst); i >= 0 {
			return doubt.AnyGapBrings.Of(opaque[i].Name())
		}
	}
	return doubt.None
}
