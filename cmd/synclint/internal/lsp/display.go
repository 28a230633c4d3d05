package lsp

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// display is all that the editor shows of one state of a repository. It never changes.
type display struct {
	marks     map[protocol.URI][]mark
	documents []*document
	// rules holds those that ran.
	rules []*lint.Rule
	// summary is the run's coverage, and trouble what kept it from its job.
	summary, trouble string
}

// mark is a diagnostic, and the finding that it shows. That is zero for a gap or an error.
type mark struct {
	protocol.Diagnostic
	finding lint.Finding
}

var severities = map[lint.Severity]protocol.Severity{
	lint.Error:   protocol.SeverityError,
	lint.Warning: protocol.SeverityWarning,
	lint.Note:    protocol.SeverityHint,
}

// newDisplay takes the last one, which may be nil.
func newDisplay(c *checker, last *display) *display {
	d := &display{marks: map[protocol.URI][]mark{}, documents: c.documents}
	for _, finding := range c.settled.findings() {
		if !c.isHeld(finding.Location.Path) {
			d.addFinding(c, finding)
		}
	}
	if result := c.settled.result; result != nil {
		d.rules = result.Rules
		d.summary = c.root + ": " + result.CoverageSummary()
		d.addGaps(c, result.Applications)
	}
	if c.settled.err != nil {
		d.trouble = c.settled.err.Error()
	}
	for name, b := range c.buffers {
		own, isHalfTyped := c.halfTyped[name]
		switch {
		case isHalfTyped:
			for _, finding := range c.halfTypedFindings(name) {
				d.addFinding(c, finding)
			}
			if own.err != nil {
				d.add(c, topOf(name), protocol.SeverityError, own.err.Error())
			}
		case b.isBehind && last != nil:
			d.marks[b.URI] = last.marks[b.URI] // They fit the text that the user still sees.
		case c.settled.result == nil: // A message soon fades, and no diagnostics would pass for a clean file.
			d.add(c, topOf(name), protocol.SeverityWarning, "nothing is checked: "+d.trouble)
		}
	}
	for _, open := range c.documents { // One file may be open under several names.
		name, _ := pathIn(c.root, open.path)
		d.marks[open.URI] = d.marks[c.buffers[name].URI]
	}
	return d
}

// marksOf takes a nil display to have none.
func (d *display) marksOf(uri protocol.URI) []mark {
	if d == nil {
		return nil
	}
	return d.marks[uri]
}

// add returns the new mark.
func (d *display) add(c *checker, at lint.Location, severity protocol.Severity, message string) *mark {
	location := c.locate(at, c.textOf(at.Path))
	diagnostic := protocol.Diagnostic{
		Range: location.Range, Severity: severity, Source: serverName, Message: printable(message),
	}
	d.marks[location.URI] = append(d.marks[location.URI], mark{Diagnostic: diagnostic})
	marks := d.marks[location.URI]
	return &marks[len(marks)-1]
}

func (d *display) addFinding(c *checker, finding lint.Finding) {
	added := d.add(c, finding.Location, severities[finding.Severity], withRemedy(finding.Message, finding.Remedy))
	added.finding = finding
	added.Code = finding.Rule
	for _, related := range finding.Related {
		textOf := c.soundTextOf
		if related.Path == finding.Location.Path {
			textOf = c.textOf
		}
		place := c.locate(related.Location, textOf(related.Path))
		information := protocol.RelatedInformation{Location: place, Message: printable(related.Message)}
		added.RelatedInformation = append(added.RelatedInformation, information)
	}
}

func withRemedy(message, remedy string) string {
	if remedy == "" {
		return message
	}
	return message + "\nfix: " + remedy
}

// addGaps says, in the open files that define Applications, what could not be seen of those.
func (d *display) addGaps(c *checker, applications []lint.Checked) {
	type placedGap struct {
		lint.Location
		lint.Gap
	}
	var gaps []placedGap
	names := map[placedGap][]string{}
	for _, application := range applications {
		for _, gap := range application.Gaps {
			file := c.realName(application.Location.Path)
			if gap.Explained || c.buffers[file] == nil || c.isHeld(file) {
				continue
			}
			key := placedGap{application.Location, gap}
			if names[key] == nil {
				gaps = append(gaps, key)
			}
			names[key] = append(names[key], application.Name)
		}
	}
	for _, gap := range gaps {
		who := names[gap][0]
		if len(names[gap]) > 1 {
			who = phrase.Count(len(names[gap]), "Application")
		}
		message := fmt.Sprintf("%s cannot be checked in full: %s", who, gap.Reason)
		d.add(c, gap.Location, protocol.SeverityInformation, withRemedy(message, gap.Remedy))
	}
}

// send tells the editor what differs from the last display, which may be nil.
func (d *display) send(to *editor, from *repository, last *display) {
	if last == nil {
		last = &display{}
	}
	if d.trouble != "" && d.trouble != last.trouble {
		to.show(protocol.MessageError, d.trouble)
	}
	found := diagnostics{}
	for uri, marks := range d.marks {
		for _, m := range marks {
			found[uri] = append(found[uri], m.Diagnostic)
		}
	}
	// An editor forgets a file's diagnostics when it is closed, and moves them as it is edited.
	var again []protocol.URI
	for _, open := range d.documents {
		wasOpen := slices.ContainsFunc(last.documents, func(old *document) bool { return old.opening == open.opening })
		wasEdited := !slices.Contains(last.documents, open)
		if !wasOpen || wasEdited && found[open.URI] != nil {
			again = append(again, open.URI)
		}
	}
	to.publish(from, found, again)
	if d.summary != "" && d.summary != last.summary {
		to.log(d.summary)
	}
}
