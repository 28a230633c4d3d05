package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

// maxAnnotationBytes is Kubernetes' limit for all annotations of an object together.
const maxAnnotationBytes = 262144

var tooLargeForApply = &lint.Rule{
	ID:       "too-large-for-apply",
	Summary:  "An object of over 262144 bytes under client-side apply.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("too-large-for-apply"),
	Run: func(pass *lint.Pass) error {
		check := func(object *lint.Object, presumed bool) {
			if size, exceeds := object.AnnotationsExceed(maxAnnotationBytes); exceeds && object.IsApplied() && object.ApplyMode() == lint.ClientSideApply {
				report := tooLarge(object, size)
				if presumed {
					doubt(&report, "judged from the name and version of a chart that is not at hand")
				}
				pass.Report(report)
			}
		}
		for _, application := range pass.Applications() {
			for _, object := range application.Objects {
				check(object, false)
			}
		}
		for _, object := range pass.Presumed() {
			check(object, true)
		}
		return nil
	},
}

func tooLarge(object *lint.Object, size int) lint.Report {
	const annotation, option = "argocd.argoproj.io/sync-options", "ServerSideApply=true"
	report := lint.Report{
		Object: object, At: lint.Place{Field: "/metadata/name"}, Cause: "size", Unsafe: true,
		Message: fmt.Sprintf("{apps} will fail to sync: client-side apply needs %d bytes of annotations for %s, and the limit is %d", size, object, maxAnnotationBytes),
	}
	field, application := lint.Pointer("metadata", "annotations", annotation), object.Application
	if object.IsEditable() {
		options := slices.DeleteFunc(strings.Split(object.Text(field), ","), func(o string) bool { return o == "" || strings.Contains(o, "ServerSideApply=") })
		value := strings.Join(append(options, option), ",")
		report.Remedy = "apply this object server-side:\nmetadata:\n  annotations:\n    " + annotation + ": " + value
		report.Edits = []lint.Edit{{Object: object, Field: field, Action: lint.Set, Value: value}}
		// These kinds have no list that the server puts defaults into.
		if isPlain := isCRD(object) || object.Group == "" && (object.Kind == "ConfigMap" || object.Kind == "Secret"); !isPlain && !application.ServerSideDiff() {
			text, edit := serverSideDiff(application)
			report.Remedy += "\n# and in the Application " + application.Name + ", so that defaults do not drift:\n" + text
			report.Edits = append(report.Edits, edit)
		}
		return report
	}
	report.Remedy = "turn on server-side apply for " + application.Name + ":"
	report.Edits = []lint.Edit{{Object: application.Manifest, Field: syncOptions, Action: lint.Append, Value: option}}
	if !application.ServerSideDiff() {
		text, edit := serverSideDiff(application)
		report.Remedy = "turn on server-side apply for " + application.Name + ", with server-side diff so that defaults do not drift:\n" + text
		report.Edits = append(report.Edits, edit)
	}
	report.Remedy += "\nspec:\n  syncPolicy:\n    syncOptions:\n      - " + option
	return report
}
