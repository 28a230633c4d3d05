package admit

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	policychain "github.com/synclint/synclint/lint/internal/policy/chain"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/schema/mergetype"
	"github.com/synclint/synclint/lint/internal/site"
)

// Judgement is what a cluster's policies say to an object, and to what controllers create for it.
type Judgement struct {
	Violations []policychain.Violation
	Unknowns   []policy.Unknown
	Demands    []policychain.Demand
	// Met is as in a policy.Verdict.
	Met []policy.Ref
}

// commonWith leaves the violations that there are under another schema too, whose defaults may differ.
func (j Judgement) commonWith(other Judgement) Judgement {
	j.Violations = slices.DeleteFunc(slices.Clone(j.Violations), func(v policychain.Violation) bool {
		return !slices.ContainsFunc(other.Violations, v.IsOfRule)
	})
	return j
}

// applyPolicies takes the object through the cluster's policies, and goes on with what their mutations leave.
func (c *chain) applyPolicies() {
	isUndecodable := c.builtIn && slices.ContainsFunc(c.Violations, func(v Violation) bool { return v.Kind == WrongType })
	if c.Policies == nil || isUndecodable {
		return
	}
	cluster := c.Policies.withSchema(c.Schema)
	if !policychain.Covers(cluster, c.Object, c.Key.Namespace) {
		return
	}
	sent := site.AsSent(c.Source, c.object)
	result := policychain.Admit(cluster, sent, c.Old)
	c.judgement = Judgement{result.Violations, result.Unknowns, result.Demands, result.Met}
	if len(result.Changes) == 0 {
		return
	}
	first := len(c.mutations)
	for _, change := range result.Changes {
		c.record(c.changeBy(change), transplant(c.object, change.Before, change.After))
	}
	for i := range c.mutations[first:] {
		c.mutations[first+i].Kind = Mutated
	}
	if c.Lasts {
		c.syncAgain(cluster, sent, result.Admitted, first)
	}
}

// changeBy returns what the changes of a policy have in common.
func (c *chain) changeBy(change policy.Change) Change {
	like := Change{Stage: mutator.Webhook, Mutator: c.Policies.mutatorFor(change.Policy)}
	for i, source := range change.Sources {
		held, found := c.Policies.find(source.Key)
		if !found {
			continue
		}
		if i == 0 {
			like.Trigger = held.ID
		}
		like.Doubt = cmp.Or(like.Doubt, held.Doubt)
		if kyverno.IsPolicy(source.GroupKind) {
			like.Doubt = cmp.Or(like.Doubt, c.Policies.kyvernoIn(c.Key.Namespace).doubt)
		}
		isSameWave := held.Source.Timing.Wave == c.Source.Timing.Wave
		comesLater := held.Source.Timing.Wave > c.Source.Timing.Wave || isSameWave && source.Namespace == ""
		if held.Source.Owner == c.Source.Owner && comesLater {
			like.Doubt = cmp.Or(like.Doubt, doubt.InForce.Of(change.Policy.String()))
		}
	}
	return like
}

// syncAgain applies the manifest to the stored object, as the next sync and the dry run of server-side diff do. Most
// policies then change it as before. One that acts only on creation does not, and one that appends changes it more.
// The policies' changes start at c.mutations[first].
func (c *chain) syncAgain(cluster policychain.Cluster, sent, stored policy.Object, first int) {
	merged := mergetype.Apply(cluster.Types(stored.Body), stored.Body, sent.Body)
	resent := stored
	if !manifest.Equal(merged, manifest.Map(stored.Body)) {
		resent = stored.Changed(merged).Defaulted(cluster.Default)
	}
	updated := policychain.Update(cluster, resent, stored)
	shown := manifest.Map(stored.Body)
	for _, field := range manifest.Differences(manifest.Map(stored.Body), manifest.Map(updated)) {
		// Server-side diff hides what Argo CD does not own.
		if !c.IncludesMutations && !manifest.Has(sent.Body, field) {
			continue
		}
		shown = copyField(shown, updated, field)
		before, _ := manifest.Lookup(resent.Body, field)
		after, _ := manifest.Lookup(updated, field)
		isRestored := manifest.Equal(before, after)
		if isRestored && c.SelfHeals {
			c.object = transplant(c.object, stored.Body, copyField(stored.Body, updated, field))
			continue
		}
		c.showLater(first, field, isRestored)
	}
	c.dryRun = transplant(c.object, stored.Body, shown)
}

// showLater marks the change nearest to a field as one that a dry run does not repeat.
func (c *chain) showLater(first int, field string, isRestored bool) {
	own := c.mutations[first:]
	if len(own) == 0 {
		return
	}
	nearest := slices.IndexFunc(own, func(change Change) bool { return manifest.Overlap(manifest.Parent(change.Field), field) })
	later := own[max(nearest, 0)]
	later.Field = field
	later.Stage = mutator.Controller
	if isRestored {
		later.Doubt = doubt.UntilNextSync.Doubt()
	}
	c.mutations = slices.Insert(c.mutations, first, later)
}

// transplant makes in an object the changes between two fuller forms of it, which have the server's defaults.
func transplant(object, before, after manifest.Map) manifest.Map {
	var removed []string
	for _, field := range manifest.Differences(before, after) {
		if !manifest.Has(after, field) {
			removed = append(removed, field)
			continue
		}
		for manifest.Parent(field) != "" && !isContainer(object, manifest.Parent(field)) {
			field = manifest.Parent(field)
		}
		object = copyField(object, after, field)
	}
	// The last items of a list go first, so that the indices of the others hold.
	for _, field := range slices.Backward(removed) {
		object = manifest.Remove(object, field)
	}
	return object
}

func isContainer(object manifest.Map, field string) bool {
	value, _ := manifest.Lookup(object, field)
	return value != nil
}

func copyField(to, from manifest.Map, field string) manifest.Map {
	value, exists := manifest.Lookup(from, field)
	if !exists {
		return manifest.Remove(to, field)
	}
	return manifest.Set(to, field, value)
}
