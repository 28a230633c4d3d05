package admit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

// mutate runs the catalogue's entries of some stages.
func (c *chain) mutate(stages ...mutator.Stage) {
	for _, entry := range c.cluster.Mutators(c.Key.GroupKind) {
		isOnPlatform := entry.Platform == "" || entry.Platform == c.cluster.Platform()
		if !slices.Contains(stages, stageOf(entry)) || !isOnPlatform {
			continue
		}
		if entry.Trigger == nil {
			c.apply(entry, nil)
			continue
		}
		for _, trigger := range c.cluster.Triggers(entry, c.Key) {
			if c.apply(entry, &trigger) {
				break
			}
		}
	}
}

func stageOf(entry *mutator.Mutator) mutator.Stage { return cmp.Or(entry.By, mutator.Controller) }

// apply runs one entry, and reports whether it changed anything. trigger may be nil.
func (c *chain) apply(entry *mutator.Mutator, trigger *site.Trigger) bool {
	change := Change{Stage: stageOf(entry), Mutator: entry}
	setting := mutator.Setting{Namespace: c.Key.Namespace}
	if entry.Program != nil {
		setting.Programs = c.cluster.Programs(entry)
	}
	if trigger != nil {
		setting.Trigger = trigger.Body
		change.Trigger = trigger.ID
		change.Doubt = trigger.Doubt
	}
	changed, isCertain := entry.Apply(c.object, setting)
	if changed == nil {
		return false
	}
	applies, versionDoubt := c.isOfVersion(entry)
	if !applies {
		return false
	}
	change.Doubt = cmp.Or(change.Doubt, versionDoubt)
	if !isCertain {
		change.Doubt = doubt.Condition.Of(entry.Doubt)
	}
	c.record(change, c.withDefaultsKept(changed))
	return true
}

// withDefaultsKept undoes the changes to what the schema filled in. Argo CD does not own those fields, so a later
// apply leaves them as they are, and they never differ.
func (c *chain) withDefaultsKept(changed manifest.Map) manifest.Map {
	for _, change := range c.shaping {
		value, has := manifest.Lookup(c.object, change.Field)
		if change.Kind == Defaulted && has && manifest.Has(changed, manifest.Parent(change.Field)) {
			changed = manifest.Set(changed, change.Field, value)
		}
	}
	return changed
}

// isOfVersion reports whether the cluster may have a version of the product that makes an entry's change.
func (c *chain) isOfVersion(entry *mutator.Mutator) (bool, doubt.Doubt) {
	if entry.Versions == "" {
		return true, doubt.None
	}
	if version := c.cluster.Version(entry.Product); version != nil {
		return mutator.InRange(entry.Versions, version), doubt.None
	}
	return !entry.Gone, doubt.ProductInRange.Of(c.cluster.Title(entry.Product)).With(entry.Versions)
}

// record goes on with a changed object, and notes each field that differs as a change like the one given.
func (c *chain) record(like Change, changed manifest.Map) {
	for _, field := range manifest.Differences(c.object, changed) {
		before, had := manifest.Lookup(c.object, field)
		isItem := manifest.IsIndex(field[strings.LastIndexByte(field, '/')+1:])
		change := like
		change.Field = field
		switch {
		case had && manifest.IsZero(before) && !manifest.Has(changed, field):
			change.Kind = Dropped
		case !had && !isItem && change.Stage != mutator.Controller:
			change.Kind = Defaulted
			change.Atomic = true // Only the diff can tell.
		default:
			change.Kind = Mutated
		}
		c.mutations = append(c.mutations, change)
	}
	c.object = changed
}

// rewriteApplication does what Argo CD does to an Application's spec.
func (c *chain) rewriteApplication() {
	for _, rewrite := range argocd.Rewrites(c.object, c.ArgoCD) {
		change := Change{Kind: Dropped, Field: rewrite.Field, Stage: mutator.Controller, ByArgoCD: true, OnSync: rewrite.OnSync}
		if rewrite.Added {
			change.Kind = Defaulted
			change.Atomic = strings.HasPrefix(rewrite.Field, "/spec/sources/")
		}
		c.mutations = append(c.mutations, change)
		if rewrite.Value == nil {
			c.object = manifest.Remove(c.object, rewrite.Field)
		} else {
			c.object = manifest.Set(c.object, rewrite.Field, rewrite.Value)
		}
	}
}
