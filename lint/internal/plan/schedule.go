// Package plan works out the order of a sync, within an Application and across a tree of them, and what depends on it.
// It always reasons about the first sync, on a cluster that has nothing from the repository yet.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// moment is a phase and wave of one Application's sync.
type moment struct {
	// phase is an index into argocd.Phases.
	phase, wave int
}

var (
	mainMoment = moment{phase: slices.Index(argocd.Phases, argocd.Sync)}
	lastPhase  = slices.Index(argocd.Phases, argocd.PostSync)
)

func (m moment) compare(other moment) int {
	return cmp.Or(cmp.Compare(m.phase, other.phase), cmp.Compare(m.wave, other.wave))
}

// momentOf returns when an object asks to be applied first. The object must be one that runs.
func momentOf(object *fleet.Object) moment {
	return moment{slices.Index(argocd.Phases, object.Timing.Phases[0]), object.Timing.Wave}
}

// Step is what a sync applies together.
type Step struct {
	Phase argocd.Phase
	Wave  int
	// Objects is in the order of applying. Waits holds those that must be healthy, or finished, before the sync goes on.
	Objects, Waits []*fleet.Object
}

// kindRank is negative for the kinds that go first.
var kindRank = func() map[string]int {
	kinds := strings.Fields(`Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
		ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim
		CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList
		RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment
		HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService`)
	ranks := map[string]int{}
	for i, kind := range kinds {
		ranks[kind] = i - len(kinds)
	}
	return ranks
}()

type task struct {
	object *fleet.Object
	at     moment
	rank   int
}

// tasks returns an Application's objects in the order of applying. A hook appears once for each of its phases.
func tasks(app *fleet.App) []task {
	var all []task
	for _, object := range app.Objects {
		for _, phase := range object.Timing.Phases {
			if object.IsApplied() {
				all = append(all, task{object, moment{slices.Index(argocd.Phases, phase), object.Timing.Wave}, kindRank[object.Body.Kind()]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b task) int {
		return cmp.Or(a.at.compare(b.at), a.rank-b.rank, strings.Compare(a.object.Body.Name(), b.object.Body.Name()))
	})
	all = pullForward(all, manifest.Namespace, manifest.Object.Name, func(user *fleet.Object) string { return user.Namespace })
	return pullForward(all, manifest.CRD,
		func(crd manifest.Object) string { return definedKind(crd).String() },
		func(user *fleet.Object) string { return user.Body.GroupKind().String() })
}

func definedKind(crd manifest.Object) manifest.GroupKind {
	return manifest.GroupKind{Group: manifest.String(crd, "spec", "group"), Kind: manifest.String(crd, "spec", "names", "kind")}
}

// pullForward moves each object of a kind to just before the first one that uses what it defines, if that is earlier.
func pullForward(all []task, kind manifest.GroupKind, defines func(manifest.Object) string, uses func(*fleet.Object) string) []task {
	pending := map[string]int{}
	for i, t := range slices.Backward(all) {
		if t.object.Body.GroupKind() == kind && defines(t.object.Body) != "" {
			pending[defines(t.object.Body)] = i
		}
	}
	ordered, moved := make([]task, 0, len(all)), map[int]bool{}
	for i, t := range all {
		if j, defined := pending[uses(t.object)]; defined && j > i && !moved[j] {
			ordered, moved[j] = append(ordered, task{object: all[j].object, at: t.at}), true
		}
		if !moved[i] {
			ordered = append(ordered, t)
		}
	}
	return ordered
}

// Steps returns an Application's sync, followed by the phases that run on failure and deletion.
func Steps(app *fleet.App) []Step {
	var steps []Step
	final := -1
	for _, t := range tasks(app) {
		phase := argocd.Phases[t.at.phase]
		if len(steps) == 0 || steps[len(steps)-1].Phase != phase || steps[len(steps)-1].Wave != t.at.wave {
			steps = append(steps, Step{Phase: phase, Wave: t.at.wave})
		}
		step := &steps[len(steps)-1]
		step.Objects = append(step.Objects, t.object)
		if hasHealth(t.object.Body.GroupKind(), app.Installation.Settings) {
			step.Waits = append(step.Waits, t.object)
		}
		if t.at.phase <= lastPhase {
			final = len(steps) - 1
		}
	}
	if final >= 0 && !slices.ContainsFunc(steps[final].Objects, func(object *fleet.Object) bool { return object.Timing.Hook }) {
		steps[final].Waits = nil
	}
	return steps
}
