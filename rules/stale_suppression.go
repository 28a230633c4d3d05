package rules

import "github.com/synclint/synclint/lint"

// staleSuppression has no Run: only package lint knows what was suppressed, so it makes the reports.
var staleSuppression = &lint.Rule{
	ID:       "stale-suppression",
	Summary:  "A suppression or baseline entry that hides nothing, or a comment that lacks its rule or reason.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("stale-suppression"),
}
