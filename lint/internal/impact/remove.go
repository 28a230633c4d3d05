package impact

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// remove records a deletion, and all that goes with it.
func (p *prediction) remove(change *Change) {
	if change.After == nil {
		p.findReturn(change)
	}
	if !p.settle(change) {
		return
	}
	old := change.Before
	if app := p.Base.DefinedBy(old); app != nil {
		p.cascade(app, change)
	}
	switch old.GroupKind() {
	case manifest.Namespace:
		p.takeAlong(change, InNamespace, func(object *fleet.Object) bool { return object.Namespace == old.Name() })
	case manifest.CRD:
		kind := definedKind(old.Body)
		p.takeAlong(change, OfDefinition, func(object *fleet.Object) bool { return object.GroupKind() == kind })
	}
}

// follower returns the deletion of an object that follows from another's.
func (p *prediction) follower(parent *Change, reason Reason, old *fleet.Object) *Change {
	app := old.Owner
	if after := p.After(app); after != nil && !p.removed[app] {
		app = after
	}
	return &Change{Action: Delete, Reason: reason, App: app, Before: old, Parent: parent, Edit: parent.Edit, Doubt: parent.Doubt}
}

// cascade decides on the objects of an Application, or the Applications of a set, that is deleted.
func (p *prediction) cascade(app *fleet.App, deletion *Change) {
	p.removed[app] = true
	if app.HasGaps() || app.StandIn.Exists() || hasStandIns(app) {
		p.addUnknown(unseen(app))
	}
	if app.StandIn.Exists() {
		return
	}
	if app.IsSet {
		p.cascadeSet(app, deletion)
		return
	}
	objects := append(managed(app), p.statefulHooks(app)...)
	consent := func(old *fleet.Object) argocd.Consent {
		return app.MayCascade(old.Body, app.Installation.Settings.Version)
	}
	needsConfirmation := slices.ContainsFunc(objects, func(old *fleet.Object) bool { return consent(old) == argocd.OnConfirmation })
	for _, old := range objects {
		change := p.follower(deletion, Cascaded, old)
		switch {
		case !argocd.HasFinalizer(app.Manifest.Body):
			change.Action, change.Reason = Orphan, NoFinalizer
		case consent(old) == argocd.Refused:
			change.Action, change.Reason = Orphan, CascadeRefused
		case needsConfirmation:
			change.Action, change.Reason = Keep, AwaitsConfirmation
		default:
			p.remove(change)
			continue
		}
		p.leave(change)
	}
}

// statefulHooks returns the hooks that are still there and hold data. Other hooks come and go.
func (p *prediction) statefulHooks(app *fleet.App) []*fleet.Object {
	return slices.DeleteFunc(slices.Clone(app.Objects), func(object *fleet.Object) bool {
		lasts := object.Timing.Hook && object.IsSynced() && !argocd.DeletesHook(object.Body, argocd.HookSucceeded)
		return !lasts || catalogue.DataIn(object.Body, p.Stateful) == ""
	})
}

// cascadeSet lets Kubernetes collect what a set owns. A policy without deletion only races with that.
func (p *prediction) cascadeSet(set *fleet.App, deletion *Change) {
	isRace := !set.Installation.Settings.PolicyOf(set.Object).Deletes()
	for _, old := range managed(set) {
		change := p.follower(deletion, OwnedBySet, old)
		if isRace {
			change.Doubt = cmp.Or(change.Doubt, doubt.SetReleasesFirst.Of(set.Name()))
		}
		p.remove(change)
	}
}

// takeAlong deletes what Kubernetes deletes with a Namespace or a CRD, whichever Application it belongs to.
func (p *prediction) takeAlong(deletion *Change, reason Reason, goesWithIt func(*fleet.Object) bool) {
	owner := deletion.Before.Owner
	for _, app := range p.Base.Apps {
		sharing := fleet.Share(owner, app)
		// One that may be on another cluster, and would have its own there, most likely is.
		isElsewhere := sharing == fleet.Separate || sharing == fleet.Unsure && providesItsOwn(app, deletion.Before.Key())
		if app.Cluster.Key != owner.Cluster.Key || isElsewhere || app.StandIn.Exists() {
			continue
		}
		for _, old := range slices.DeleteFunc(managed(app), func(object *fleet.Object) bool { return !goesWithIt(object) }) {
			change := p.follower(deletion, reason, old)
			if sharing == fleet.Unsure {
				change.Doubt = cmp.Or(change.Doubt, doubt.SameCluster.Of(app.Name()))
			}
			p.remove(change)
		}
	}
}

func providesItsOwn(app *fleet.App, key fleet.Key) bool {
	return slices.ContainsFunc(app.Installation.Apps, func(other *fleet.App) bool {
		createsIt := key.GroupKind == manifest.Namespace && other.CreatesNamespace(key.Name)
		return createsIt || slices.ContainsFunc(other.Objects, func(object *fleet.Object) bool { return object.Key() == key })
	})
}
