package impact

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// address is an object's key on one cluster.
type address struct {
	cluster string
	fleet.Key
}

func (p *prediction) indexDeclared() map[address][]*fleet.Object {
	declared := map[address][]*fleet.Object{}
	for _, app := range p.Head.Apps {
		if !p.willExist(app) || app.StandIn.Exists() {
			continue
		}
		for _, object := range managed(app) {
			at := address{app.Cluster.Key, object.Key()}
			declared[at] = append(declared[at], object)
		}
	}
	return declared
}

// counterpart returns an Application of the head that the same Argo CD runs as one of the base, or nil.
func (p *prediction) counterpart(before *fleet.App) *fleet.App {
	if before == nil {
		return nil
	}
	for _, link := range before.Lineage {
		if after := p.After(link.App); after != nil {
			return after
		}
	}
	return nil
}

// sharing says whether an Application of the head is run by the same Argo CD as one of the base.
func (p *prediction) sharing(before, after *fleet.App) fleet.Sharing {
	if counterpart := p.counterpart(before); counterpart != nil {
		return fleet.Share(counterpart, after)
	}
	return fleet.Unsure
}

// successor returns the head's manifest for an object of the base, in whichever Application, or nil.
func (p *prediction) successor(old *fleet.Object) (*fleet.Object, doubt.Doubt) {
	var unsure *fleet.Object
	for _, object := range p.declared()[address{old.Owner.Cluster.Key, old.Key()}] {
		switch p.sharing(old.Owner, object.Owner) {
		case fleet.Shared:
			return object, doubt.None
		case fleet.Unsure:
			// One that was there all along is more likely the same thing on another cluster.
			if !p.hadAlready(object) {
				unsure = object
			}
		}
	}
	if unsure == nil {
		return nil, doubt.None
	}
	return unsure, doubt.SameCluster.Of(unsure.Owner.Name())
}

// hadAlready reports whether an object's Application declared it in the base too.
func (p *prediction) hadAlready(object *fleet.Object) bool {
	before := p.Before(object.Owner)
	return before != nil && slices.ContainsFunc(before.Objects, func(old *fleet.Object) bool { return old.Key() == object.Key() })
}

// leave records that an object stays on the cluster, unless another Application takes it over.
func (p *prediction) leave(change *Change) {
	successor, unless := p.successor(change.Before)
	// An orphan is listed as soon as another Application declares it, but a mark moves only with a sync.
	isAdopted := successor != nil && (change.Action == Orphan || syncsItself(successor.Owner))
	if isAdopted {
		change.Action, change.Reason = Update, Adopted
		change.App, change.After = successor.Owner, successor
		change.Fields = changedFields(change.Before, successor)
		change.Restarts = restarts(successor, change.Fields)
		change.Doubt = cmp.Or(change.Doubt, unless)
	}
	p.settle(change)
}

func syncsItself(app *fleet.App) bool { return app.IsSet || app.Automated() }

// findReturn makes a deletion a Recreate if the head has an automated sync make the object again.
func (p *prediction) findReturn(change *Change) {
	old := change.Before
	successor, unless := p.successor(old)
	change.After = successor
	change.Doubt = cmp.Or(change.Doubt, unless)
	if successor != nil && change.Reason == Pruned && p.hadAlready(successor) {
		change.Doubt = cmp.Or(change.Doubt, doubt.MarkedByOther.Of(successor.Owner.Name()))
	}
	// Nothing can be made again in a namespace, or of a kind, that stays away.
	lacksHome := (change.Reason == InNamespace || change.Reason == OfDefinition) && change.Parent.Action == Delete
	comesBack := successor != nil && syncsItself(successor.Owner) && !lacksHome
	if comesBack || old.GroupKind() == manifest.Namespace && p.isCreatedAgain(old) {
		change.Action = Recreate
	}
}

// isCreatedAgain reports whether CreateNamespace=true brings a namespace back.
func (p *prediction) isCreatedAgain(namespace *fleet.Object) bool {
	return slices.ContainsFunc(p.Head.Apps, func(app *fleet.App) bool {
		isHere := app.Cluster.Key == namespace.Owner.Cluster.Key && p.sharing(namespace.Owner, app) == fleet.Shared
		return isHere && app.Automated() && app.CreatesNamespace(namespace.Name()) && p.willExist(app)
	})
}
