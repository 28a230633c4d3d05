package discover

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
)

const (
	// maxDepth is how far app of apps is followed.
	maxDepth = 50
	// maxApplications is how many one root may lead to.
	maxApplications = 50_000
	// maxRewrites ends a cycle in which Applications keep changing each other.
	maxRewrites = 3

	defaultNamespace = "argocd"
)

// tree is a seed and all that descends from it.
type tree struct {
	*seed
	root         config.Root
	guess        doubt.Doubt
	environment  string
	variables    manifest.Object
	installation *config.Installation
	// opened is the reading or render of the seed, and documents what it gave.
	opened    *output.Result
	documents []*fleet.Object

	// tops holds the Applications among the documents, and apps those and all below them.
	tops, apps []*fleet.App
	nodes      map[fleet.Identity]*node
	used       map[string]bool
	feeds      []feed
	// rewritten is set if an Application was rendered again, with another spec.
	rewritten bool
	// lacksURL is set if the values of a bootstrap chart leave a repoURL empty.
	lacksURL bool
	// chartForStandIn is the chart that was taken for one whose path only a cluster's annotations give.
	chartForStandIn string
}

// node is an Application while its tree grows.
type node struct {
	app             *fleet.App
	depth, rewrites int
	probes          []probe
}

func (d *discovery) newTree(s *seed) *tree {
	return &tree{
		seed:         s,
		root:         s.root,
		guess:        s.guess,
		environment:  s.environment,
		variables:    manifest.Merge(d.Config.Variables, s.root.Variables),
		installation: d.installationOf(s.root),
		nodes:        map[fleet.Identity]*node{},
		used:         map[string]bool{},
	}
}

// installationOf returns the configured installation that a root names, or whose paths hold it. It may be nil.
func (d *discovery) installationOf(root config.Root) *config.Installation {
	if named := d.Config.Installation(root.Installation); named != nil {
		return named
	}
	holdsRoot := func(pattern string) bool { return config.MatchesPath(pattern, root.Path) }
	for i, installation := range d.Config.Installations {
		if slices.ContainsFunc(installation.Paths, holdsRoot) {
			return &d.Config.Installations[i]
		}
	}
	return nil
}

func (t *tree) use(result *output.Result) {
	for _, file := range result.Used {
		t.used[file] = true
	}
}

// grow renders the trees level by level, so that all cores are busy and the outcome does not depend on timing.
func (d *discovery) grow(trees []*tree) {
	var next []*expansion
	plant := func(t *tree, object *fleet.Object, parent *node) {
		if app := t.add(d.newApp(t, object, parent), parent); app != nil {
			next = append(next, &expansion{discovery: d, tree: t, app: app})
		}
	}
	for _, t := range trees {
		for _, document := range t.documents {
			if isApp(document) && (t.tier == configured || isWhole(document.Body)) {
				plant(t, document, nil)
			}
		}
		t.tops = slices.Clone(t.apps)
	}
	for len(next) > 0 && d.ctx.Err() == nil {
		level := next
		next = nil
		d.foreseeVersion(level)
		parallel.Each(level, (*expansion).run)
		for _, x := range level {
			expanded := x.tree.nodes[x.app.Identity()]
			expanded.probes = x.probes
			for _, rendered := range x.app.Renders {
				x.tree.use(rendered.Result)
			}
			for _, object := range childrenIn(x.app.Objects) {
				plant(x.tree, object, expanded)
			}
		}
	}
	for _, t := range trees {
		if t.rewritten {
			t.dropOrphans()
		}
		t.feeds = d.feedsOf(t)
	}
}

// dropOrphans forgets the Applications that only a replaced spec rendered.
func (t *tree) dropOrphans() {
	kept := map[*fleet.App]bool{}
	for _, app := range t.apps {
		owner := app.Manifest.Owner
		isStillRendered := kept[owner] && slices.Contains(owner.Objects, app.Manifest)
		kept[app] = isStillRendered || len(app.Parents) > 1 || slices.Contains(t.tops, app)
	}
	isOrphan := func(app *fleet.App) bool { return !kept[app] }
	t.apps = slices.DeleteFunc(t.apps, isOrphan)
	for _, app := range t.apps {
		app.Children = slices.DeleteFunc(app.Children, isOrphan)
		app.Parents = slices.DeleteFunc(app.Parents, isOrphan)
	}
}

func isApp(object *fleet.Object) bool {
	kind := object.GroupKind()
	return kind == manifest.Application || kind == manifest.ApplicationSet
}

// isWhole tells an Application from a fragment that is meant as a patch.
func isWhole(object manifest.Object) bool {
	spec := manifest.MapAt(object, "spec")
	if object.GroupKind() == manifest.ApplicationSet {
		return spec["generators"] != nil && spec["template"] != nil
	}
	hasSource := len(argocd.Application{Object: object}.Sources()) > 0
	return spec["destination"] != nil || spec["project"] != nil && hasSource
}

// childrenIn returns the Applications and ApplicationSets that a sync applies. Of two with one name the last wins.
func childrenIn(objects []*fleet.Object) []*fleet.Object {
	type key struct{ kind, namespace, name, standIn string }
	var children []*fleet.Object
	places := map[key]int{}
	for _, object := range objects {
		if !isApp(object) || len(object.Timing.Phases) == 0 || object.Name() == "" {
			continue
		}
		k := key{object.GroupKind().Kind, object.DeclaredNamespace(), object.Name(), object.StandIn}
		if i, isRepeated := places[k]; isRepeated {
			children[i] = object
			continue
		}
		places[k] = len(children)
		children = append(children, object)
	}
	return children
}

// newApp makes an Application of a manifest. parent is nil for a root.
func (d *discovery) newApp(t *tree, object *fleet.Object, parent *node) *fleet.App {
	app := &fleet.App{
		Application: argocd.Application{Object: loose.Substitute(object.Body, t.variables)},
		Manifest:    object,
		IsSet:       object.GroupKind() == manifest.ApplicationSet,
		Namespace:   cmp.Or(object.DeclaredNamespace(), d.controlPlane(t), defaultNamespace),
		Selector:    object.StandIn,
	}
	if object.StandIn != "" {
		app.StandIn = doubt.MadeUp.Of(object.StandIn)
	}
	if parent != nil {
		inherit(app, parent.app)
	} else {
		app.Guess = t.guess
		app.Host = d.cluster(argocd.Destination{Server: argocd.InCluster}, fleet.Cluster{}, t)
		d.fillRepoURL(app, t)
	}
	app.Unfilled = cmp.Or(unfilledParameter(app), app.Unfilled)
	d.fillChartPath(app, t)
	app.Cluster = app.Host
	if !app.IsSet {
		app.Cluster = d.cluster(app.Destination(), app.Host, t)
	}
	if app.Cluster.Key != app.Host.Key {
		app.Cluster.Key += app.Selector
	}
	return app
}

func inherit(app, parent *fleet.App) {
	app.Guess = parent.Guess
	app.Unfilled = parent.Unfilled
	app.Host = parent.Cluster
	app.StandIn = cmp.Or(app.StandIn, parent.StandIn)
	app.Selector = cmp.Or(app.Selector, parent.Selector)
	if app.Object.Namespace() == "" {
		app.Namespace = cmp.Or(parent.Destination().Namespace, parent.Namespace)
	}
}

// add puts an Application into the tree. It returns the one that has to be rendered because of it, or nil.
func (t *tree) add(app *fleet.App, parent *node) *fleet.App {
	known := t.nodes[app.Identity()]
	added := &node{app: app}
	switch {
	case known != nil && parent == nil:
		return nil
	case known != nil:
		link(parent.app, known.app)
		return t.replace(known, app, parent.app)
	case parent == nil:
	case parent.depth >= maxDepth:
		addGap(parent.app, output.Limit(fmt.Sprintf("Applications nest deeper than the limit of %d", maxDepth)))
		return nil
	case len(t.apps) >= maxApplications:
		addGap(parent.app, output.Limit(fmt.Sprintf("one root leads to more than the limit of %d Applications", maxApplications)))
		return nil
	default:
		link(parent.app, app)
		added.depth = parent.depth + 1
	}
	t.nodes[app.Identity()] = added
	t.apps = append(t.apps, app)
	return app
}

// replace handles a root that its own tree manages: it ends up as it is rendered there, and then so do its children.
func (t *tree) replace(known *node, rendered, parent *fleet.App) *fleet.App {
	app := known.app
	isAnothers := app.Manifest.Owner != nil && app.Manifest.Owner != parent
	isOnlyAGuess := parent.StandIn.Exists() && !app.StandIn.Exists()
	if isAnothers || isOnlyAGuess {
		return nil
	}
	isSame := manifest.Equal(app.Object["spec"], rendered.Object["spec"])
	app.Manifest = rendered.Manifest
	app.Application = rendered.Application
	app.Cluster = rendered.Cluster
	app.Unfilled = rendered.Unfilled
	if isSame || known.rewrites == maxRewrites {
		return nil
	}
	known.rewrites++
	t.rewritten = true
	return app
}

func link(parent, child *fleet.App) {
	if !slices.Contains(child.Parents, parent) {
		child.Parents = append(child.Parents, parent)
		parent.Children = append(parent.Children, child)
	}
}
