package plan

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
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
	Ordering
}

// scope is the Applications of one root that deploy to one cluster.
type scope struct {
	installation *fleet.Installation
	root         int
	cluster      string
}

func scopeOf(app *fleet.App) scope {
	top := app.Lineage[0].App
	return scope{top.Installation, top.Root, app.Cluster.Key}
}

// resolver finds the providers for consumers.
type resolver struct {
	*Plan
	byScope   map[scope]*providerIndex
	byCluster map[string]*providerIndex
}

// Dependencies returns what the Applications need of each other, and of their own controllers. It leaves out what Argo CD
// orders by itself within one Application, and what nothing below the same root provides.
func (p *Plan) Dependencies() []Dependency {
	apps := slices.DeleteFunc(slices.Clone(p.fleet.Apps), func(app *fleet.App) bool { return app.IsSet })
	r := &resolver{Plan: p, byScope: map[scope]*providerIndex{}, byCluster: map[string]*providerIndex{}}
	for _, app := range apps {
		r.index(app)
	}
	found := make([][]Dependency, len(apps))
	parallel.Indexed(len(apps), func(i int) { found[i] = r.dependenciesOf(apps[i]) })
	return slices.Concat(found...)
}

func (r *resolver) index(app *fleet.App) {
	providers := r.providers(app)
	installers := installersOf(app)
	mayBringAnything := app.HasGaps() && r.products().hasUncataloguedGap(app)
	for _, index := range []*providerIndex{indexIn(r.byScope, scopeOf(app)), indexIn(r.byCluster, app.Cluster.Key)} {
		index.add(providers)
		index.installers = append(index.installers, installers...)
		if mayBringAnything {
			index.unrendered = append(index.unrendered, app)
		}
	}
}

func (r *resolver) dependenciesOf(app *fleet.App) []Dependency {
	var found []Dependency
	for _, c := range r.consumers(app) {
		for _, need := range []Need{Kind, Namespace, Webhook} {
			if dependency, ok := r.resolve(c, need); ok {
				found = append(found, dependency)
			}
		}
	}
	return found
}

func (r *resolver) resolve(c *consumer, need Need) (Dependency, bool) {
	if r.isMetFromTheStart(c, need) {
		return Dependency{}, false
	}
	providers := r.byScope[scopeOf(c.app)].matching(c, need)
	if len(providers) == 0 && need == Kind {
		providers = r.likelyInstallers(c)
	}
	if len(providers) == 0 || len(providers) > maxProviders {
		return Dependency{}, false
	}
	choose := r.earliest
	if need == Webhook {
		choose = r.latest
	}
	chosen, ordering := choose(c, providers)
	if chosen == nil {
		return Dependency{}, false
	}
	ordering.Doubt = cmp.Or(chosen.doubt, ordering.Doubt)
	if ordering.Order >= Reversed && !ordering.Doubt.Exists() {
		ordering.Doubt = r.unseenProvider(c, need)
	}
	dependency := Dependency{
		Consumer: c.app,
		Provider: chosen.app,
		Need:     need,
		Name:     c.kind.String(),
		Objects:  c.objects,
		Field:    cmp.Or(c.field, "/kind"),
		Source:   chosen.source,
		Ordering: ordering,
	}
	if need == Namespace {
		dependency.Name = c.namespace
		dependency.Field = "/metadata/namespace"
	}
	return dependency, true
}

// isMetFromTheStart reports whether the cluster may be taken to meet a need before Argo CD has synced anything.
func (r *resolver) isMetFromTheStart(c *consumer, need Need) bool {
	switch need {
	case Namespace:
		return site.HasNamespaceAtFirst(c.app, c.namespace)
	case Kind:
		return builtin.IsGroup(c.kind.Group) || catalogue.IsPreinstalled(c.kind) || r.sites.IsGiven(c.kind)
	}
	return false
}

// earliest returns the best provider of a kind or namespace, as one is enough. It is nil if Argo CD itself applies one
// first, in the consumer's own sync.
func (r *resolver) earliest(c *consumer, providers []*provider) (chosen *provider, best Ordering) {
	for _, candidate := range providers {
		ordering := r.order(c, candidate)
		isAppliedInSameSync := candidate.app == c.app && !candidate.atRunTime
		if isAppliedInSameSync && ordering.Order == Ordered {
			return nil, Ordering{}
		}
		if chosen == nil || ordering.Order < best.Order {
			chosen, best = candidate, ordering
		}
	}
	return chosen, best
}

// latest returns the worst of some webhooks, as every one must answer. It is nil if that is the consumer's own, and in time.
func (r *resolver) latest(c *consumer, webhooks []*provider) (chosen *provider, worst Ordering) {
	for _, candidate := range webhooks {
		ordering := r.order(c, candidate)
		if chosen == nil || ordering.Order > worst.Order {
			chosen, worst = candidate, ordering
		}
	}
	if worst.Order == Ordered && chosen.app == c.app {
		return nil, Ordering{}
	}
	return chosen, worst
}

// likelyInstallers returns the packages and operators that may bring a kind which nothing in its scope is known to.
func (r *resolver) likelyInstallers(c *consumer) []*provider {
	if r.isDefinedOnCluster(c) {
		return nil
	}
	index := r.byScope[scopeOf(c.app)]
	isCatalogued := r.products().knows(c.kind)
	var fitting []*provider
	var ownSubscription *installer
	for _, candidate := range index.installers {
		isOwn := candidate.Owner == c.app
		// A role is weak evidence, so it counts only where nothing else can explain the kind.
		trustsRole := isOwn && !c.app.HasGaps() && !isCatalogued
		if candidate.isRole() && !trustsRole {
			continue
		}
		if candidate.fits(c.kind) {
			fitting = append(fitting, candidate.provider(c.kind))
		} else if isOwn && candidate.isSubscription() && ownSubscription == nil {
			ownSubscription = &candidate
		}
	}
	if fitting != nil || ownSubscription == nil {
		return fitting
	}
	// A Subscription beside the consumer is taken to bring the kind whatever its name, unless something else may.
	isLikelierSource := func(app *fleet.App) bool { return app != c.app && resembles(app.Name(), c.kind) }
	mayBeUnseen := c.app.HasGaps() || slices.ContainsFunc(index.unrendered, isLikelierSource)
	if isCatalogued || catalogue.IsOpenShiftKind(c.kind) || mayBeUnseen {
		return nil
	}
	return []*provider{ownSubscription.provider(c.kind)}
}

// isDefinedOnCluster reports whether any root brings a definition of the consumer's kind to what may be its cluster.
func (r *resolver) isDefinedOnCluster(c *consumer) bool {
	if !r.sites.IsDefined(c.kind) {
		return false
	}
	providers := r.byCluster[c.app.Cluster.Key].matching(c, Kind)
	return slices.ContainsFunc(providers, func(other *provider) bool { return fleet.MayShare(other.app, c.app) })
}

// unseenProvider returns what, unrendered or applied by hand, may meet a need that the consumer's own tree cannot.
func (r *resolver) unseenProvider(c *consumer, need Need) doubt.Doubt {
	if need == Webhook {
		return doubt.None
	}
	own := scopeOf(c.app)
	cluster := r.byCluster[c.app.Cluster.Key]
	for _, other := range cluster.matching(c, need) {
		if scopeOf(other.app) != own && fleet.MayShare(other.app, c.app) {
			return doubt.OtherRoot.Of(other.app.Name())
		}
	}
	mayComeFirst := func(app *fleet.App) bool {
		if scopeOf(app) != own {
			return fleet.MayShare(app, c.app)
		}
		return r.order(c, &provider{need: need, app: app, at: defaultWave}).Order < Reversed
	}
	for _, unrendered := range [][]*fleet.App{r.byScope[own].unrendered, cluster.unrendered} {
		if i := slices.IndexFunc(unrendered, mayComeFirst); i >= 0 {
			return doubt.AnyGapBrings.Of(unrendered[i].Name())
		}
	}
	return doubt.None
}
