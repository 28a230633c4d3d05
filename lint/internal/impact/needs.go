package impact

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

// NeedKind is a sort of thing that an object needs.
type NeedKind string

// The sorts.
const (
	NeedsProject   NeedKind = "project"
	NeedsNamespace NeedKind = "namespace"
	NeedsObject    NeedKind = "object"
	NeedsCRD       NeedKind = "crd"
	// FinalizerNeedsProject is that of an Application which is deleted in the same merge.
	FinalizerNeedsProject NeedKind = "finalizer"
)

// Need is something that a change takes out of Git, and that an object still needs.
type Need struct {
	Kind NeedKind
	// Key is what is needed: the changed object, or one that it makes.
	Key fleet.Key
	// User is the head's object, but the base's for FinalizerNeedsProject. Field points at its need.
	User *fleet.Object
	// App is the Application that suffers.
	App   *fleet.App
	Field string
	Doubt doubt.Doubt
}

// needsFor returns what is left wanting by a change.
func (p *prediction) needsFor(change *Change) []Need {
	if change.Before == nil || change.Action == Recreate || p.counterpart(change.Before.Owner) == nil {
		return nil
	}
	if change.After != nil {
		return p.referencesTo(change, keysDropped(change.Before, change.After))
	}
	switch key := change.Before.Key(); key.GroupKind {
	case manifest.AppProject:
		return slices.Concat(p.usersOfProject(change), p.finalizersOfProject(change))
	case manifest.Namespace:
		return p.residents(change)
	case manifest.CRD:
		kind := definedKind(change.Before.Body)
		return p.firstOfEach(change, NeedsCRD, "/kind", func(object *fleet.Object) bool { return object.GroupKind() == kind })
	}
	return p.referencesTo(change, site.Makes(change.Before))
}

func definedKind(crd manifest.Object) manifest.GroupKind {
	return manifest.GroupKind{Group: manifest.String(crd, "spec", "group"), Kind: manifest.String(crd, "spec", "names", "kind")}
}

// keysDropped returns what an object made before an edit, and makes no more.
func keysDropped(old, object *fleet.Object) []fleet.Key {
	kept := site.Makes(object)
	return slices.DeleteFunc(site.Makes(old), func(key fleet.Key) bool { return slices.Contains(kept, key) })
}

// neighbours returns the Applications of the head that the same Argo CD surely runs as one of the base.
func (p *prediction) neighbours(before *fleet.App) []*fleet.App {
	return slices.DeleteFunc(slices.Clone(p.Head.Apps), func(app *fleet.App) bool {
		return app.IsSet || !p.willExist(app) || p.sharing(before, app) != fleet.Shared
	})
}

func (p *prediction) usersOfProject(change *Change) (needs []Need) {
	project := change.Before
	var unless doubt.Doubt
	if argocd.HasFinalizer(project.Body) {
		unless = doubt.ProjectFinalizer.Doubt()
	}
	for _, app := range p.neighbours(project.Owner) {
		if name := project.Name(); app.Project() == name && !replaces(app.Installation.Projects[name], project) {
			needs = append(needs, Need{NeedsProject, project.Key(), app.Manifest, app, "/spec/project", unless})
		}
	}
	return needs
}

// finalizersOfProject finds the Applications that are deleted with their project, which their finalizers read.
func (p *prediction) finalizersOfProject(change *Change) (needs []Need) {
	project := change.Before
	isLast := argocd.HasItem(project.Body, argocd.SyncOptionsAnnotation, "PruneLast=true")
	if change.Action != Delete || isLast || argocd.HasFinalizer(project.Body) {
		return nil
	}
	for _, app := range p.Base.Apps {
		// Pruning takes the waves backwards.
		goesFirst := app.Manifest.Owner == project.Owner && app.Manifest.Timing.Wave > project.Timing.Wave
		isInProject := app.Project() == project.Name() && fleet.Share(app, project.Owner) == fleet.Shared
		if p.removed[app] && !app.IsSet && isInProject && argocd.HasFinalizer(app.Manifest.Body) && !goesFirst {
			unless := doubt.FinalizerFinishesFirst.Doubt()
			needs = append(needs, Need{FinalizerNeedsProject, project.Key(), app.Manifest, app, "/spec/project", unless})
		}
	}
	return needs
}

func (p *prediction) residents(change *Change) []Need {
	name := change.Before.Name()
	needs := p.firstOfEach(change, NeedsNamespace, "/metadata/namespace", func(object *fleet.Object) bool { return object.Namespace == name })
	if slices.ContainsFunc(needs, func(need Need) bool { return need.App.CreatesNamespace(name) }) {
		return nil
	}
	return needs
}

// firstOfEach returns a need for each Application on a changed object's cluster that has an object which needs it.
func (p *prediction) firstOfEach(change *Change, kind NeedKind, field string, needsIt func(*fleet.Object) bool) (needs []Need) {
	owner := change.Before.Owner
	for _, app := range p.neighbours(owner) {
		i := slices.IndexFunc(app.Objects, func(object *fleet.Object) bool { return object.IsSynced() && needsIt(object) })
		if i >= 0 && app.Cluster.Key == owner.Cluster.Key {
			needs = append(needs, Need{kind, change.Before.Key(), app.Objects[i], app, field, p.mayBeUnseen(owner)})
		}
	}
	return needs
}

// referencesTo finds the head's references to some keys, which nothing there makes.
func (p *prediction) referencesTo(change *Change, keys []fleet.Key) (needs []Need) {
	if len(keys) == 0 {
		return nil
	}
	owner := change.Before.Owner
	cluster, isInUse := p.Sites().Cluster(p.counterpart(owner), owner.Cluster)
	if !isInUse {
		return nil
	}
	makesIt := func(maker *fleet.Object) bool {
		return p.willExist(maker.Owner) && (p.sharing(owner, maker.Owner) == fleet.Shared || !p.hadAlready(maker))
	}
	for _, key := range keys {
		if site.HasAtFirst(owner, key) || slices.ContainsFunc(cluster.Makers(key), makesIt) {
			continue
		}
		unless := p.mayBeUnseen(owner)
		if key != change.Before.Key() {
			unless = doubt.OutlivesMaker.Of(key.Label()).With(change.Before.Key().Label())
		}
		for _, user := range cluster.Users(key) {
			if !p.willExist(user.Owner) || p.sharing(owner, user.Owner) != fleet.Shared {
				continue
			}
			references := site.References(user)
			first := references[slices.IndexFunc(references, func(r site.Reference) bool { return r.To == key })]
			needs = append(needs, Need{NeedsObject, key, user, user.Owner, first.Field, cmp.Or(first.Doubt, unless)})
		}
	}
	return needs
}

// mayBeUnseen returns a doubt if the merge also changes something on an Application's cluster that cannot be seen.
func (p *prediction) mayBeUnseen(before *fleet.App) doubt.Doubt {
	for _, unknown := range p.Unknowns {
		if p.Head.Has(unknown.App) && unknown.Kind == Unseen && unknown.App.Cluster.Key == before.Cluster.Key {
			return doubt.OtherGapBrings.Of(unknown.App.Name())
		}
	}
	return doubt.None
}

// replaces reports whether a project of the head stands for one that is removed. Its own file, left lying, does not.
func replaces(project, removed *fleet.Object) bool {
	return project != nil && (project.Owner != nil || project.Origin.Path != removed.Origin.Path)
}
