package rules

import (
	"strings"

	"github.com/synclint/synclint/lint"
)

const (
	// syncOptions points at an Application's options, and syncOptionsKey is the annotation for those of one object.
	syncOptions       = "/spec/syncPolicy/syncOptions"
	syncOptionsKey    = "argocd.argoproj.io/sync-options"
	compareOptionsKey = "argocd.argoproj.io/compare-options"

	respectOption = "RespectIgnoreDifferences=true"
)

// addSyncOption returns the edit that gives an Application a sync option.
func addSyncOption(application *lint.Application, option string) lint.Edit {
	return lint.Edit{Object: application.Manifest, Field: syncOptions, Action: lint.Append, Value: option}
}

// syncOptionYAML returns the lines of a remedy that give an Application a sync option.
func syncOptionYAML(option string) string {
	return "\nspec:\n  syncPolicy:\n    syncOptions:\n      - " + option
}

func setAnnotation(object *lint.Object, key, value string) lint.Edit {
	return lint.Edit{Object: object, Field: annotationField(key), Action: lint.Set, Value: value}
}

// serverSideDiff returns the lines of a remedy, and the edit, that turn on server-side diff for an Application.
func serverSideDiff(application *lint.Application) (string, lint.Edit) {
	others := strings.ReplaceAll(application.Manifest.Text(annotationField(compareOptionsKey)), "ServerSideDiff=false", "")
	value := strings.TrimPrefix(others+",ServerSideDiff=true", ",")
	return annotationsYAML(compareOptionsKey + ": " + value), setAnnotation(application.Manifest, compareOptionsKey, value)
}
