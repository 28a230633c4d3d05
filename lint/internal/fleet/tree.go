package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
)

const (
	// MaxDepth is how far app of apps is followed.
	MaxDepth = 50
	// MaxApplications is how many one root may lead to.
	MaxApplications = 50_000

	// maxRewrites ends a cycle in which Applications keep changing each other.
	maxRewrites = 3

	defaultNamespace = "argocd"
)

// tree is a seed and all that descends from it.
type tree struct {
	*seed
	root         config.Root
	guess        string
	variables    manifest.Object
	installation *config.Installation
	documents    []*Object
	// skipped says what kept the seed from giving all its documents.
	skipped *output.Result

	tops, apps []*App
	byIdentity map[string]*App
	used       map[string]bool
	// rewritten is set if an Application was rendered again, with another spec.
	rewritten bool
	// lacksURL is set if the values of a bootstrap chart leave a repoURL empty.
	lacksURL bool
}

func (d *discovery) newTree(s *seed) *tree {
	t := &tree{
		seed: s, root: s.root, guess: s.guess, variables: manifest.Merge(d.Config.Variables, s.root.Variables),
		installation: d.Config.Installation(s.root.Installation), byIdentity: map[string]*App{}, used: map[string]bool{},
	}
	for i, installation := range d.Config.Installations {
		if t.installation == nil && slices.ContainsFunc(installation.Paths, func(pattern string) bool { return config.MatchesPath(pattern, s.root.Path) }) {
			t.installation = &d.Config.Installations[i]
		}
	}
	return t
}

func (t *tree) use(result *output.Result) {
	for _, file := range result.Used {
		t.used[file] = true
	}
}

type step struct {
	tree *tree
	app  *App
}

// grow renders the trees level by level, so that all cores are busy and the outcome does not depend on timing.
func (d *discovery) grow(trees []*tree) {
	var level []step
	for _, t := range trees {
		for _, document := range t.documents {
			if isApp(document) && (t.tier == configured || isWhole(document.Body)) {
				level = append(level, d.admit(t, document, nil)...)
			}
		}
		t.tops = slices.Clone(t.apps)
	}
	for len(level) > 0 && d.ctx.Err() == nil {
		parallel.Each(level, func(s step) { d.expand(s.app, s.tree) })
		var next []step
		for _, s := range level {
			for _, rendered := range s.app.Renders {
				s.tree.use(rendered.Result)
			}
			for _, object := range childrenIn(s.app.Objects) {
				next = append(next, d.admit(s.tree, object, s.app)...)
			}
		}
		level = next
	}
	for _, t := range trees {
		if t.rewritten {
			t.dropOrphans()
		}
	}
}

// dropOrphans forgets the Applications that only a replaced spec rendered.
func (t *tree) dropOrphans() {
	kept := map[*App]bool{}
	for _, app := range t.apps {
		owner := app.Manifest.Owner
		kept[app] = slices.Contains(t.tops, app) || len(app.Parents) > 1 || kept[owner] && slices.Contains(owner.Objects, app.Manifest)
	}
	isOrphan := func(app *App) bool { return !kept[app] }
	t.apps = slices.DeleteFunc(t.apps, isOrphan)
	for _, app := range t.apps {
		app.Children, app.Parents = slices.DeleteFunc(app.Children, isOrphan), slices.DeleteFunc(app.Parents, isOrphan)
	}
}

// isWhole tells an Application from a fragment that is meant as a patch.
func isWhole(object manifest.Object) bool {
	spec := manifest.MapAt(object, "spec")
	if object.GroupKind() == manifest.ApplicationSet {
		return spec["generators"] != nil && spec["template"] != nil
	}
	return spec["destination"] != nil || spec["project"] != nil && len(argocd.Application{Object: object}.Sources()) > 0
}

// childrenIn returns the Applications and ApplicationSets that a sync applies. Of two with one name the last wins.
func childrenIn(objects []*Object) []*Object {
	var children []*Object
	place := map[[4]string]int{}
	for _, object := range objects {
		if !isApp(object) || len(object.Timing.Phases) == 0 || object.Body.Name() == "" {
			continue
		}
		key := [4]string{object.Body.Kind(), object.Body.Namespace(), object.Body.Name(), object.StandIn}
		if i, repeated := place[key]; repeated {
			children[i] = object
		} else {
			place[key], children = len(children), append(children, object)
		}
	}
	return children
}

// admit adds an Application to a tree. It returns nothing if there is nothing new to render.
func (d *discovery) admit(t *tree, object *Object, parent *App) []step {
	app := &App{
		Application: argocd.Application{Object: loose.Substitute(object.Body, t.variables)}, Manifest: object,
		IsSet: object.Body.GroupKind() == manifest.ApplicationSet, Guess: t.guess, StandIn: object.StandIn, selector: object.StandIn,
		Host: d.cluster(argocd.Destination{Server: argocd.InCluster}, Cluster{}, t), Namespace: cmp.Or(object.Body.Namespace(), d.controlPlane(t), defaultNamespace),
	}
	if parent == nil && t.tier == bootstrap {
		d.fillRepoURL(app, t)
	}
	if parent != nil {
		app.depth, app.Guess, app.Host = parent.depth+1, parent.Guess, parent.Cluster
		app.StandIn, app.selector = cmp.Or(app.StandIn, parent.StandIn), cmp.Or(app.selector, parent.selector)
		if app.Object.Namespace() == "" {
			app.Namespace = cmp.Or(parent.Destination().Namespace, parent.Namespace)
		}
	}
	if app.Cluster = app.Host; !app.IsSet {
		app.Cluster = d.cluster(app.Destination(), app.Host, t)
		if app.Cluster.Key != app.Host.Key {
			app.Cluster.Key += app.selector
		}
	}
	known := t.byIdentity[app.identity()]
	switch {
	case known != nil && parent == nil:
		return nil
	case known != nil:
		link(parent, known)
		if owner := known.Manifest.Owner; owner != nil && owner != parent || parent.StandIn != "" && known.StandIn == "" {
			return nil
		}
		// A root that its own tree manages ends up as it is rendered there, and then so do its children. A guess
		// at that render replaces nothing.
		isSame := manifest.Equal(known.Object["spec"], app.Object["spec"])
		if known.Manifest, known.Application, known.Cluster = object, app.Application, app.Cluster; isSame || known.rewrites == maxRewrites {
			return nil
		}
		known.rewrites, t.rewritten = known.rewrites+1, true
		return []step{{t, known}}
	case app.depth > MaxDepth:
		parent.addGap(output.Limit(fmt.Sprintf("Applications nest deeper than the limit of %d", MaxDepth)))
		return nil
	case parent != nil && len(t.apps) >= MaxApplications:
		parent.addGap(output.Limit(fmt.Sprintf("one root leads to more than the limit of %d Applications", MaxApplications)))
		return nil
	case parent != nil:
		link(parent, app)
	}
	t.byIdentity[app.identity()], t.apps = app, append(t.apps, app)
	return []step{{t, app}}
}

func link(parent, child *App) {
	if !slices.Contains(child.Parents, parent) {
		child.Parents, parent.Children = append(child.Parents, parent), append(parent.Children, child)
	}
}
