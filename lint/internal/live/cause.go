package live

import (
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/managed"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Cause is why some fields differ.
type Cause struct {
	Kind CauseKind
	// Managers holds those that own the fields, and Time is when the last of them wrote to the object.
	Managers []string
	Time     string
	// Writer is what is known of the manager that is to blame.
	Writer catalogue.Manager
	// Drift is set for Predicted, and Entry for Catalogued.
	Drift *verdict.Drift
	Entry *mutator.Mutator
	// Other is the Application that tracks the object for Shared, and a manager that wrote beside the field for Removed.
	Other string
	// Prune is set for LeftGit.
	Prune argocd.Consent
}

// CauseKind is a kind of Cause.
type CauseKind int

// The kinds of cause.
const (
	// Predicted is drift that the repository alone shows.
	Predicted CauseKind = iota
	// Catalogued is the work of a manager that the catalogue has, although nothing in the repository sets it off.
	Catalogued
	Edited
	// Redeployed is the work of another tool that applies manifests.
	Redeployed
	Autoscaled
	// Unsynced is a change in Git that no sync has applied.
	Unsynced
	// UnsyncedOrAdmitted is a value that came with a sync which recorded no manifest.
	UnsyncedOrAdmitted
	// Shared is the mark of another Application.
	Shared
	LeftGit
	NotOnCluster

	// The rest are unexplained.
	UnknownController
	// UnknownWebhook is a value that came with a sync which sent another.
	UnknownWebhook
	// Removed is a field that the cluster lacks. Kubernetes does not record who removes one.
	Removed
	// Unattributed is a field that nobody is known to have written.
	Unattributed
)

// mayBeIgnored reports whether ignoring a difference is ever the remedy.
func (c Cause) mayBeIgnored() bool { return c.Kind != Unsynced && c.Kind != Shared }

func (c Cause) isSame(other Cause) bool {
	isSameSource := c.Kind == other.Kind && c.Drift == other.Drift && c.Entry == other.Entry
	return isSameSource && c.Other == other.Other && slices.Equal(c.Managers, other.Managers)
}

func roleOf(entry managed.Entry) catalogue.Role {
	return catalogue.ManagerOf(entry.Manager, entry.Subresource).Role
}

func othersThanArgoCD(entries []managed.Entry) []managed.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry managed.Entry) bool { return roleOf(entry) == catalogue.ArgoCD })
}

// latest returns the entry that was written last, or a zero one.
func latest(entries []managed.Entry) (last managed.Entry) {
	for _, entry := range entries {
		if entry.Time >= last.Time { // They are in UTC, and sort as text.
			last = entry
		}
	}
	return last
}

func managersOf(entries []managed.Entry) (names []string) {
	for _, entry := range entries {
		names = append(names, entry.Manager)
	}
	return phrase.Distinct(names)
}

// evidence is what is known of an object's past, beyond its managedFields.
type evidence struct {
	drift []verdict.Drift
	// before holds the places that would differ if Git still had what Argo CD last applied, where hasRecord is set.
	before    []string
	hasRecord bool
}

// explain sorts fields by their causes.
func (c *candidate) explain(fields []string) (groups []group) {
	known := evidence{drift: c.expected.Drift()}
	known.before, known.hasRecord = c.placesBefore()
	for _, field := range fields {
		cause := c.causeOf(field, known)
		i := slices.IndexFunc(groups, func(g group) bool { return g.isSame(cause) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{Cause: cause})
		}
		groups[i].fields = append(groups[i].fields, field)
	}
	return groups
}

// placesBefore compares the live object with the manifest that Argo CD last applied, if it has recorded that.
func (c *candidate) placesBefore() (places []string, hasRecord bool) {
	last := diff.LastApplied(c.live.body)
	recorders := c.sides.Managed.Owners(c.live.body, annotationField(argocd.LastAppliedAnnotation))
	isArgoCDs := last != nil && len(othersThanArgoCD(recorders)) == 0
	if !isArgoCDs || c.options.Mode == diff.StructuredMerge || c.object.Owner.AppliesServerSide(c.object.Body) {
		return nil, false
	}
	if last.APIVersion() != c.live.body.APIVersion() || last.Kind() != c.live.body.Kind() {
		return nil, false
	}
	earlier := c.expected.Against(last, c.live.body)
	earlier.Managed = c.sides.Managed
	result, err := earlier.Compare(c.options)
	return placesOf(result, result.Fields), err == nil
}

func (c *candidate) causeOf(field string, known evidence) Cause {
	owners := c.sides.Managed.Owners(c.result.Live, field)
	others := othersThanArgoCD(owners)
	writer := latest(others)
	cause := Cause{
		Managers: managersOf(owners),
		Time:     latest(owners).Time,
		Writer:   catalogue.ManagerOf(writer.Manager, writer.Subresource),
	}
	isNewInGit := known.hasRecord && !overlapsAny(placeOf(c.result, field), known.before)
	drift := c.predicted(field, owners, known.drift)
	entry := c.catalogued(field, others)
	switch {
	case field == c.live.mark.field && c.live.mark.isForeignTo(c.object):
		cause.Kind = Shared
		cause.Other = c.live.mark.instance
	case drift != nil && cause.Writer.Role != catalogue.Person:
		cause.Kind = Predicted
		cause.Drift = drift
	case isNewInGit:
		cause.Kind = Unsynced
	case cause.Writer.Role == catalogue.Person:
		cause.Kind = Edited
	case cause.Writer.Role == catalogue.Deployer:
		cause.Kind = Redeployed
	case cause.Writer.Role == catalogue.Autoscaler:
		cause.Kind = Autoscaled
	case entry != nil:
		cause.Kind = Catalogued
		cause.Entry = entry
	case len(others) > 0:
		cause.Kind = UnknownController
	case len(owners) > 0 && known.hasRecord:
		cause.Kind = UnknownWebhook
	case len(owners) > 0:
		cause.Kind = UnsyncedOrAdmitted
	case c.wasDropped(field):
		cause.Kind = UnknownWebhook
	case !manifest.Has(c.result.Live, field):
		return c.causeOfAbsence(field, known)
	default:
		cause.Kind = Unattributed
	}
	return cause
}

// wasDropped reports whether a sync sent a field that the API server did not store, as it does behind a feature gate.
// Argo CD then still owns the field, which it would not if another had removed it.
func (c *candidate) wasDropped(field string) bool {
	claimants := c.sides.Managed.Claimants(c.result.Desired, field)
	return !manifest.Has(c.result.Live, field) && len(claimants) > len(othersThanArgoCD(claimants))
}

// causeOfAbsence is for a field that Git has and the cluster lacks.
func (c *candidate) causeOfAbsence(field string, known evidence) Cause {
	entries := c.sides.Managed.Entries
	others := slices.DeleteFunc(othersThanArgoCD(entries), func(entry managed.Entry) bool { return entry.Subresource != "" })
	neighbours := othersThanArgoCD(c.sides.Managed.Owners(c.result.Live, manifest.Parent(field)))
	hasOnlySyncs := len(entries) > 0 && len(others) == 0
	if hasOnlySyncs && !known.hasRecord {
		return Cause{Kind: UnsyncedOrAdmitted}
	}
	return Cause{Kind: Removed, Other: latest(neighbours).Manager}
}

func overlapsAny(field string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return manifest.Overlap(field, other) })
}

// predicted returns the predicted drift that has a field and fits its owners, or nil.
func (c *candidate) predicted(field string, owners []managed.Entry, all []verdict.Drift) *verdict.Drift {
	others := managersOf(othersThanArgoCD(owners))
	declared := c.declaredAt(field)
	for i, drift := range all {
		if !overlapsAny(declared, drift.Fields) && !overlapsAny(field, drift.Fields) {
			continue
		}
		// What happens as a sync writes is recorded as the sync's own.
		fits := len(others) == 0
		if entry := drift.Mutator; entry != nil && drift.Stage == mutator.Controller && len(owners) > 0 {
			fits = len(others) > 0 && (len(entry.Managers) == 0 || sharesAny(entry.Managers, others))
		}
		if fits {
			return &all[i]
		}
	}
	return nil
}

// catalogued returns the entry that names one of a field's managers, and whose path for ignoring has the field, or nil.
func (c *candidate) catalogued(field string, others []managed.Entry) *mutator.Mutator {
	for _, entry := range c.expected.Mutators() {
		if entry.Ignore == "" || !sharesAny(entry.Managers, managersOf(others)) {
			continue
		}
		selected, _ := diff.Select(entry.Ignore, c.result.Live, c.options.Settings.JQTimeout()) // A failure selects nothing.
		if overlapsAny(field, selected) {
			return entry
		}
	}
	return nil
}

func sharesAny(these, those []string) bool {
	return slices.ContainsFunc(these, func(name string) bool { return slices.Contains(those, name) })
}
