package admit

import (
	"cmp"
	"slices"
	"sync"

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
	resent, updated := reapply(cluster, sent, stored)
	// A rule may yet have to reach what a later rule added, and then has no more to do.
	settles := sync.OnceValue(func() bool {
		_, next := reapply(cluster, sent, stored.Changed(updated))
		return manifest.Equal(next, updated)
	})
	shown := manifest.Map(stored.Body)
	for _, field := range manifest.Differences(manifest.Map(stored.Body), updated) {
		// Server-side diff hides what Argo CD does not own.
		declared := policy.Follow(field, stored.Body, sent.Body)
		if !c.IncludesMutations && (declared == "" || !manifest.Has(sent.Body, declared)) {
			continue
		}
		isRestored := manifest.EqualAt(resent, updated, field)
		switch {
		case isRestored && c.SelfHeals:
			c.object = transplant(c.object, stored.Body, copyField(stored.Body, updated, field))
		case c.SelfHeals && settles():
			continue
		default:
			c.showLater(first, field, isRestored || settles())
		}
		shown = copyField(shown, updated, field)
	}
	c.dryRun = transplant(c.object, stored.Body, shown)
}

// reapply returns the stored object with the manifest applied to it, and what the policies then make of that.
func reapply(cluster policychain.Cluster, sent, stored policy.Object) (resent, updated manifest.Map) {
	request := stored
	merged := mergetype.Apply(cluster.Types(stored.Body), stored.Body, sent.Body)
	if !manifest.Equal(merged, manifest.Map(stored.Body)) {
		request = stored.Changed(merged).Defaulted(cluster.Default)
	}
	return request.Body, policychain.Update(cluster, request, stored)
}

// showLater marks the change nearest to a field as one that a dry run does not repeat.
func (c *chain) showLater(first int, field string, settles bool) {
	own := c.mutations[first:]
	if len(own) == 0 {
		return
	}
	nearest := slices.IndexFunc(own, func(change Change) bool { return manifest.Overlap(manifest.Parent(change.Field), field) })
	later := own[max(nearest, 0)]
	later.Field = field
	later.Stage = mutator.Controller
	if settles {
		later.Doubt = doubt.UntilNextSync.Doubt()
	}
	c.mutations = slices.Insert(c.mutations, first, later)
}

func copyField(to, from manifest.Map, field string) manifest.Map {
	value, exists := manifest.Lookup(from, field)
	if !exists {
		return manifest.Remove(to, field)
	}
	return manifest.Set(to, field, value)
}
