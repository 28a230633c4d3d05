package live

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/secret"
)

// This file and advice.go put a report into words.

// Unexplained is the whole cause of a difference that nothing known accounts for.
const Unexplained = "unexplained"

// Why returns the cause of a difference, and what more can be said of it, which may be "".
func (d Difference) Why() (cause, detail string) {
	switch d.Kind {
	case Predicted:
		return d.Drift.Account(d.Object).Why, ""
	case Catalogued:
		return d.Entry.Cause, ""
	case Edited:
		return "someone changed it with " + d.Writer.Title, ""
	case Redeployed:
		return d.Writer.Title + " deploys this object too", ""
	case Autoscaled:
		return d.Writer.Title + " sets the replicas", ""
	case Unsynced:
		return "Git has changed since the last sync", ""
	case UnsyncedOrAdmitted:
		return Unexplained, "either Git has changed since the last sync, or the API server or a webhook changed what it sent"
	case Shared:
		detail = "both declare it, it has moved, or the export is from another cluster"
		return "the object is tracked by the Application " + d.Other, detail
	case LeftGit:
		return "it has left Git, and waits to be pruned", ""
	case NotOnCluster:
		return "it is not on the cluster, as the exported Application says", ""
	case UnknownController:
		return Unexplained, "the catalogue does not know that " + phrase.And(d.Managers) + " changes this"
	case UnknownWebhook:
		return Unexplained, "the last sync sent what Git has, so the API server or a webhook changed it on the way"
	case Removed:
		detail = "the cluster lacks it, and Kubernetes does not record who removes a field"
		if d.Other != "" {
			detail += "; " + d.Other + " wrote next to it"
		}
		return Unexplained, detail
	}
	return Unexplained, "no field manager is recorded for it"
}

// Source returns the id of the catalogue's entry that explains a difference, or "".
func (d Difference) Source() string {
	switch d.Kind {
	case Predicted:
		return d.Drift.Account(d.Object).Source
	case Catalogued:
		return d.Entry.ID
	}
	return ""
}

// String returns a clause that starts with "unless".
func (d Doubt) String() string {
	switch d {
	case TrustedManager:
		return "unless a manager under managedFieldsManagers wrote it, which only " + managedFieldsFlag + " shows"
	case SameInDryRun:
		return "unless a webhook makes the same change in the dry run of server-side diff"
	}
	return "unless the export is from another cluster, as the object fits several"
}

// Why returns why an object was not compared. It is the same for all objects that have the same reason and Applications.
func (s Skipped) Why() string {
	apps := appNames(s.Apps)
	switch s.Reason {
	case Unseen:
		return "tracked by " + apps + ", which could not be rendered in full"
	case Unselected:
		return "of " + apps + ", which the filter leaves out"
	case NotCompared:
		return "a hook, or skipped, excluded or ignored, so that Argo CD does not compare it either"
	case Ambiguous:
		return "rendered differently by " + placedNames(s.Apps) +
			"; export the Application too, or choose one with --app, --path or --selector"
	case OtherAPI:
		wanted := Wanted{s.Key, s.Wanted.Body.Version()}
		return "exported in another version than " + s.Wanted.Body.APIVersion() + ", which " + apps + " declares; run " +
			Commands([]Wanted{wanted})[0]
	case Unmergeable:
		return "cannot be merged with the manifest of " + apps + ": one of the two does not fit the kind's schema"
	}
	return "not rendered by any Application"
}

// maxNamed is how many objects or Applications a sentence names.
const maxNamed = 4

func appNames(apps []*fleet.App) string {
	var names []string
	for _, app := range apps {
		names = append(names, app.Name())
	}
	return phrase.Few(phrase.Distinct(names), maxNamed)
}

// placedNames names Applications with what tells namesakes apart.
func placedNames(apps []*fleet.App) string {
	var names []string
	for _, app := range apps {
		place := strings.TrimSpace(app.Manifest.Origin.Path + " " + app.Environment)
		names = append(names, app.Name()+" ("+place+")")
	}
	return phrase.Few(phrase.Distinct(names), maxNamed)
}

// String returns the note as a sentence.
func (n Note) String() string {
	var labels, names []string
	for _, key := range n.Keys {
		labels = append(labels, key.Label())
		names = append(names, key.Name)
	}
	objects := phrase.Few(phrase.Distinct(labels), maxNamed)
	switch n.Kind {
	case NoManagedFields:
		return fmt.Sprintf("The export has no managedFields for %s, so it does not show who wrote what. Add %s to kubectl get.",
			objects, managedFieldsFlag)
	case Untracked:
		return "Argo CD's tracking mark is missing from " + objects + ". It shows such an object as OutOfSync until a sync adds one."
	case UnknownValues:
		return "Some fields of " + objects + " were not compared, as their values in Git are encrypted, placeholders or made up."
	case UnknownDefaults:
		return "Some fields of " + objects + " were taken for defaults, which server-side diff does not show. " +
			"Name the CRD under crds in .synclint.yaml to have them judged."
	case SyncedThere:
		return "The exported " + n.App.Name() + " says Synced for " + objects + ". " + n.adviseOnDispute()
	case OutOfSyncThere:
		return "The exported " + n.App.Name() + " says OutOfSync for " + objects + ", where no difference was found. " +
			n.adviseOnDispute()
	}
	return "Argo CD lists nothing as OutOfSync in " + phrase.Few(phrase.Distinct(names), maxNamed) + "."
}

func (n Note) adviseOnDispute() string {
	advice := "Check that the exports are of one moment, and that the repository shows Argo CD's settings."
	if n.Revision == "" {
		return advice
	}
	return "It compared revision " + secret.Text(n.Revision) + ", and synclint reads the working tree. " + advice
}

// Cluster returns the name or URL of the cluster that holds the objects.
func (m Missing) Cluster() string {
	return secret.Text(cmp.Or(m.App.Cluster.Name, m.App.Cluster.Server))
}
