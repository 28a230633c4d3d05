package diff

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Cause is one reason why an object differs.
type Cause struct {
	// Change is the first of the changes that share the reason.
	cluster.Change
	// Fields holds where the diff shows it, and Own those that are its own doing: the rest only show because of it.
	Fields, Own []string
	// Ignored is set if ignoreDifferences hides all of it, and Curable if server-side diff would.
	Ignored, Curable bool
	// From and To are the catalogued versions of the product that have it.
	From, To string
	// Live is the cluster's object in the newest of those.
	Live manifest.Map
	// Sometimes is set if the kind may have a schema that does not cause it.
	Sometimes bool
}

// Verdict is what becomes of one object.
type Verdict struct {
	Mode  Mode
	Basis *cluster.Basis
	// Faults holds what fits none of the schemas that the kind may have.
	Faults []cluster.Fault
	Causes []Cause
	// Outcome is the diff, under the newest schema that makes one.
	Outcome Outcome
	// Live is the object as the cluster holds it.
	Live manifest.Map
}

// Judge predicts and compares an object that an Application renders, or the Application itself if it is a root.
func Judge(clusters *cluster.Clusters, app *fleet.App, object *fleet.Object) Verdict {
	settings, site := app.Installation.Settings, cluster.SiteOf(app)
	if object.Owner == nil {
		site.Cluster = app.Host
	}
	target := Target(object.Body, settings)
	basis, predictions := clusters.Predict(site, object, target)
	verdict := Verdict{Mode: ModeOf(app, target), Basis: basis, Faults: commonFaults(predictions), Live: predictions[len(predictions)-1].Live}
	if object.Owner == nil || !object.IsCompared() {
		return verdict
	}
	for i := range predictions {
		// A schema that lacks a field which another has is not the one that the author had in mind.
		if len(predictions[i].Faults) > len(verdict.Faults) && slices.ContainsFunc(predictions, func(p cluster.Prediction) bool { return len(p.Faults) == len(verdict.Faults) }) {
			continue
		}
		c := &comparison{Prediction: &predictions[i], settings: settings, kind: target.GroupKind(), target: target, typed: basis.Typed && isTyped(target)}
		c.compareCRDStatus()
		if slices.ContainsFunc(c.Changes, func(change cluster.Change) bool { return c.canShow(change, verdict.Mode) }) {
			verdict.add(c, IgnoresFor(app, object), len(predictions) > 1)
		}
	}
	return verdict
}

func commonFaults(predictions []cluster.Prediction) []cluster.Fault {
	faults := predictions[len(predictions)-1].Faults
	for _, p := range predictions[:len(predictions)-1] {
		faults = slices.DeleteFunc(slices.Clone(faults), func(f cluster.Fault) bool {
			return !slices.ContainsFunc(p.Faults, func(other cluster.Fault) bool { return manifest.Overlap(other.Field, f.Field) })
		})
	}
	return faults
}

func (v *Verdict) add(c *comparison, ignores []argocd.Ignore, sometimes bool) {
	outcome := c.compare(v.Mode, ignores)
	causes := c.attribute(outcome.Fields, v.Mode)
	if len(causes) > 0 {
		v.Outcome = outcome
	}
	if len(causes) > 0 && v.Mode != ServerSide {
		remaining := c.attribute(c.compare(ServerSide, ignores).Fields, ServerSide)
		for i := range causes {
			causes[i].Curable = causes[i].Kind != cluster.Pruned && !slices.ContainsFunc(remaining, causes[i].isSame)
		}
	}
	// What is hidden matters where a sync would undo it.
	if len(ignores) > 0 && slices.ContainsFunc(c.Changes, func(change cluster.Change) bool {
		return change.Kind >= cluster.Mutated || change.Kind == cluster.Pruned
	}) {
		for _, cause := range c.attribute(c.compare(v.Mode, nil).Fields, v.Mode) {
			if cause.Ignored = true; !slices.ContainsFunc(causes, cause.isSame) {
				causes = append(causes, cause)
			}
		}
	}
	for _, cause := range causes {
		if cause.Doubt == "" && slices.ContainsFunc(ignores, failsToCompile) {
			cause.Doubt = "unless the expression that does not compile hides it, once corrected"
		}
		cause.From, cause.To, cause.Live, cause.Sometimes = c.From, c.To, c.Live, sometimes
		if i := slices.IndexFunc(v.Causes, cause.isSame); i < 0 {
			v.Causes = append(v.Causes, cause)
		} else if earlier := v.Causes[i]; !cause.Ignored || earlier.Ignored {
			// Spelling out a default that only an older version has would be an unknown field in a newer one.
			cause.From = earlier.From
			v.Causes[i] = cause
		}
	}
}

// isSame reports whether two causes are one: each dropped or pruned field stands alone, and the rest go by their maker.
func (c Cause) isSame(other Cause) bool {
	if c.Kind != other.Kind || c.Mutator != other.Mutator || c.ByArgoCD != other.ByArgoCD {
		return false
	}
	return c.Kind != cluster.Dropped && c.Kind != cluster.Pruned || c.Field == other.Field
}

// maxCollateral bounds the fields that a cause names beyond its own.
const maxCollateral = 500

// attribute finds the change behind each difference.
func (c *comparison) attribute(fields []string, mode Mode) []Cause {
	var causes []Cause
	var collateral []string
	changes := slices.DeleteFunc(slices.Clone(c.Changes), func(change cluster.Change) bool { return !c.canShow(change, mode) })
	blame := func(change cluster.Change, field string) *Cause {
		cause := Cause{Change: change}
		i := slices.IndexFunc(causes, cause.isSame)
		if i < 0 {
			i, causes = len(causes), append(causes, cause)
		}
		causes[i].Fields = append(causes[i].Fields, field)
		return &causes[i]
	}
	for _, field := range fields {
		i := slices.IndexFunc(changes, func(change cluster.Change) bool { return manifest.Overlap(c.shownAt(change.Field), field) })
		// A built-in kind's zero values and quantities show only because an unknown field stops their normalisation.
		if i < 0 || c.typed && changes[i].Mutator == nil && (changes[i].Kind == cluster.Dropped || changes[i].Kind == cluster.Respelt) {
			collateral = append(collateral, field)
			continue
		}
		cause := blame(changes[i], field)
		cause.Own = append(cause.Own, field)
	}
	for _, field := range collateral[:min(len(collateral), maxCollateral)] {
		var nearest *cluster.Change
		for i, change := range changes {
			canSpill := !c.typed || change.Mutator != nil || change.Kind == cluster.Pruned
			if canSpill && (nearest == nil || sharedPrefix(change.Field, field) > sharedPrefix(nearest.Field, field)) {
				nearest = &changes[i]
			}
		}
		if nearest != nil {
			blame(*nearest, field)
		}
	}
	return causes
}

func sharedPrefix(a, b string) int {
	for !manifest.Within(b, a) {
		a = manifest.Parent(a)
	}
	return strings.Count(a, "/")
}
