package impact

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// prune decides on the objects that have left an Application's sources, and with that whether it syncs by itself.
// leavesNothing is set if it has no others.
func (c *comparison) prune(extraneous []*fleet.Object, leavesNothing bool) {
	if c.after.IsSet {
		c.pruneGenerated(extraneous)
		return
	}
	skipped, hooks := map[fleet.Key]bool{}, map[fleet.Key]*fleet.Object{}
	for _, object := range c.after.Objects {
		if object.Excluded || argocd.HasItem(object.Annotated(), argocd.HookAnnotation, "Skip") {
			skipped[object.Key()] = true
		}
		if object.Timing.Hook && object.IsSynced() && hooks[object.Key()] == nil {
			hooks[object.Key()] = object
		}
	}
	var candidates []*fleet.Object
	for _, old := range extraneous {
		if !skipped[old.Key()] && !c.isSpared(old) {
			candidates = append(candidates, old)
		}
	}
	app := c.after
	wouldWipe := leavesNothing && len(candidates) > 0 && app.PrunesItself() && !app.AllowsEmpty()
	startsSync := app.PrunesItself() && slices.ContainsFunc(candidates, countsAsOutOfSync)
	c.syncs[app] = app.Automated() && (c.isOutOfSync || startsSync) && !wouldWipe
	needsConfirmation := slices.ContainsFunc(candidates, func(old *fleet.Object) bool {
		return c.mayPrune(old) == argocd.OnConfirmation
	})
	for _, old := range candidates {
		change := c.change(Keep, Pruned, old, nil)
		switch hook := hooks[old.Key()]; {
		case hook != nil && c.syncs[app] && argocd.DeletesHook(hook.Body, argocd.BeforeHookCreation):
			c.becomeHook(change, hook)
			continue
		case !app.Automated():
			change.Reason = SyncedByHand
		case !app.PrunesItself():
			change.Reason = PruningOff
		case wouldWipe:
			change.Reason = WouldBeEmpty
		case c.mayPrune(old) == argocd.Refused:
			change.Reason = PruneRefused
		case !c.syncs[app]:
			change.Reason = NoSyncStarts
		case needsConfirmation: // One such object holds up all the others.
			change.Reason = AwaitsConfirmation
		default:
			change.Action = Delete
			c.remove(change)
			continue
		}
		c.leave(change)
	}
}

func (c *comparison) mayPrune(old *fleet.Object) argocd.Consent {
	return c.after.MayPrune(old.Body, c.after.Installation.Settings.Version)
}

func countsAsOutOfSync(old *fleet.Object) bool {
	return !argocd.HasItem(old.Body, argocd.CompareOptionsAnnotation, "IgnoreExtraneous")
}

// isSpared reports whether Argo CD does not take an object for extraneous, and settles those that it forgets.
func (c *comparison) isSpared(old *fleet.Object) bool {
	isManagedNamespace := old.Key() == fleet.Key{GroupKind: manifest.Namespace, Name: c.after.Destination().Namespace} &&
		manifest.Has(c.after.Object, "/spec/syncPolicy/managedNamespaceMetadata")
	if isManagedNamespace {
		return true
	}
	if !isTracked(old) {
		c.leave(c.change(Orphan, Untracked, old, nil))
		return true
	}
	return false
}

// isTracked reports whether an object has its Application's mark. Argo CD puts none on a CRD, but a chart may.
func isTracked(object *fleet.Object) bool {
	if object.GroupKind() != manifest.CRD {
		return true
	}
	settings := object.Owner.Installation.Settings
	label, annotates := settings.Tracking()
	return !annotates && object.Body.Label(label) == object.Owner.Instance(settings.Namespace)
}

func (c *comparison) becomeHook(change *Change, hook *fleet.Object) {
	change.Action, change.Reason, change.After = Recreate, BecomesHook, hook
	change.Edit = c.blame(c.before, c.after, change.Before, hook)
	if argocd.DeletesHook(hook.Body, argocd.HookSucceeded) {
		change.Action = Delete
	}
	c.remove(change)
}

// pruneGenerated is for the Applications that a set no longer generates. No sync and no prune option has a say.
func (c *comparison) pruneGenerated(extraneous []*fleet.Object) {
	deletes := c.after.Installation.Settings.PolicyOf(c.after.Object).Deletes()
	for _, old := range extraneous {
		if deletes {
			c.remove(c.change(Delete, NotGenerated, old, nil))
		} else {
			c.leave(c.change(Orphan, SetNeverDeletes, old, nil))
		}
	}
}
