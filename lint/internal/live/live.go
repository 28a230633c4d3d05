// Package live holds the objects that were exported from a cluster against what the repository renders. It says which
// fields differ, who wrote them and why, and what clears the difference.
package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/export"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/site"
)

// Report is what an export shows.
type Report struct {
	Differences []Difference
	// Compared counts the exported objects that were compared, and Known the exported Applications that the repository has.
	Compared, Known int
	// Apps holds the Applications that the export has something of, in the fleet's order.
	Apps    []*fleet.App
	Skipped []Skipped
	Missing []Missing
	Notes   []Note
}

// Difference is the fields of one object that differ for one reason.
type Difference struct {
	App *fleet.App
	Key fleet.Key
	// Object is nil for an object that has left Git, and File is "" for one that is not on the cluster.
	Object *fleet.Object
	File   string
	Mode   diff.Mode
	// Fields is empty if the whole object is the difference.
	Fields []Field
	Cause
	Doubts []Doubt
	// Ignore holds jq paths that were seen to hide it. It is empty where ignoring would be no remedy.
	Ignore []string
	// Change is the change of a catalogue entry that would predict it, if nothing known does.
	Change string
}

// Field is one field that differs.
type Field struct {
	// Pointer is where Argo CD's diff shows it, and Declared where the manifest has it or would have it.
	Pointer, Declared string
	// Live and Desired are its values for a reader: on one line, masked, and "" where there is none.
	Live, Desired string
}

// Doubt is something that the export does not show, and that could make a difference go away.
type Doubt int

// The doubts.
const (
	// TrustedManager is for an object without managedFields, under an ignore entry that names managers.
	TrustedManager Doubt = iota
	// SameInDryRun is for a value that a webhook may give to the dry run of server-side diff too.
	SameInDryRun
	// OtherCluster is for an object that fits Applications on several clusters equally well.
	OtherCluster
)

// Skipped is an exported object that was not compared.
type Skipped struct {
	Key    fleet.Key
	File   string
	Reason Reason
	// Apps holds the Applications that the reason is about.
	Apps []*fleet.App
	// Wanted is the object that it could not be compared with, or nil.
	Wanted *fleet.Object
}

// Reason is why an object was not compared.
type Reason string

// The reasons.
const (
	Unrendered Reason = "not-rendered"
	// Unseen is for an object whose Application could not be rendered in full.
	Unseen      Reason = "gap"
	Unselected  Reason = "not-selected"
	NotCompared Reason = "not-compared-by-argocd"
	Ambiguous   Reason = "ambiguous"
	OtherAPI    Reason = "other-api-version"
	Unmergeable Reason = "unmergeable"
)

// IsFailure reports whether an object that should have been compared was not.
func (r Reason) IsFailure() bool { return r == Ambiguous || r == OtherAPI || r == Unmergeable }

// Note is something about the export that limits what can be said of it.
type Note struct {
	Kind NoteKind
	Keys []fleet.Key
	// App and Revision are set for a note about an exported Application.
	App      *fleet.App
	Revision string
}

// NoteKind is a kind of Note.
type NoteKind int

// The kinds of note.
const (
	NoManagedFields NoteKind = iota
	Untracked
	// UnknownValues is for fields whose value in Git is encrypted, filled in by a plugin, or made up.
	UnknownValues
	// UnknownDefaults is for what only the dry run of server-side diff could judge.
	UnknownDefaults
	// SyncedThere and OutOfSyncThere are for objects of which the exported Application says the opposite.
	SyncedThere
	OutOfSyncThere
	// AllSynced is for exported Applications that list nothing as OutOfSync.
	AllSynced
)

// run is one comparison of an export with a fleet.
type run struct {
	Report
	fleet    *fleet.Fleet
	sites    *site.Sites
	selected map[*fleet.App]bool
	objects  []*exported
	owners   owners
	// involved becomes Report.Apps.
	involved map[*fleet.App]bool
	// noted holds the objects of each note that is about no single Application.
	noted map[NoteKind][]fleet.Key
}

// Compare holds an export against some of a fleet's Applications. The others still help to tell whose an object is.
func Compare(
	ctx context.Context, all *fleet.Fleet, sites *site.Sites, selected []*fleet.App, files []export.File,
) (Report, error) {
	r := &run{
		fleet:    all,
		sites:    sites,
		selected: map[*fleet.App]bool{},
		objects:  distinct(files),
		involved: map[*fleet.App]bool{},
		noted:    map[NoteKind][]fleet.Key{},
	}
	for _, app := range selected {
		r.selected[app] = true
	}
	r.owners = newOwners(all, r.objects)
	r.pair()
	parallel.Each(r.objects, func(object *exported) {
		for _, candidate := range object.candidates {
			if ctx.Err() == nil {
				candidate.compare(sites, object)
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	r.settle()
	secrets := newSecrets(all, r.objects)
	for _, object := range r.objects {
		r.report(object, secrets)
	}
	r.readApplications()
	r.finish()
	return r.Report, nil
}

// report adds what is to be said of one exported object.
func (r *run) report(object *exported, secrets *secrets) {
	if object.reason == Unrendered {
		r.reportUnrendered(object)
		return
	}
	if object.reason != "" {
		r.skip(object, object.reason, object.about)
		return
	}
	isCompared := false
	for _, c := range object.candidates {
		if !object.isTentative {
			r.involved[c.object.Owner] = true
		}
		if c.failure != "" {
			r.skip(object, c.failure, []*fleet.App{c.object.Owner})
			r.Skipped[len(r.Skipped)-1].Wanted = c.object
			continue
		}
		isCompared = true
		r.Differences = append(r.Differences, c.differences(secrets)...)
	}
	if isCompared {
		r.Compared++
		for _, kind := range object.candidates[0].notes {
			r.noted[kind] = append(r.noted[kind], object.key)
		}
	}
}

func (r *run) skip(object *exported, reason Reason, apps []*fleet.App) {
	r.Skipped = append(r.Skipped, Skipped{Key: object.key, File: object.file, Reason: reason, Apps: apps})
}

func (r *run) finish() {
	order := map[*fleet.App]int{}
	for i, app := range r.fleet.Apps {
		order[app] = i
		if r.involved[app] {
			r.Apps = append(r.Apps, app)
		}
	}
	slices.SortStableFunc(r.Differences, func(a, b Difference) int { return cmp.Compare(order[a.App], order[b.App]) })
	for kind, keys := range r.noted {
		r.Notes = append(r.Notes, Note{Kind: kind, Keys: keys})
	}
	slices.SortStableFunc(r.Notes, func(a, b Note) int { return cmp.Compare(a.Kind, b.Kind) })
}
