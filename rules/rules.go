// Package rules holds the built-in rules that are written in Go. They see only package lint, as anyone's rule would.
package rules

import "github.com/synclint/synclint/lint"

// All returns the rules.
func All() []*lint.Rule {
	return []*lint.Rule{
		renderError,
		missingSyncWave,
		ineffectiveSyncWave,
		waveDeadlock,
		missingSkipDryRun,
	}
}
