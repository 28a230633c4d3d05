package chain

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/limitrange"
)

// mutated is a request after the mutating plugins.
type mutated struct {
	policy.Verdict
	object  policy.Object
	changes []policy.Change
	// unevaluated holds the mutators whose changes are not among those.
	unevaluated []policy.Ref
}

// mutate runs LimitRanges and then MutatingAdmissionPolicies, both again if a policy ran, and then Kyverno.
func mutate(cluster Cluster, request policy.Request) mutated {
	var m mutated
	ranges := limitRanges(cluster, request)
	policies := cluster.AdmissionPolicies().NewMutation(cluster)
	for again := true; again; again = policies.Reinvokes() {
		for _, limits := range ranges {
			change, verdict := limits.Mutate(request)
			m.Add(verdict)
			if change != nil {
				m.changes = append(m.changes, *change)
				request.Body = change.After
			}
		}
		earlier := len(policies.Changes)
		request.Object = policies.Run(request)
		m.changes = append(m.changes, policies.Changes[earlier:]...)
	}
	m.Add(policies.Verdict)
	webhook := cluster.Kyverno(request.Body.Namespace()).Mutate(request, cluster)
	m.Add(webhook.Verdict)
	m.changes = append(m.changes, webhook.Changes...)
	request.Object = webhook.Object
	m.object = request.Object
	for _, unknown := range m.Unknowns {
		m.unevaluated = append(m.unevaluated, unknown.Policy)
	}
	for _, mutator := range cluster.Mutators() {
		if mutator.Matches(request) {
			m.unevaluated = append(m.unevaluated, mutator.Ref)
		}
	}
	return m
}

// Update returns a stored object as the mutating policies leave it when it is sent again, with its defaults.
func Update(cluster Cluster, sent, stored policy.Object) manifest.Object {
	request := newRequest(cluster, sent)
	request.Old = &stored
	return mutate(cluster, request).object.Body
}

func limitRanges(cluster Cluster, request policy.Request) []*limitrange.Range {
	kind := request.Body.GroupKind()
	if kind != policy.Pod && kind != policy.Claim {
		return nil
	}
	var ranges []*limitrange.Range
	for _, object := range cluster.Objects(limitrange.Kind, request.Body.Namespace()) {
		ranges = append(ranges, limitrange.New(object.Body))
	}
	return ranges
}

// invalidated returns, as denials, the refusals that a valid object gets only because a policy has changed it.
func (r *run) invalidated(before policy.Object, m mutated) []policy.Denial {
	if len(m.changes) == 0 {
		return nil
	}
	refusals := r.cluster.Validate(m.object)
	if len(refusals) == 0 {
		return nil
	}
	refusals = without(refusals, r.cluster.Validate(before), before.Body, m.object.Body)
	var denials []policy.Denial
	for i, change := range m.changes {
		// Each refusal goes to the first change after which it is there.
		innocent := refusals
		if i == len(m.changes)-1 {
			innocent = nil
		} else if len(refusals) > 0 {
			innocent = without(refusals, r.cluster.Validate(before.Changed(change.After)), change.After, m.object.Body)
		}
		for _, refusal := range refusals {
			if !slices.ContainsFunc(innocent, refusal.IsLike) && refusal.Condition.Kind == apiserver.Always {
				denials = append(denials, policy.Denial{
					Policy:  change.Policy,
					Message: describe(refusal),
					Fields:  []string{refusal.Field},
					Kind:    policy.Invalidated,
					Sources: change.Sources,
				})
			}
		}
		refusals = innocent
	}
	return denials
}

// without returns the refusals of an object that an earlier form of it does not get.
func without(refusals, earlier []apiserver.Refusal, was, is manifest.Object) []apiserver.Refusal {
	return slices.DeleteFunc(slices.Clone(refusals), func(refusal apiserver.Refusal) bool {
		refusal.Field = policy.Follow(refusal.Field, is, was)
		return slices.ContainsFunc(earlier, refusal.IsLike)
	})
}

func describe(refusal apiserver.Refusal) string {
	text := policy.Dotted(refusal.Field) + ": " + string(refusal.Reason)
	if refusal.Value != nil {
		text += " value " + manifest.Inline(refusal.Value)
	}
	if refusal.Detail != "" {
		text += ": " + refusal.Detail
	}
	return text
}
