// Package update says what becomes of an object that exists when a sync writes its new manifest: whether the API server
// refuses the update, and whether Argo CD deletes the object to make it anew.
package update

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/site"
)

// Outcome is what a sync makes of an object's change. The zero Outcome is an update that goes through.
type Outcome struct {
	// Recreated is set if the object is deleted and created again.
	Recreated bool
	Refusals  []Refusal
	// FailsDiff is set if the refusals already meet the dry run of server-side diff, so that no sync starts.
	FailsDiff bool
}

// Update is an object of the head that the base has with another manifest.
type Update struct {
	Old, Object *fleet.Object
	Outcome
}

// All returns the updates within each Application that deploys to the same cluster as before. sites are the head's.
func All(change *fleet.Pairing, sites *site.Sites) []Update {
	var all []Update
	for _, app := range change.Head.Apps {
		before := change.Before(app)
		if before != nil && !app.IsSet && before.Digest != app.Digest && before.Cluster.Key == app.Cluster.Key {
			all = append(all, changedIn(app, change)...)
		}
	}
	parallel.Indexed(len(all), func(i int) { all[i].Outcome = Of(sites, all[i].Old, all[i].Object) })
	return all
}

func changedIn(app *fleet.App, change *fleet.Pairing) []Update {
	var changed []Update
	for _, object := range app.Objects {
		old := change.Earlier(object)
		if old != nil && object.IsApplied() && !manifest.Equal(manifest.Map(old.Body), manifest.Map(object.Body)) {
			changed = append(changed, Update{Old: old, Object: object})
		}
	}
	return changed
}

// Of returns what becomes of old, an object of the base, when object is synced over it. sites are the head's.
func Of(sites *site.Sites, old, object *fleet.Object) Outcome {
	if isDeletedAsHook(old, object) {
		return Outcome{Recreated: true}
	}
	method, forces := methodOf(old, object)
	t := newTrial(sites.Destination(object.Owner), old, object)
	recreatesBinding := t.changesRole() && reconcilesRoles(object, method)
	if diff.ModeOf(object.Owner, object.Body) == diff.ServerSide && !object.Timing.Hook && !recreatesBinding {
		if refusals := t.refusals(serverSide); len(refusals) > 0 {
			if forces && method != serverSide {
				refusals = withDoubt(refusals, doubt.NotObserved.Doubt())
			}
			return Outcome{Refusals: refusals, FailsDiff: true}
		}
	}
	if recreatesBinding || forces && method == replace {
		return Outcome{Recreated: true}
	}
	refusals := append(t.refusals(method), t.guarded()...)
	// kubectl forces an apply by deleting, but only client-side.
	if len(refusals) > 0 && forces && method == clientSide {
		return Outcome{Recreated: true}
	}
	return Outcome{Refusals: refusals}
}

// MayRecreate is a quick test for whether Of could find an object, which is no hook, to be recreated.
func MayRecreate(old, object *fleet.Object) bool {
	_, forces := methodOf(old, object)
	return forces || isBinding(object.Body) && !manifest.Equal(old.Body["roleRef"], object.Body["roleRef"])
}

// method is a way to write an object.
type method int

const (
	clientSide method = iota
	serverSide
	replace
)

// methodOf returns how a sync writes an object. Argo CD reads Replace and Force from the live object too.
func methodOf(old, object *fleet.Object) (_ method, forces bool) {
	options := slices.Concat(
		argocd.Items(object.Body, argocd.SyncOptionsAnnotation), argocd.Items(old.Body, argocd.SyncOptionsAnnotation))
	forces = slices.Contains(options, "Force=true")
	switch {
	case object.Owner.Replaces(object.Body) || slices.Contains(options, "Replace=true"):
		// Deleting one of these would take its contents along, so Argo CD never forces it.
		holdsOthers := object.GroupKind() == manifest.CRD || object.GroupKind() == manifest.Namespace
		return replace, forces && !holdsOthers
	case object.Owner.AppliesServerSide(object.Body):
		return serverSide, forces
	}
	return clientSide, forces
}

// reconcilesRoles reports whether Argo CD runs "kubectl auth reconcile" first, which recreates a binding for a new role.
func reconcilesRoles(object *fleet.Object, by method) bool {
	return by == clientSide || !object.Owner.Installation.Settings.Version.AtLeast(3, 3)
}

// isDeletedAsHook reports whether a hook's deletion policy has the old object gone before the new one is created.
func isDeletedAsHook(old, object *fleet.Object) bool {
	deletedBefore := object.Timing.Hook && argocd.DeletesHook(object.Body, argocd.BeforeHookCreation)
	deletedAfter := old.Timing.Hook && argocd.DeletesHook(old.Body, argocd.HookSucceeded)
	return deletedBefore || deletedAfter
}

func isBinding(object manifest.Object) bool {
	return object.GroupKind().Group == "rbac.authorization.k8s.io" && strings.HasSuffix(object.Kind(), "Binding")
}
