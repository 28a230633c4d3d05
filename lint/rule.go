// Package lint predicts what Argo CD will do with a GitOps repository, and runs rules on that prediction.
//
// LoadConfig finds a repository, Run lints it, and package report writes the Result. A Rule sees the repository through
// a Pass and names objects and fields; this package finds their lines, and groups, suppresses and sorts the findings.
package lint

// Rule is one check.
type Rule struct {
	// ID is in kebab case, and never changes.
	ID string
	// Summary is one sentence.
	Summary string
	// Severity and Effect are those of a Report that gives none.
	Severity Severity
	Effect   Effect
	// Doc is Markdown with second-level headings: Symptom, Cause, Bad, Good, Fix and Versions.
	Doc string
	// Run reports what it finds. An error means that the rule could not do its job, and fails the run.
	Run func(*Pass) error
}

// Pass is one rule's view of one run.
type Pass struct{}

type fileEdit struct{}
