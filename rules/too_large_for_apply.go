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
	Run:      checkSizes,
}

func checkSizes(pass *lint.Pass) error {
	for _, application := range pass.Applications() {
		for _, object := range application.Objects {
			checkSize(pass, object)
		}
	}
	for _, object := range pass.Presumed() {
		checkSize(pass, object, "judged from the name and version of a chart that is not at hand")
	}
	return nil
}

func checkSize(pass *lint.Pass, object *lint.Object, doubts ...string) {
	size, exceeds := object.AnnotationsExceed(maxAnnotationBytes)
	if !exceeds || !object.IsApplied() || object.ApplyMode() != lint.ClientSideApply {
		return
	}
	report := lint.Report{
		Object: object, At: lint.Place{Field: "/metadata/name"}, Cause: "size", Doubts: doubts, Unsafe: true,
		Symptom: failsToSync,
		Message: fmt.Sprintf("client-side apply needs %d bytes of annotations for %s, "+
			"and the limit is %d", size, object, maxAnnotationBytes),
	}
	if object.IsEditable() {
		report.Remedy, report.Edits = serverSideForObject(object)
	} else {
		report.Remedy, report.Edits = serverSideForApplication(object.Application)
	}
	pass.Report(report)
}

const serverSideOption = "ServerSideApply=true"

func serverSideForObject(object *lint.Object) (remedy string, edits []lint.Edit) {
	options := slices.DeleteFunc(object.Options(syncOptionsKey), func(option string) bool {
		return strings.Contains(option, "ServerSideApply=")
	})
	value := strings.Join(append(options, serverSideOption), ",")
	remedy = "apply this object server-side:" + annotationsYAML(syncOptionsKey+": "+value)
	edits = []lint.Edit{setAnnotation(object, syncOptionsKey, value)}
	// These kinds have no list that the server puts defaults into.
	isPlain := isCRD(object) || object.Group == "" && (object.Kind == "ConfigMap" || object.Kind == "Secret")
	if application := object.Application; !isPlain && !application.ServerSideDiff() {
		annotation, edit := serverSideDiff(application)
		remedy += "\n# and in the Application " + application.Name + ", so that defaults do not drift:" + annotation
		edits = append(edits, edit)
	}
	return remedy, edits
}

func serverSideForApplication(application *lint.Application) (remedy string, edits []lint.Edit) {
	remedy = "turn on server-side apply for " + application.Name
	edits = []lint.Edit{addSyncOption(application, serverSideOption)}
	if application.ServerSideDiff() {
		return remedy + ":" + syncOptionYAML(serverSideOption), edits
	}
	annotation, edit := serverSideDiff(application)
	remedy += ", with server-side diff so that defaults do not drift:" + annotation
	return remedy + syncOptionYAML(serverSideOption), append(edits, edit)
}
