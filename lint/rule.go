// Package lint predicts what Argo CD will do with a GitOps repository, and runs rules on that prediction.
//
// LoadConfig finds a repository, Run lints it, and package report writes the Result. A Rule sees the repository through
// a Pass and names objects and fields; this package finds their lines, and groups, suppresses and sorts the findings.
package lint

import (
	"fmt"
	"slices"
	"sync"
)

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

// Page returns the rule's documentation as Markdown.
func (r *Rule) Page() string {
	return fmt.Sprintf("# %s\n\n%s\n\nUsual severity: %s. Effect: %s.\n\n%s", r.ID, r.Summary, r.Severity, r.Effect, r.Doc)
}

// Pass is one rule's view of one run. Rules run at the same time, and must not change what they are shown.
type Pass struct {
	*Repository
	rules   []*Rule
	lock    sync.Mutex
	reports []Report
}

// Runs reports whether a rule is part of this run, for rules that share their work.
func (p *Pass) Runs(rule *Rule) bool { return slices.Contains(p.rules, rule) }

// Report records a problem. It is safe for concurrent use.
func (p *Pass) Report(report Report) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.reports = append(p.reports, report)
}

// Report is a problem as a rule sees it. Reports of one rule, kind and Cause that land on the same line become one
// Finding.
type Report struct {
	// Severity and Effect default to the rule's. An error about made-up input becomes a warning.
	Severity Severity
	Effect   Effect
	// Doubts names what, unseen, the report depends on, each in a clause such as "unless it is created elsewhere". They
	// are added to Message, and make an error a warning. Empty ones are passed over.
	Doubts []string
	// Object is the resource that the report is about, and Fields holds JSON pointers into it.
	Object *Object
	Fields []string
	// Applications holds those that show the effect. The default is the one that renders Object, or else the one that
	// Object is.
	Applications []*Application
	// Spared holds those of them that show it only on a new cluster, as Repository.Base provides what they need. For
	// them the report does not count as new.
	Spared []*Application
	// FirstInstall says that a cluster which is running already cannot meet the problem. If the configuration says that
	// the clusters are, the report becomes a note.
	FirstInstall bool
	// Cause tells apart problems that may share a line. It must not depend on line numbers or versions, as baselines
	// store it. The default is made from Fields.
	Cause string
	// Message, Label and Remedy are as in a Finding. In Message, {apps} stands for the names of the Applications.
	Message, Label, Remedy string
	// Symptom says in a few words what the user will see, such as "{apps} will fail to sync". The finding's message is
	// the Symptom, a colon and the Message. Text and Markdown have it as the headline, with the Message under it.
	Symptom string
	// Headline is for a report without a Symptom. It stands above the Message, and is no part of it.
	Headline string
	// Topic is the same for the reports that text and Markdown show as one entry. The default is Cause and Label.
	Topic string
	// RemedyForMany, if set, takes Remedy's place in a finding that sums up several objects of one Application.
	RemedyForMany string
	// At is the place to edit. The default is the first of Fields.
	At      Place
	Related []Place
	// Blame is set if an edit since the base revision brings the problem about from afar.
	Blame *Blame
	// Policy is the admission policy that objects, if there is one.
	Policy *Policy
	// Edits make up the remedy, if it can be made by machine. Unsafe says that they change how a sync behaves.
	Edits  []Edit
	Unsafe bool
}

// Blame is an edit that brings about problems elsewhere. The new reports of one rule that blame one line become one
// Finding there, with each as a related place. They are still suppressed and baselined one by one.
type Blame struct {
	At Place
	// Headline, Message, Label and Remedy are those of the Finding. In Message, {objects} stands for the reports' objects.
	Headline, Message, Label, Remedy string
	// Consequence is what this report's related place says.
	Consequence string
}

// Place is a field of an object, or else a line or field of a file.
type Place struct {
	Object *Object
	// Field is a JSON pointer. It may lead into a string that holds YAML, or to something that is not there.
	Field string
	// Path leads from the top of the repository. It wins over Object.
	Path string
	Line int
	// Message says what part a related place has.
	Message string
	// Key says that the field is at fault whatever its value. Otherwise a finding about a scalar that a chart takes from
	// its values is shown at that value, unless its Edits change something else.
	Key bool

	masked bool
}

// Edit changes one field of an object, in the file that the field comes from.
type Edit struct {
	Object *Object
	Field  string
	Action Action
	// Value is a JSON value or, to Rename, the new key.
	Value any
}

// Action is what an Edit does.
type Action string

// The actions. Set and Append make the blocks that are missing on the way.
const (
	Set    Action = "set"
	Append Action = "append"
	Delete Action = "delete"
	Rename Action = "rename"
)
