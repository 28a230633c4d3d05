package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a test for each finding, and one for each Application that says whether it could be checked.
func writeJUnit(out *bytes.Buffer, result *lint.Result, _ Options) error {
	findings, coverage := junitSuite{Name: "synclint findings"}, junitSuite{Name: "synclint coverage"}
	for i := range result.Findings {
		findings.add(findingCase(&result.Findings[i]))
	}
	for _, application := range result.Applications {
		coverage.add(coverageCase(application))
	}
	if len(result.Applications) == 0 {
		nothing := &junitOutcome{Message: result.CoverageSummary()}
		coverage.add(junitCase{Class: "coverage", Name: "repository", Skipped: nothing})
	}
	report := junitReport{Name: "synclint", Suites: []junitSuite{findings, coverage}}
	report.Tests, report.Failures = findings.Tests+coverage.Tests, findings.Failures

	out.WriteString(xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	return out.WriteByte('\n')
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	if c.Failure != nil {
		s.Failures++
	}
	if c.Skipped != nil {
		s.Skipped++
	}
}

func findingCase(f *lint.Finding) junitCase {
	lines := append([]string{position(f.Location) + ": " + Printable(f.Message)}, details(f)...)
	for _, related := range f.Related {
		lines = append(lines, "See: "+relatedLine(related))
	}
	outcome := &junitOutcome{Message: Printable(f.Message), Text: strings.Join(lines, "\n")}
	c := junitCase{
		Class: Printable(f.Rule),
		// CI systems follow a test by its name, and merge tests that share one.
		Name: Printable(fmt.Sprintf("%s (%.12s)", f.Location.Path, f.Fingerprint)),
		File: Printable(f.Location.Path),
		Line: max(f.Location.Line, 0),
	}
	if f.Severity == lint.Note {
		c.Skipped = outcome
	} else {
		outcome.Type = Printable(string(f.Severity))
		c.Failure = outcome
	}
	return c
}

func coverageCase(application lint.Checked) junitCase {
	c := junitCase{
		Class: "coverage",
		Name:  Printable(application.Kind + "/" + application.Name),
		File:  Printable(application.Location.Path),
		Line:  max(application.Location.Line, 0),
	}
	if application.Coverage == lint.FullCoverage {
		return c
	}
	var lines []string
	for _, gap := range application.Gaps {
		lines = append(lines, (&sharedGap{Gap: gap, applications: []string{application.Name}}).lines()...)
	}
	c.Skipped = &junitOutcome{Message: "not checked", Text: strings.Join(lines, "\n")}
	if application.Coverage == lint.PartialCoverage {
		c.Skipped.Message = "checked in part"
	}
	return c
}
