package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

// Expectation is what the repository says of a rendered object, to be held against the real one. It is not safe for
// concurrent use.
type Expectation struct {
	cluster site.Reader
	object  *fleet.Object
}

// Expect returns the expectation for an object that an Application renders.
func Expect(sites *site.Sites, object *fleet.Object) Expectation {
	return Expectation{cluster: new(site.Log).Destination(sites, object.Owner), object: object}
}

// Drift returns the drift that is predicted for the object.
func (e Expectation) Drift() []Drift {
	t := try(e.cluster, admit.PoliciesOf(e.cluster), e.object.Owner, e.object, nil)
	var all []Drift
	for _, found := range t.causes {
		all = append(all, t.drift(0, found))
	}
	return all
}

// Mutators returns the catalogue's entries for the object's kind.
func (e Expectation) Mutators() []*mutator.Mutator {
	return e.cluster.Mutators(e.object.Body.GroupKind())
}

// Against returns the sides of a diff between a manifest of the object and the real one.
func (e Expectation) Against(target, live manifest.Object) diff.Observed {
	outcomes := e.admit(target, nil)
	sides := diff.Predicted(target, outcomes[len(outcomes)-1])
	sides.Live = live
	sides.HasStatus = !e.object.Owner.Installation.Settings.IgnoresStatus(target.GroupKind())
	return diff.Observed{
		Sides:       sides,
		AddDefaults: e.cluster.Server().AddDefaults,
		Admit:       func(applied manifest.Object) manifest.Map { return e.dryRun(applied, live) },
	}
}

// admit returns what the API server makes of an object, under each schema that its kind may have. policies may be nil.
func (e Expectation) admit(object manifest.Object, policies *admit.Policies) []admit.Outcome {
	request := admit.Request{Object: object, Key: e.object.Key(), IsOutline: true}
	if policies != nil {
		request.Policies = policies
		request.Source = e.object
	}
	return admit.Admit(e.cluster, request).Plausible()
}

// dryRun returns what the API server would store for an update of live. Of the schemas that the kind may have, it takes
// the one that comes closest to live.
func (e Expectation) dryRun(applied, live manifest.Object) (closest manifest.Map) {
	fewest := 0
	for _, outcome := range e.admit(applied, admit.PoliciesOf(e.cluster)) {
		stored := e.corrected(outcome, applied, live)
		count := len(manifest.Differences(stored, manifest.Map(live)))
		if closest == nil || count < fewest {
			closest, fewest = stored, count
		}
	}
	return closest
}

// corrected lets the real object overrule a prediction: the cluster's schema and webhooks may not be the catalogue's.
func (e Expectation) corrected(outcome admit.Outcome, applied, live manifest.Object) manifest.Map {
	includesMutations := argocd.HasItem(e.object.Owner.Object, argocd.CompareOptionsAnnotation, "IncludeMutationWebhook=true")
	stored := outcome.Admitted
	for _, change := range slices.Backward(outcome.Changes) {
		sent, isSent := manifest.Lookup(applied, change.Field)
		held, isHeld := manifest.Lookup(live, change.Field)
		isMutation := change.Mutator != nil
		isLost := change.Kind == admit.Pruned || change.Kind == admit.Dropped
		switch {
		case isLost && isHeld:
			stored = manifest.Set(stored, change.Field, sent)
		case isMutation && isHeld && manifest.IsZero(sent):
			// The catalogue knows that a blank is filled, and only the cluster knows with what.
			stored = manifest.Set(stored, change.Field, held)
		case !isSent && !isHeld && (!isMutation || !includesMutations):
			stored = manifest.Remove(stored, change.Field)
		}
	}
	return stored
}
