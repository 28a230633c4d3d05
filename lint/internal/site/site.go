// Package site says what each cluster has: CRDs, products and their versions, a platform, and the objects that the
// repository puts there. It is the only package that gathers such things from across a fleet.
package site

import (
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	"github.com/synclint/synclint/lint/internal/policy/foreign"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/source"
)

// Surveyor surveys the states of one repository under one configuration. It looks at an Application again only when
// that has changed. It is safe for concurrent use.
type Surveyor struct {
	config      *config.Config
	products    []catalogue.Product
	mutators    []mutator.Mutator
	images      map[string][]productImage
	byKind      memo.Table[manifest.GroupKind, kindMutators]
	inventories memo.Table[source.Digest, *inventory]
	needs       memo.Table[source.Digest, []Need]
	validators  memo.Table[*schema.Schema, *apiserver.Schema]

	server          *apiserver.Server
	compiler        admissionpolicy.Compiler
	kyvernoCompiler kyverno.Compiler
	templates       gatekeeper.Compiler
	// These are by the contents of the objects that they are made of.
	policySets      memo.Table[source.Digest, *admissionpolicy.Set]
	kyvernoSets     memo.Table[source.Digest, *kyverno.Set]
	gatekeeperSets  memo.Table[source.Digest, *gatekeeper.Set]
	replicas        memo.Table[source.Digest, *gatekeeper.Inventory]
	foreignMutators memo.Table[source.Digest, []foreign.Mutator]
}

// NewSurveyor returns a Surveyor that knows the built-in catalogue and the configuration's.
func NewSurveyor(settings *config.Config) *Surveyor {
	products := settings.Products()
	return &Surveyor{
		config:   settings,
		products: products,
		mutators: settings.Mutators(),
		images:   imagesOf(products),
		server:   apiserver.New(settings.KubernetesVersion),
	}
}

// Sites is what one fleet shows of the clusters that it deploys to. It is safe for concurrent use.
type Sites struct {
	*Surveyor
	fleet    *fleet.Fleet
	clusters map[string]*cluster
	// These cross clusters: what is known only of another cluster is still the best guess for this one.
	definitions map[manifest.GroupKind][]Definition
	sightings   map[string][]sighting

	projectSecrets   []argocd.ProjectSecret
	progressiveSyncs bool
	schemas          memo.Table[schemasKey, *Schemas]
	held             memo.Table[shelfView, []Held]
}

// cluster is what all Applications put on the clusters that have one key.
type cluster struct {
	apps []*fleet.App
	// outside holds those of fleet.Outside that are here.
	outside  []*fleet.App
	triggers map[triggerKey][]Trigger
	// triggersIn holds the keys of triggers by the namespace of their target.
	triggersIn  map[string][]triggerKey
	programs    []runningProgram
	webhooks    []*fleet.Object
	isOpenShift bool
	hasPolicies bool
	kyverno     []kyvernoInstaller
	// stock is taken when it is first needed.
	stock func() *stock
	// So are these, which a cluster without policies never needs.
	shelves           func() map[shelf][]*holding
	foreignShelves    func() []shelf
	gatekeeperShelves func() []shelf
	kyvernoShelves    func() []shelf
	policyShelves     func() []shelf
	shelvesByKind     memo.Table[manifest.GroupKind, []shelf]
}

// Survey gathers what a fleet puts on each cluster.
func (s *Surveyor) Survey(f *fleet.Fleet) *Sites {
	apps := f.All()
	inventories := make([]*inventory, len(apps))
	parallel.Indexed(len(apps), func(i int) {
		inventories[i] = s.inventories.Get(apps[i].Digest, func() *inventory { return s.inventoryOf(apps[i]) })
	})
	s.inventories.Sweep()
	s.needs.Sweep()
	s.policySets.Sweep()
	s.foreignMutators.Sweep()
	s.compiler.Sweep()
	s.validators.Sweep()
	s.server.Sweep()
	s.gatekeeperSets.Sweep()
	s.replicas.Sweep()
	s.templates.Sweep()
	s.kyvernoSets.Sweep()
	s.kyvernoCompiler.Sweep()

	sites := &Sites{
		Surveyor:         s,
		fleet:            f,
		clusters:         map[string]*cluster{},
		definitions:      map[manifest.GroupKind][]Definition{},
		sightings:        map[string][]sighting{},
		progressiveSyncs: settingsEnableProgressiveSyncs(f.Installations),
	}
	for _, crd := range f.CRDs {
		for _, defined := range definitionsIn(crd) {
			sites.define(defined, nil)
		}
	}
	for i, app := range apps {
		sites.add(app, inventories[i])
	}
	for _, outside := range f.Outside {
		sites.addOutside(outside, s.inventoryOf(outside.App))
	}
	return sites
}

func (s *Sites) cluster(key string) *cluster {
	if s.clusters[key] == nil {
		c := &cluster{triggers: map[triggerKey][]Trigger{}, triggersIn: map[string][]triggerKey{}}
		c.stock = sync.OnceValue(func() *stock { return takeStock(c.apps) })
		c.shelves = sync.OnceValue(func() map[shelf][]*holding { return shelve(slices.Concat(c.apps, c.outside)) })
		c.foreignShelves = sync.OnceValue(func() []shelf { return shelvesOf(c.shelves(), foreign.IsKind) })
		c.kyvernoShelves = sync.OnceValue(func() []shelf { return shelvesOf(c.shelves(), reachesAllNamespaces) })
		c.gatekeeperShelves = sync.OnceValue(func() []shelf { return shelvesOf(c.shelves(), gatekeeper.IsKind) })
		c.policyShelves = sync.OnceValue(func() []shelf { return shelvesOf(c.shelves(), isListedPolicy) })
		s.clusters[key] = c
	}
	return s.clusters[key]
}

func (s *Sites) add(app *fleet.App, has *inventory) {
	s.cluster(app.Host.Key) // A root is stored on a cluster to which nothing may deploy.
	c := s.cluster(app.Cluster.Key)
	for _, crd := range has.definitions {
		s.define(crd.definition, app.At(crd.index))
	}
	for _, t := range has.triggers {
		id := fleet.ObjectID{App: app.ID, Index: t.index}
		if c.triggers[t.key] == nil {
			c.triggersIn[t.key.target.Namespace] = append(c.triggersIn[t.key.target.Namespace], t.key)
		}
		c.triggers[t.key] = append(c.triggers[t.key], Trigger{ID: id, Object: app.At(t.index), digest: t.digest})
	}
	for _, index := range has.webhooks {
		c.webhooks = append(c.webhooks, app.At(index))
	}
	if app.IsUnreached() {
		return // Nothing says that these manifests are applied anywhere.
	}
	c.apps = append(c.apps, app)
	for _, running := range has.programs {
		c.programs = append(c.programs, runningProgram{running, app})
	}
	c.isOpenShift = c.isOpenShift || has.usesOpenShift
	c.notePolicies(app, has)
	for product, version := range has.versions {
		s.sightings[product] = append(s.sightings[product], sighting{app, version})
	}
	s.projectSecrets = append(s.projectSecrets, has.projectSecrets...)
	s.progressiveSyncs = s.progressiveSyncs || has.progressiveSyncs
}

// ProjectSecrets returns the Secrets of repositories and clusters that name a project.
func (s *Sites) ProjectSecrets() []argocd.ProjectSecret { return s.projectSecrets }

// ProgressiveSyncs reports whether the ApplicationSet controller's flag or variable for them is set anywhere.
func (s *Sites) ProgressiveSyncs() bool { return s.progressiveSyncs }

// Site is one cluster, as the Argo CD of one Application knows it.
type Site struct {
	sites   *Sites
	app     *fleet.App
	at      fleet.Cluster
	cluster *cluster
}

// Destination returns the cluster that an Application deploys to.
func (s *Sites) Destination(app *fleet.App) Site {
	return Site{s, app, app.Cluster, s.clusters[app.Cluster.Key]}
}

// Host returns the cluster that an Application is stored on.
func (s *Sites) Host(app *fleet.App) Site { return Site{s, app, app.Host, s.clusters[app.Host.Key]} }

// has reports whether another Application may deploy here. Two Argo CDs mean two clusters by "in-cluster".
func (s Site) has(other *fleet.App) bool {
	return other.Cluster.Key == s.at.Key && fleet.MayShare(s.app, other) || slices.Contains(s.cluster.outside, other)
}

// Doubt returns what it depends on that an Application which may deploy here really does.
func (s Site) Doubt(other *fleet.App) doubt.Doubt {
	if fleet.Share(s.app, other) == fleet.Shared || slices.Contains(s.cluster.outside, other) {
		return doubt.None
	}
	return doubt.SameCluster.Of(other.Name())
}

// Platform returns the cluster's platform, or "".
func (s Site) Platform() string {
	if s.at.Platform == "" && s.cluster.isOpenShift {
		return "openshift"
	}
	return s.at.Platform
}
