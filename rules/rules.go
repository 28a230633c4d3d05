// Package rules holds the built-in rules that are written in Go. They see only package lint, as anyone's rule would.
package rules

import "github.com/synclint/synclint/lint"

// All returns the rules.
func All() []*lint.Rule {
	return []*lint.Rule{
		defaultValueField,
		missingIgnoreDifferences,
		serverDefault,
		unknownField,
		unstableRender,
		duplicateOwnership,
		tooLargeForApply,
		ineffectiveIgnore,
		riskyIgnore,
		invalidSetting,
		unservedKind,
		projectDenied,
		renderError,
		immutableChange,
		staleSuppression,
		missingSyncWave,
		ineffectiveSyncWave,
		waveDeadlock,
		missingSkipDryRun,
	}
}
