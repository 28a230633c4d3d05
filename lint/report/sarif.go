package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"net/url"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// GitHub rejects a file that is over either of the first two limits.
const (
	sarifResults       = 25_000
	sarifGzipBytes     = 10_000_000
	sarifRelated       = 100
	sarifLinks         = 10
	sarifNotifications = 1000
	sarifMessageBytes  = 4096
)

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

func writeSARIF(out *bytes.Buffer, result *lint.Result, options Options) error {
	return writeSARIFWithin(out, result, options, sarifResults, sarifGzipBytes)
}

// writeSARIFWithin leaves out the least severe results until the log is within both limits.
func writeSARIFWithin(out *bytes.Buffer, result *lint.Result, options Options, maxResults, maxGzipBytes int) error {
	rules, indexes := sarifRules(result)
	groups := groupByLine(bySeverity(result.Findings))
	hashes := lineHasher{read: options.ReadFile}
	results := make([]sarifResult, min(len(groups), maxResults))
	for i := range results {
		first := groups[i][0]
		results[i] = newSARIFResult(groups[i])
		results[i].RuleID, results[i].RuleIndex = rules[indexes[first.Rule]].ID, indexes[first.Rule]
		results[i].PartialFingerprints.LineHash = hashes.at(first.Location)
	}
	for {
		run := sarifRun{ColumnKind: "unicodeCodePoints", Results: results}
		run.Tool.Driver = sarifDriver{Name: "synclint", Version: options.Version, Rules: rules}
		omitted := len(groups) - len(results)
		run.Invocations = []sarifInvocation{{ExecutionSuccessful: true, Notifications: notifications(result, omitted)}}
		out.Reset()
		err := encodeJSON(out, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
		if err != nil || len(results) == 0 || out.Len() <= maxGzipBytes {
			return err
		}
		if size, err := gzipSize(out.Bytes()); err != nil || size <= maxGzipBytes {
			return err
		}
		results = results[:len(results)/2]
	}
}

func gzipSize(data []byte) (int, error) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write(data); err != nil {
		return 0, err
	}
	err := w.Close()
	return compressed.Len(), err
}

// groupByLine gathers the findings of one rule on one line. GitHub would merge them into one alert and lose all
// messages but one.
func groupByLine(findings []lint.Finding) [][]*lint.Finding {
	type key struct {
		rule, path string
		line       int
	}
	var groups [][]*lint.Finding
	indexes := map[key]int{}
	for i := range findings {
		f := &findings[i]
		k := key{f.Rule, f.Location.Path, f.Location.Line}
		if _, ok := indexes[k]; !ok {
			indexes[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[k]] = append(groups[indexes[k]], f)
	}
	return groups
}

func newSARIFResult(group []*lint.Finding) sarifResult {
	first := group[0]
	result := sarifResult{Level: sarifLevel(first.Severity), Locations: []sarifLocation{newSARIFLocation(first.Location)}}
	result.PartialFingerprints.Finding = first.Fingerprint

	var paragraphs, links []string
	seen := map[lint.Related]bool{}
	for _, f := range group {
		paragraphs = append(paragraphs, strings.Join(append([]string{Printable(f.Message)}, details(f)...), "\n"))
		for _, related := range f.Related {
			if seen[related] || len(seen) == sarifRelated {
				continue
			}
			seen[related] = true
			location := newSARIFLocation(related.Location)
			location.ID = len(seen)
			if related.Message != "" {
				location.Message = &sarifMessage{Text: sarifText(Printable(related.Message))}
			}
			result.RelatedLocations = append(result.RelatedLocations, location)
			// GitHub shows a related location only where the message links to it.
			if len(links) < sarifLinks {
				links = append(links, fmt.Sprintf("\nSee: [%s](%d)", sarifText(relatedLine(related)), location.ID))
			}
		}
	}
	text := cmp.Or(strings.Join(paragraphs, "\n\n"), Printable(first.Rule))
	result.Message.Text = sarifText(text) + strings.Join(links, "")
	return result
}

func sarifLevel(severity lint.Severity) string {
	if severity == lint.Error || severity == lint.Note {
		return string(severity)
	}
	return "warning"
}

// In a SARIF message, brackets make links and braces make placeholders.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(printable string) string {
	return sarifSyntax.Replace(shorten(printable, sarifMessageBytes))
}

func newSARIFLocation(at lint.Location) sarifLocation {
	segments := strings.Split(cmp.Or(strings.TrimLeft(at.Path, "/"), "."), "/")
	for i, segment := range segments {
		// A colon in the first segment would read as a scheme.
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	line := max(at.Line, 1)
	region := sarifRegion{StartLine: line, EndLine: line}
	if at.Line > 0 && at.Column > 0 {
		region.StartColumn, region.EndColumn = at.Column, max(at.EndColumn, at.Column+1)
	}
	var location sarifLocation
	location.PhysicalLocation.ArtifactLocation.URI = strings.Join(segments, "/")
	location.PhysicalLocation.Region = region
	return location
}

// notifications says what the results do not cover: omitted results, gaps and assumptions.
func notifications(result *lint.Result, omitted int) []sarifNotification {
	notify := func(level string, lines ...string) sarifNotification {
		return sarifNotification{Level: level, Message: sarifMessage{Text: sarifText(strings.Join(lines, "\n"))}}
	}
	list := []sarifNotification{notify("note", result.CoverageSummary())}
	if nothingChecked(result) {
		list[0].Level = "warning"
	}
	if omitted > 0 {
		text := "Left out to stay within GitHub's limits: the least severe " + phrase.Count(omitted, "result")
		list = append(list, notify("warning", text))
	}
	for _, group := range groupGaps(result) {
		for _, gap := range group.gaps {
			notification := notify("warning", gap.lines()...)
			if gap.location.Path != "" {
				notification.Locations = []sarifLocation{newSARIFLocation(gap.location)}
			}
			list = append(list, notification)
		}
	}
	for _, assumption := range result.Assumptions {
		list = append(list, notify("note", "Assumption: "+Printable(assumption)))
	}
	if rest := len(list) - sarifNotifications; rest > 0 {
		list = append(list[:sarifNotifications], notify("warning", "Left out: "+phrase.Count(rest, "more notification")))
	}
	return list
}
