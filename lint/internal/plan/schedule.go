package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// syncWave is a phase and wave of one Application's sync.
type syncWave struct {
	// phase is an index into argocd.Phases.
	phase, wave int
}

var (
	// defaultWave is that of an object without annotations.
	defaultWave = syncWave{phase: slices.Index(argocd.Phases, argocd.Sync)}
	// beforeAllWaves is when CreateNamespace acts.
	beforeAllWaves = syncWave{phase: -1}
	// lastPhase ends a sync that succeeds.
	lastPhase = slices.Index(argocd.Phases, argocd.PostSync)
)

func (w syncWave) compare(other syncWave) int {
	return cmp.Or(cmp.Compare(w.phase, other.phase), cmp.Compare(w.wave, other.wave))
}

func (w syncWave) isBefore(other syncWave) bool { return w.compare(other) < 0 }

// waveOf returns when an object asks to be applied first. The object must be one that is applied.
func waveOf(object *fleet.Object) syncWave { return waveIn(object.Timing.Phases[0], object) }

func waveIn(phase argocd.Phase, object *fleet.Object) syncWave {
	return syncWave{phase: slices.Index(argocd.Phases, phase), wave: object.Timing.Wave}
}

// Step is what a sync applies together.
type Step struct {
	Phase argocd.Phase
	Wave  int
	// Objects is in the order of applying.
	Objects []*fleet.Object
	// Waits holds those that must be healthy, or finished, before the sync goes on.
	Waits []*fleet.Object
}

// Steps returns an Application's sync, followed by the phases that run on failure and deletion.
func Steps(app *fleet.App) []Step {
	var steps []Step
	var current syncWave
	final := -1
	for _, t := range tasks(app) {
		if len(steps) == 0 || t.at != current {
			current = t.at
			steps = append(steps, Step{Phase: argocd.Phases[t.at.phase], Wave: t.at.wave})
		}
		step := &steps[len(steps)-1]
		step.Objects = append(step.Objects, t.object)
		if hasHealth(t.object.GroupKind(), app.Installation.Settings) {
			step.Waits = append(step.Waits, t.object)
		}
		if t.at.phase <= lastPhase {
			final = len(steps) - 1
		}
	}
	// A sync does not wait for its final wave, unless that has a hook.
	if final >= 0 && !slices.ContainsFunc(steps[final].Objects, isHook) {
		steps[final].Waits = nil
	}
	return steps
}

func isHook(object *fleet.Object) bool { return object.Timing.Hook }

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

// task is one applying of an object.
type task struct {
	object *fleet.Object
	at     syncWave
	rank   int
}

func (t task) compare(other task) int {
	return cmp.Or(
		t.at.compare(other.at),
		cmp.Compare(t.rank, other.rank),
		strings.Compare(t.object.Name(), other.object.Name()),
	)
}

// tasks returns an Application's objects in the order of applying. A hook appears once for each of its phases.
func tasks(app *fleet.App) []task {
	var all []task
	for _, object := range app.Objects {
		if !object.IsApplied() {
			continue
		}
		for _, phase := range object.Timing.Phases {
			all = append(all, task{object: object, at: waveIn(phase, object), rank: kindRank[object.GroupKind().Kind]})
		}
	}
	slices.SortStableFunc(all, task.compare)
	return crds.pullForward(namespaces.pullForward(all))
}

// prerequisite is a kind that Argo CD applies before the first object that uses it, whatever its own wave.
type prerequisite struct {
	kind manifest.GroupKind
	// defines names what an object of that kind brings, and uses what any object needs.
	defines, uses func(*fleet.Object) string
}

var (
	namespaces = prerequisite{
		kind:    manifest.Namespace,
		defines: func(namespace *fleet.Object) string { return namespace.Name() },
		uses:    func(object *fleet.Object) string { return object.Namespace },
	}
	crds = prerequisite{
		kind:    manifest.CRD,
		defines: func(crd *fleet.Object) string { return definedKind(crd.Body).String() },
		uses:    func(object *fleet.Object) string { return object.GroupKind().String() },
	}
)

func definedKind(crd manifest.Object) manifest.GroupKind {
	return manifest.GroupKind{
		Group: manifest.String(crd, "spec", "group"),
		Kind:  manifest.String(crd, "spec", "names", "kind"),
	}
}

// pullForward moves each prerequisite to just before its first user, if that is earlier.
func (p prerequisite) pullForward(all []task) []task {
	definitions := map[string]int{}
	for i, t := range slices.Backward(all) {
		if t.object.GroupKind() == p.kind && p.defines(t.object) != "" {
			definitions[p.defines(t.object)] = i
		}
	}
	ordered := make([]task, 0, len(all))
	moved := map[int]bool{}
	for i, t := range all {
		definition, isDefined := definitions[p.uses(t.object)]
		if isDefined && definition > i && !moved[definition] {
			ordered = append(ordered, task{object: all[definition].object, at: t.at})
			moved[definition] = true
		}
		if !moved[i] {
			ordered = append(ordered, t)
		}
	}
	return ordered
}

// appliedAt returns when an object is really applied, which for a prerequisite may be before its own wave.
func (p *Plan) appliedAt(object *fleet.Object) syncWave {
	waves := p.applied.Get(object.Owner, func() map[*fleet.Object]syncWave {
		first := map[*fleet.Object]syncWave{}
		for _, t := range slices.Backward(tasks(object.Owner)) {
			first[t.object] = t.at
		}
		return first
	})
	return waves[object]
}
