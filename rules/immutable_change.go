package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var immutableChange = &lint.Rule{
	ID:       "immutable-change",
	Summary:  "Against a base revision: an edit to a field that the API server does not let change.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("immutable-change"),
	Run: func(pass *lint.Pass) error {
		for _, refused := range pass.RefusedUpdates() {
			pass.Report(lint.Report{
				Object:  refused.Object,
				Fields:  refused.Changed,
				Effect:  refused.Effect,
				Cause:   refused.Field,
				Label:   "the base revision has another value",
				Symptom: misfitOutcomes[refused.Effect],
				Message: updateClause(refused),
				Doubts:  refused.Doubts,
				Remedy:  remedyForUpdate(refused),
			})
		}
		return nil
	},
}

func updateClause(refused lint.RefusedUpdate) string {
	subject := fmt.Sprintf("%s of %s", dotted(refused.Field), refused.Object.Resource)
	switch refused.Reason {
	case "immutable":
		return subject + " cannot be changed"
	case "frozen":
		return subject + " cannot be changed once immutable is true"
	case "shrunk":
		return subject + " cannot be made smaller"
	case "webhook":
		return subject + " " + refused.Detail
	case "leftover":
		return subject + " stays on the cluster, as Argo CD never set it, and " + shownDetail(refused.Detail)
	}
	if refused.Field == "" {
		subject = fmt.Sprint(refused.Object.Resource)
	}
	return strings.TrimSuffix("the API server refuses this change to "+subject+": "+shownDetail(refused.Detail), ": ")
}

func remedyForUpdate(refused lint.RefusedUpdate) string {
	object := refused.Object
	switch {
	case object.Kind == "PersistentVolumeClaim", object.Kind == "PersistentVolume", refused.HoldsData:
		return "undo the edit, or make a new one under another name and copy the data"
	case isCRD(object) && strings.HasPrefix(refused.Field, "/spec/versions"):
		return "keep that version until its objects are migrated and it has left status.storedVersions"
	case isCRD(object):
		return "undo the edit: deleting the definition would delete every resource of its kind"
	case refused.Effect == lint.AppError:
		return "undo the edit, give it a new name, or delete it by hand: no sync starts while the diff fails"
	case refused.Reason == "leftover":
		return "apply this object client-side for one sync, which removes the field:" + withOptions(object, "ServerSideApply=false")
	case refused.Reason == "webhook", refused.Reason == "invalid" && strings.Contains(object.Group, "."):
		return "undo the edit, or give it a new name; deleting it may make its operator delete what it manages"
	}
	advice := "undo the edit, give it a new name, or have the sync delete and recreate it:"
	if object.Kind == "StatefulSet" {
		advice = "undo the edit, delete it by hand with --cascade=orphan, or have the sync delete it and its pods:"
	}
	return advice + withOptions(object, "Replace=true", "Force=true")
}

// withOptions returns the lines of a remedy that add sync options to an object's own.
func withOptions(object *lint.Object, added ...string) string {
	options := slices.DeleteFunc(object.Options(syncOptionsKey), func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		return slices.ContainsFunc(added, func(other string) bool { return strings.HasPrefix(other, name+"=") })
	})
	return annotationsYAML(syncOptionsKey + ": " + strings.Join(append(options, added...), ","))
}
