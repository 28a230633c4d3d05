package rules

import "github.com/synclint/synclint/lint"

// staleSuppression has no Run: only package lint knows what was suppressed, so it makes the reports.
var staleSuppression = &lint.Rule{
	ID:       "stale-suppression",
	Summary:  "A suppression or baseline entry that hides nothing, or a comment that lacks its rule or reason.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc: doc(`
## Symptom

None in Argo CD. A suppression that outlives its finding will hide the next one in the same place.

## Cause

The finding was fixed or has moved, the comment stands above the wrong line, or it names a rule that does not exist. The
same goes for an ´ignore´ entry in ´.synclint.yaml´, and for an entry of the baseline.

Nothing is called stale if its rule is off, or if an Application that it may be meant for was not checked in full.

## Bad

´´´yaml
# synclint:ignore default-value-field the platform team owns this file
directory:
  recurse: true
´´´

## Good

´´´yaml
directory:
  recurse: true
´´´

## Fix

Delete the comment or entry. ´synclint check --write-baseline FILE´ drops stale entries from a baseline.

## Versions

All.
`),
}
