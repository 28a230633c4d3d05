package lint

import (
	"time"

	"github.com/synclint/synclint/lint/internal/plan"
)

// Step is what a sync applies together.
type Step struct {
	// Phase is such as PreSync. For an ApplicationSet it is RollingSync, and Wave counts the steps from 1.
	Phase string
	Wave  int
	// Objects is in the order of applying. Waits holds those that must be healthy, or finished, before the sync goes on.
	Objects, Waits []*Object
}

// Steps returns the order of the Application's first sync, and then its hooks for failure and deletion. For an
// ApplicationSet it returns the steps of its RollingSync, if it has one.
func (a *Application) Steps() []Step {
	planned := plan.Steps
	if a.IsSet {
		planned = plan.SetSteps
	}
	var steps []Step
	for _, step := range planned(a.app) {
		steps = append(steps, Step{
			Phase:   string(step.Phase),
			Wave:    step.Wave,
			Objects: convert(step.Objects, a.repository.object),
			Waits:   convert(step.Waits, a.repository.object),
		})
	}
	return steps
}

// AwaitsChildren reports whether Argo CD is set up to let a later step wait for the Applications of an earlier one: by
// a health check for Applications or, for an ApplicationSet, by progressive syncs. doubt is a clause that names what,
// unseen, could turn the answer round.
func (a *Application) AwaitsChildren() (awaits bool, doubt string) {
	wait := a.repository.snapshot.Plan().ChildWait(a.app)
	return wait.On, wait.Doubt.String()
}

// Retries returns how often a failed automated sync is tried again, and the sum of the pauses. Without a limit, count is
// negative and the sum is a year.
func (a *Application) Retries() (count int, pauses time.Duration) {
	return a.app.Retries(), plan.RetryTime(a.app)
}

// Deadlock is an object that a sync waits for, and that cannot get ready before a later step of that sync.
type Deadlock struct {
	// Object is the one that is waited for, and Field points at its need. For a chart that is not at hand they are the
	// Application's manifest and source.
	Object *Object
	Field  string
	// Waiter and Needs name, as Kind/name, what is stuck and what it lacks.
	Waiter, Needs string
	// Later is or makes what is needed, or is the first user of a claim. It is nil for a chart that is not at hand.
	Later *Object
	// Switch, if known, is the dotted path of a chart's value that leaves the waiter out when false.
	Switch string
	// Doubt is a clause that names what, unseen, the deadlock depends on.
	Doubt string
	// Met is set if the need is new since Repository.Base, and that provides it already.
	Met bool
}

// Deadlocks returns the deadlocks of the Application's first sync, in the order in which it would meet them.
func (a *Application) Deadlocks() []Deadlock {
	var deadlocks []Deadlock
	comparison := a.repository.comparison
	for _, d := range a.repository.snapshot.Plan().Deadlocks(a.app) {
		deadlocks = append(deadlocks, Deadlock{
			Object: a.repository.object(d.Object),
			Field:  d.Field,
			Waiter: d.Waiter,
			Needs:  d.Needs,
			Later:  a.repository.object(d.Later),
			Switch: d.Switch,
			Doubt:  d.Doubt.String(),
			Met:    comparison != nil && d.IsMetBy(comparison.Pairing, a.app),
		})
	}
	return deadlocks
}
