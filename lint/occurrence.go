package lint

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
)

// occurrence is one report as it touches one Application. It is what gets suppressed, baselined and compared; those
// that remain are grouped into findings.
type occurrence struct {
	rule *Rule
	// Report has its defaults filled in.
	*Report
	// application is "" for a report that touches none.
	application string
	resource    Resource
	spot        locate.Spot
}

var listIndex = regexp.MustCompile(`/\d+\b`)

func (r *Repository) occurrences(rule *Rule, report Report) []*occurrence {
	report.Severity, report.Effect = cmp.Or(report.Severity, rule.Severity, Warning), cmp.Or(report.Effect, rule.Effect, NoEffect)
	if report.At.Object == nil && report.At.Path == "" {
		report.At.Object = report.Object
		if report.At.Field == "" && len(report.Fields) > 0 {
			report.At.Field = report.Fields[0]
		}
	}
	if report.Cause == "" {
		report.Cause = strings.Join(slices.Compact(strings.Fields(listIndex.ReplaceAllString(strings.Join(report.Fields, " "), "/*"))), " ")
	}
	var resource Resource
	if object := report.Object; object != nil {
		if resource = object.Resource; len(report.Applications) == 0 && cmp.Or(object.Application, object.defines) != nil {
			report.Applications = []*Application{cmp.Or(object.Application, object.defines)}
		}
	}
	r.settleSeverity(rule, &report)
	first := occurrence{rule: rule, Report: &report, resource: resource, spot: r.spot(report.At)}
	if len(report.Applications) == 0 {
		return []*occurrence{&first}
	}
	occurrences := make([]*occurrence, len(report.Applications))
	for i, application := range report.Applications {
		occurrences[i] = new(first)
		occurrences[i].application = application.Name
	}
	return occurrences
}

// settleSeverity keeps made-up input from causing an error, and applies the configuration.
func (r *Repository) settleSeverity(rule *Rule, report *Report) {
	if doubts := slices.DeleteFunc(slices.Clone(report.Doubts), func(text string) bool { return text == "" }); len(doubts) > 0 {
		if report.Severity == Error {
			report.Severity = Warning
		}
		report.Message += " (" + strings.Join(doubts, "; ") + ")"
	}
	standIn := ""
	for _, application := range report.Applications {
		standIn = cmp.Or(standIn, application.app.StandIn)
	}
	if report.Severity == Error && standIn != "" {
		report.Severity = Warning
		report.Message += " (judged from " + standIn + ")"
	}
	if level := r.config.settings.Rules[rule.ID]; level != "" {
		report.Severity = Severity(level)
	}
}

func (r *Repository) spot(place Place) locate.Spot {
	switch {
	case place.Path != "":
		return r.locator.Place(output.Place{Path: place.Path, Line: place.Line, Field: place.Field})
	case place.Object != nil:
		return r.locator.Field(place.Object.object, place.Field)
	}
	return r.spotInConfig(place.Field)
}

// startOf returns where a spot begins. It reads no text, and so has nothing to mask.
func startOf(spot locate.Spot) Location {
	if spot.File == nil {
		return Location{Path: spot.Path, Line: max(spot.Line, 1), Column: 1, EndColumn: 2}
	}
	at, _ := spot.File.Clamp(spot.Position)
	return Location{Path: spot.Path, Line: at.Line, Column: at.Column, EndColumn: at.Column + 1}
}

// location returns a spot's place in its file, and that line without its secrets.
func (r *Repository) location(spot locate.Spot) (Location, string) {
	if spot.File == nil {
		return startOf(spot), ""
	}
	at, end := spot.File.Clamp(spot.Position)
	snippet := secret.MaskLine(spot.Path, spot.File.Lines, at.Line)
	if spot.Secret {
		snippet = secret.MaskValue(snippet)
	}
	if snippet != spot.File.Lines[at.Line-1] { // The underline must not give away a secret's length.
		end = max(at.Column+1, min(end, len([]rune(snippet))+1))
	}
	return Location{Path: spot.Path, Line: at.Line, Column: at.Column, EndColumn: end}, snippet
}

// spotInConfig returns a field of the configuration file.
func (r *Repository) spotInConfig(field string) locate.Spot {
	name := filepath.Base(cmp.Or(r.config.file, config.FileName))
	if absolute, err := filepath.Abs(r.config.file); err == nil && r.config.file != "" && isWithin(r.config.root, absolute) {
		name, _ = filepath.Rel(r.config.root, absolute) // It is within the root.
	}
	return r.locator.Place(output.Place{Path: filepath.ToSlash(name), Field: field})
}
