// Package rules holds the built-in rules that are written in Go. They see only package lint, as anyone's rule would.
package rules

import (
	"embed"

	"github.com/synclint/synclint/lint"
)

//go:embed pages/*.md
var pages embed.FS

// page returns a rule's Doc.
func page(id string) string {
	text, _ := pages.ReadFile("pages/" + id + ".md") // A test fails for a rule without a page.
	return string(text)
}

// All returns the rules.
func All() []*lint.Rule {
	return []*lint.Rule{
		defaultValueField,
		missingIgnoreDifferences,
		serverDefault,
		unknownField,
		invalidObject,
		unstableRender,
		unusedValue,
		duplicateOwnership,
		tooLargeForApply,
		ineffectiveIgnore,
		riskyIgnore,
		invalidSetting,
		unservedKind,
		projectDenied,
		policyDenied,
		renderError,
		immutableChange,
		destructiveChange,
		pendingPrune,
		missingReference,
		lostCoverage,
		staleSuppression,
		missingSyncWave,
		ineffectiveSyncWave,
		waveDeadlock,
		missingSkipDryRun,
	}
}
