package sift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Severity is how sure, and how serious, a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

func (s Severity) rank() int { return slices.Index([]Severity{Note, Warning, Error}, s) }

// AtLeast reports whether s is as severe as other.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

// Rule is what sifting needs to know of a rule. Its Severity and Effect are those of a Report that gives none.
type Rule struct {
	ID       string
	Severity Severity
	Effect   string
}

// Report is a problem as a rule sees it. lint.Report says what its fields mean.
type Report struct {
	Severity Severity
	Effect   string
	Doubts   []string
	Object   *fleet.Object
	Fields   []string
	Apps     []*fleet.App
	Spared   []*fleet.App
	Cause    string
	Topic    string

	FirstInstall bool

	Symptom, Headline string

	Message, Label, Remedy, RemedyForMany string

	At      Place
	Related []Place
	Blame   *Blame
	Policy  *Policy
	Edits   []Edit
	Unsafe  bool
}

// Policy names a part of an admission policy.
type Policy struct{ Kind, Name, Rule string }

// Place is a line or field of a file, else a field of an object, else a field of the configuration.
type Place struct {
	Object  *fleet.Object
	Field   string
	Path    string
	Line    int
	Message string
	// Key says that the field is at fault whatever its value, and Masked that the value must not be shown.
	Key, Masked bool
	// column is set for a comment, as its line may start with a field that is not at fault.
	column int
}

// Edit changes one field of an object, in the file that the field comes from.
type Edit struct {
	Object *fleet.Object
	Field  string
	Action edit.Action
	Value  any
}

// MessageFor returns the whole message, with the names of Applications filled in.
func (r *Report) MessageFor(apps ...string) string { return withApps(r.lead()+r.Message, apps) }

// lead returns what a finding's message has before the report's.
func (r *Report) lead() string {
	if r.Symptom == "" {
		return ""
	}
	return r.Symptom + ": "
}

func withApps(text string, apps []string) string {
	return strings.ReplaceAll(text, phrase.AppsMark, cmp.Or(phrase.Few(apps, maxNamed), "the Applications"))
}

// maxNamed is how many Applications a sentence names, before it counts them.
const maxNamed = 3
