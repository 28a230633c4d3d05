package lint

import (
	"cmp"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/impact"
)

// Removal is an object that a merge deletes, or takes out of Git and leaves waiting for a prune.
type Removal struct {
	// Object is the one in Repository.Base. Application lists it, and is the base's too if it is deleted itself.
	Object      *Object
	Application *Application
	// Fate is Deleted, Recreated or Kept.
	Fate Fate
	// First is the object with which the chain of deletions starts. It is Object if there is no chain.
	First *Object
	// Cause is that chain in one sentence, and At the line that the merge touches, or the nearest that remains.
	Cause string
	At    Place
	// Doubts says what, unseen, the removal or the loss of its data depends on.
	Doubts []string
	// Accepted is set for a deletion that is declared to be intended.
	Accepted bool

	// Destroys says what data goes with the object, such as "its volume". It is empty if none.
	Destroys string
	// Collateral is a clause that says why that loss seems unintended, and Steps the safe way to make such a change.
	// Witness is the object that shows it. All three may be empty.
	Collateral, Steps string
	Witness           *Object

	// Effect is what a Kept object does to its Application: OutOfSync, SyncHangs or NoEffect.
	Effect Effect
}

// Removals returns what the working tree removes of Repository.Base. It is empty without one.
func (r *Repository) Removals() []Removal {
	var removals []Removal
	for _, c := range r.changes() {
		if c.Deletes() || c.Action == impact.Keep {
			removals = append(removals, r.newRemoval(c))
		}
	}
	return removals
}

func (r *Repository) changes() []*impact.Change {
	if r.comparison == nil {
		return nil
	}
	return r.comparison.Impact().Changes
}

func (r *Repository) newRemoval(c *impact.Change) Removal {
	removal := Removal{
		Object:      r.base.object(c.Before),
		Application: r.inEither(c.App),
		Fate:        Fate(c.Action),
		First:       r.base.object(c.First().Before),
		Cause:       c.Cause(),
		At:          placeOf(c.Edit),
		Doubts:      []string{c.Doubt.String()},
		Accepted:    c.IsAccepted,
		Steps:       c.Advice(),
		Effect:      Effect(c.Effect()),
	}
	if loss := c.Loss; loss != nil {
		removal.Destroys = loss.Holds
		removal.Collateral = c.Collateral()
		removal.Witness = r.object(loss.Witness)
		removal.Doubts = append(removal.Doubts, loss.Doubt.String())
	}
	return removal
}

// inEither returns the view of an Application of the head or of the base.
func (r *Repository) inEither(app *fleet.App) *Application {
	return cmp.Or(r.apps[app], r.base.apps[app])
}

// Holds says what data is destroyed with the object, such as "its volume". It is empty if none.
func (o *Object) Holds() string {
	return catalogue.DataIn(o.Body, o.repository.snapshot.Config.Catalogue.Stateful)
}

// HookIsDeleted reports whether Argo CD deletes the object, if it is a hook, by a policy such as BeforeHookCreation.
func (o *Object) HookIsDeleted(policy string) bool {
	return o.Hook && argocd.DeletesHook(o.Body, argocd.HookPolicy(policy))
}
