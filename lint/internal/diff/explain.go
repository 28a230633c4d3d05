package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Cause is one reason why an object differs.
type Cause struct {
	// Change is the first of the changes that share the reason.
	admit.Change
	// Fields holds where the diff shows it, and Own those that are its own doing: the rest only show because of it.
	Fields, Own []string
	// Ignored is set if ignoreDifferences hides all of it, and Curable if server-side diff would.
	Ignored, Curable bool
}

// IsSame reports whether two causes are one: each dropped or pruned field stands alone, and the rest go by their maker.
func (c Cause) IsSame(other Cause) bool {
	if c.Kind != other.Kind || c.Mutator != other.Mutator || c.ByArgoCD != other.ByArgoCD {
		return false
	}
	standsAlone := c.Kind == admit.Dropped || c.Kind == admit.Pruned
	return !standsAlone || c.Field == other.Field
}

// CanDiffer reports whether any of the sides' changes could show in a mode. If not, a predicted live object is Synced.
func CanDiffer(sides Sides, mode Mode) bool {
	return slices.ContainsFunc(sides.Changes, func(change admit.Change) bool { return sides.canShow(change, mode) })
}

// canShow reports whether a change, were it the only one, could make a difference in a mode.
func (s *Sides) canShow(change admit.Change, mode Mode) bool {
	isLater := change.Stage == mutator.Controller
	switch {
	case change.Kind != admit.Defaulted && mode == ServerSide:
		return isLater
	case change.Kind != admit.Defaulted:
		return isLater || change.Mutator != nil || s.RoundTripped == nil
	case mode == ServerSide:
		return change.Atomic && change.ByArgoCD
	case mode == StructuredMerge:
		return change.Atomic
	}
	return manifest.Has(s.Target, change.Field)
}

// Explain returns Argo CD's diff and its causes, and then the harmful causes that ignoreDifferences hides.
func Explain(sides Sides, options Options) (Result, []Cause) {
	c, mode, ignores := newComparison(sides, options.Settings), options.Mode, options.Ignores
	result := c.compare(mode, ignores)
	causes := c.attribute(result.Fields, mode)
	if len(causes) > 0 && mode != ServerSide {
		remaining := c.causes(ServerSide, ignores)
		for i, cause := range causes {
			causes[i].Curable = cause.Kind != admit.Pruned && !slices.ContainsFunc(remaining, cause.IsSame)
		}
	}
	if len(ignores) > 0 && slices.ContainsFunc(sides.Changes, mattersUnseen) {
		for _, cause := range c.causes(mode, nil) {
			cause.Ignored = true
			if !slices.ContainsFunc(causes, cause.IsSame) {
				causes = append(causes, cause)
			}
		}
	}
	if len(causes) > 0 && slices.ContainsFunc(ignores, failsToCompile) {
		for i := range causes {
			causes[i].Doubt = cmp.Or(causes[i].Doubt, doubt.BrokenExpression.Doubt())
		}
	}
	return result, causes
}

// mattersUnseen reports whether a change does harm even while it is ignored: a sync undoes it, or a setting is lost.
func mattersUnseen(change admit.Change) bool {
	return change.Kind == admit.Mutated || change.Kind == admit.Unstable || change.Kind == admit.Pruned
}

func (c *comparison) causes(mode Mode, ignores []argocd.Ignore) []Cause {
	return c.attribute(c.compare(mode, ignores).Fields, mode)
}

// maxCollateral bounds the fields that a cause names beyond its own.
const maxCollateral = 500

// attribute finds the change behind each difference.
func (c *comparison) attribute(fields []string, mode Mode) []Cause {
	changes := slices.DeleteFunc(slices.Clone(c.Changes), func(change admit.Change) bool { return !c.canShow(change, mode) })
	var causes []Cause
	blame := func(change admit.Change, field string) *Cause {
		cause := Cause{Change: change}
		i := slices.IndexFunc(causes, cause.IsSame)
		if i < 0 {
			i = len(causes)
			causes = append(causes, cause)
		}
		causes[i].Fields = append(causes[i].Fields, field)
		return &causes[i]
	}
	var collateral []string
	for _, field := range fields {
		i := slices.IndexFunc(changes, func(change admit.Change) bool { return manifest.Overlap(c.shownAt(change.Field), field) })
		if i < 0 || c.isNormalizedAway(changes[i]) {
			collateral = append(collateral, field)
			continue
		}
		cause := blame(changes[i], field)
		cause.Own = append(cause.Own, field)
	}
	for _, field := range collateral[:min(len(collateral), maxCollateral)] {
		if nearest := c.nearest(changes, field); nearest != nil {
			blame(*nearest, field)
		}
	}
	return causes
}

// isNormalizedAway is for a built-in kind's zero values and quantities, which show only because an unknown field stops
// their normalisation.
func (c *comparison) isNormalizedAway(change admit.Change) bool {
	return c.typed && change.Mutator == nil && (change.Kind == admit.Dropped || change.Kind == admit.Respelt)
}

// nearest returns the change that most likely makes another field show, or nil.
func (c *comparison) nearest(changes []admit.Change, field string) (nearest *admit.Change) {
	for i, change := range changes {
		canSpill := !c.typed || change.Mutator != nil || change.Kind == admit.Pruned
		if canSpill && (nearest == nil || sharedDepth(change.Field, field) > sharedDepth(nearest.Field, field)) {
			nearest = &changes[i]
		}
	}
	return nearest
}

func sharedDepth(a, b string) int {
	for !manifest.Within(b, a) {
		a = manifest.Parent(a)
	}
	return strings.Count(a, "/")
}
