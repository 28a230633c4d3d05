package sift

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Tree is one state of a repository, as far as findings point into it.
type Tree struct {
	Fleet   *fleet.Fleet
	Files   *source.Tree
	Locator *locate.Locator
	Config  *config.Config
	// ConfigPath is where the configuration is, or would be.
	ConfigPath string

	findingComments sync.Once
	commented       completeness
}

// Spot returns the text that a place stands for.
func (t *Tree) Spot(place Place) locate.Spot {
	switch {
	case place.Path != "":
		spot := t.Locator.Place(output.Place{Path: place.Path, Line: place.Line, Field: place.Field})
		spot.Column = cmp.Or(place.column, spot.Column)
		return spot
	case place.Object != nil:
		return t.Locator.Field(place.Object, place.Field)
	}
	return t.Locator.Place(output.Place{Path: t.ConfigPath, Field: place.Field})
}

// Occurrence is one report as it touches one Application. It is what gets suppressed, baselined and compared; those
// that remain are grouped into findings.
type Occurrence struct {
	Rule string
	// Report has its defaults filled in.
	*Report
	// Application is "" for a report that touches none.
	Application string
	Environment string
	Resource    fleet.Key
	// app is the Application itself, of the head or the base, or nil.
	app *fleet.App
	// spot is where the field is written, which identifies the occurrence. shown is the same, or else the entry of the
	// Helm values that gives the field its value.
	spot, shown locate.Spot
	// value is set if they differ.
	value any
	// isSpared is set if a cluster that runs the base revision will not meet the problem.
	isSpared bool
}

// Occurrences settles what a rule reports, finds the lines, and splits each report by Application.
func (t *Tree) Occurrences(rule Rule, reports []Report) []*Occurrence {
	var occurrences []*Occurrence
	for _, report := range reports {
		t.fillDefaults(&report, rule)
		t.settleSeverity(&report, rule)
		shared := Occurrence{Rule: rule.ID, Report: &report, spot: t.Spot(report.At)}
		t.findValue(&shared)
		if report.Object != nil {
			shared.Resource = report.Object.Resource()
		}
		if len(report.Apps) == 0 {
			occurrences = append(occurrences, &shared)
		}
		for _, app := range report.Apps {
			own := shared
			own.app = app
			own.Application = app.Name()
			own.Environment = app.Environment
			own.isSpared = slices.Contains(report.Spared, app)
			occurrences = append(occurrences, &own)
		}
	}
	return occurrences
}

// findValue decides where an occurrence is shown.
func (t *Tree) findValue(o *Occurrence) {
	at := o.At
	o.shown = o.spot
	o.shown.Secret = o.shown.Secret || at.Masked
	if !o.isAboutValue() && !o.isAboutSetting() {
		return
	}
	if entry, ok := t.Locator.Value(at.Object, at.Field, o.spot); ok {
		o.shown = entry
		o.value, _ = manifest.Lookup(at.Object.Body, at.Field)
	}
}

// isAboutSetting reports whether the field is in a ConfigMap that an action fills. The values then hold its key too.
func (o *Occurrence) isAboutSetting() bool {
	at := o.At
	isData := at.Object != nil && at.Path == "" && strings.HasPrefix(at.Field, "/data/")
	return isData && at.Object.GroupKind().Kind == "ConfigMap" && o.spot.Indirect
}

// isAboutValue reports whether another value of the field would be the remedy.
func (r *Report) isAboutValue() bool {
	at := r.At
	standsForObject := at.Field == "/metadata/name" && !slices.Contains(r.Fields, at.Field)
	if at.Object == nil || at.Path != "" || at.Key || standsForObject {
		return false
	}
	setsValue := func(e Edit) bool { return e.Object == at.Object && e.Action == edit.Set && e.Field == at.Field }
	return len(r.Edits) == 0 || slices.ContainsFunc(r.Edits, setsValue)
}

func (t *Tree) fillDefaults(report *Report, rule Rule) {
	report.Severity = cmp.Or(report.Severity, rule.Severity, Warning)
	report.Effect = cmp.Or(report.Effect, rule.Effect, "none")
	if report.At.Object == nil && report.At.Path == "" {
		report.At.Object = report.Object
		if report.At.Field == "" && len(report.Fields) > 0 {
			report.At.Field = report.Fields[0]
		}
	}
	if report.Cause == "" {
		report.Cause = causeOf(report.Fields)
	}
	report.Topic = cmp.Or(report.Topic, report.Cause+"\n"+report.Label)
	if report.Object != nil && len(report.Apps) == 0 {
		if app := t.Fleet.AppOf(report.Object); app != nil {
			report.Apps = []*fleet.App{app}
		}
	}
}

var listIndex = regexp.MustCompile(`/\d+\b`)

// causeOf makes a cause of fields, whatever items of a list they are in. Baselines store it.
func causeOf(fields []string) string {
	general := listIndex.ReplaceAllString(strings.Join(fields, " "), "/*")
	return strings.Join(slices.Compact(strings.Fields(general)), " ")
}

// settleSeverity is the one place where doubt turns an error into a warning. The configuration has the last word.
func (t *Tree) settleSeverity(report *Report, rule Rule) {
	doubts := slices.DeleteFunc(slices.Clone(report.Doubts), func(clause string) bool { return clause == "" })
	if report.Severity == Error && len(doubts) == 0 {
		doubts = madeUpInput(report)
	}
	if len(doubts) > 0 {
		report.Message += " (" + strings.Join(doubts, "; ") + ")"
		if report.Severity == Error {
			report.Severity = Warning
		}
	}
	level := t.Config.Rules[rule.ID]
	switch {
	case level != "":
		report.Severity = Severity(level)
	case report.FirstInstall && t.Config.ClustersRunning:
		report.Severity = Note
	}
}

func madeUpInput(report *Report) []string {
	if dependsOnEncrypted(report) {
		return []string{doubt.EncryptedValues.Doubt().String()}
	}
	for _, app := range report.Apps {
		if app.StandIn.Exists() {
			return []string{app.StandIn.String()}
		}
	}
	return nil
}

// dependsOnEncrypted reports whether a report may be about a field that comes from an encrypted value.
func dependsOnEncrypted(report *Report) bool {
	if report.Object == nil {
		return false
	}
	return slices.ContainsFunc(report.Object.Unknown, func(unknown string) bool {
		overlaps := func(field string) bool { return manifest.Overlap(field, unknown) }
		return len(report.Fields) == 0 || slices.ContainsFunc(report.Fields, overlaps)
	})
}

// split returns the occurrences that are not hidden, and those that are.
func split(occurrences []*Occurrence, hides func(*Occurrence) bool) (shown, hidden []*Occurrence) {
	for _, o := range occurrences {
		if hides(o) {
			hidden = append(hidden, o)
		} else {
			shown = append(shown, o)
		}
	}
	return shown, hidden
}
