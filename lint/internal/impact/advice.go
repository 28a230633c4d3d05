package impact

import (
	"github.com/synclint/synclint/lint/internal/argocd"
)

// Collateral says why the loss of the object's data seems unintended. It is empty if nothing does.
func (c *Change) Collateral() string {
	loss := c.Loss
	switch {
	case loss.Collateral == StillDeclared && loss.Witness == nil:
		return "CreateNamespace=true then makes it again, empty"
	case loss.Collateral == StillDeclared && c.isRace():
		return loss.Witness.Owner.Name() + " declares it too, but unless that syncs first it comes back empty"
	case loss.Collateral == StillDeclared && c.Action == Recreate:
		return loss.Witness.Owner.Name() + " then makes it again, empty"
	case loss.Collateral == StillDeclared:
		return loss.Witness.Owner.Name() + " still declares it"
	case loss.Collateral == StillUsed:
		return loss.Witness.Resource().Label() + " still needs it"
	case loss.Collateral == Renamed && loss.Witness.Name() == c.Before.Name():
		return "it comes back empty in the namespace " + loss.Witness.Namespace
	case loss.Collateral == Renamed:
		return "it comes back empty as " + loss.Witness.Key().Label()
	case loss.Collateral == NotRead:
		return loss.File + " is still there, but is no longer read"
	}
	return ""
}

// isRace reports whether the object moves to another Application, which saves it by syncing first.
func (c *Change) isRace() bool {
	first := c.First()
	isMoved := first.Reason == Pruned && first.After != nil
	return isMoved && first.Action == Recreate && first.After.Owner != first.App
}

// Advice returns the safe order of steps for a deletion that destroys data, or what ends the wait for a prune.
func (c *Change) Advice() string {
	if c.Action == Keep {
		return adviceOnWaiting[c.Reason]
	}
	if c.Loss == nil {
		return ""
	}
	switch c.Reason {
	case Forced:
		return "take Force=true off it, and put the new settings on a new object to which you copy the data"
	case BecomesHook:
		return "leave it an ordinary object, and order it with a sync wave"
	case InNamespace, OfDefinition:
		return protect(c.Parent.Before.Key().Label())
	}
	if c.Loss.Collateral == Renamed {
		return protect("it") + "; then copy the data, and delete the old one by hand"
	}
	return protect("it")
}

// protect takes two merges, as Argo CD reads these options from the live object.
func protect(what string) string {
	return "first merge the annotation " + argocd.SyncOptionsAnnotation + ": Prune=false,Delete=false on " + what +
		", and make this change once that has synced"
}

var adviceOnWaiting = map[Reason]string{
	SyncedByHand: "sync with pruning after the merge",
	PruningOff:   "after the merge, sync once with pruning or delete it by hand; or set automated.prune: true",
	PruneRefused: "delete it by hand after the merge; to keep it, first merge " +
		argocd.CompareOptionsAnnotation + ": IgnoreExtraneous on it",
	WouldBeEmpty:       "set automated.allowEmpty: true, or remove the Application itself",
	AwaitsConfirmation: "confirm the deletion in Argo CD after the merge",
}
