package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

func at(path string, line, column, endColumn int) lint.Location {
	return lint.Location{Path: path, Line: line, Column: column, EndColumn: endColumn}
}

func checked(name string, coverage lint.Coverage, gaps ...lint.Gap) lint.Checked {
	return lint.Checked{Name: name, Kind: "Application", Location: at("apps/"+name+".yaml", 1, 1, 11), Coverage: coverage, Gaps: gaps}
}

func chartGap(chart string) lint.Gap {
	return lint.Gap{Kind: "chart", Reason: "chart " + chart + " 1.0.0 is not cached", Remedy: "run synclint fetch"}
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%d", prefix, i+1)
	}
	return names
}

func cleanResult() *lint.Result {
	return &lint.Result{Applications: []lint.Checked{checked("web", lint.FullCoverage)}}
}

// typicalResult has one of most things that a report can show.
func typicalResult() *lint.Result {
	return &lint.Result{
		Applications: []lint.Checked{
			checked("app-of-apps", lint.FullCoverage),
			checked("legacy", lint.NoCoverage,
				lint.Gap{Kind: "plugin", Reason: "plugin tanka was not run", Remedy: "render it into a folder and map that"}),
			checked("metrics", lint.PartialCoverage, chartGap("grafana"), chartGap("loki"), chartGap("tempo")),
			checked("tracing", lint.NoCoverage, chartGap("grafana")),
		},
		Findings: []lint.Finding{{
			Rule: "ineffective-ignore", Severity: lint.Note, Effect: lint.NoEffect, Fingerprint: "0a1b2c3d4e5f6071", Fix: lint.NoFix,
			Message: "this entry matches nothing in web", Remedy: "delete the entry", Applications: []string{"web"},
			Resource: lint.Resource{Group: "argoproj.io", Kind: "Application", Namespace: "argocd", Name: "web"},
			Location: at("apps/a web.yaml", 9, 7, 16), Snippet: "    - kind: Job",
		}, {
			Rule: "missing-ignore-differences", Severity: lint.Warning, Effect: lint.OutOfSync,
			Fingerprint: "1b2c3d4e5f607182", Fix: lint.UnsafeFix,
			Message: "Deployment/web will be OutOfSync whenever it is scaled", Label: "an autoscaler changes this",
			Remedy: "remove the field, or add this to the Application's spec:\n" +
				"ignoreDifferences:\n  - group: apps\n    kind: Deployment\n    jsonPointers: [/spec/replicas]\n",
			Applications: numbered("web", 8), Fields: []string{"/spec/replicas"},
			Resource: lint.Resource{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "web"},
			Location: at("apps/base/web.yaml", 106, 3, 33), Snippet: "  replicas: {{ .Values.count }}",
			Related: []lint.Related{{Location: at("apps/base/hpa.yaml", 7, 3, 17), Message: "the autoscaler <web> & its target"}},
		}, {
			Rule: "default-value-field", Severity: lint.Error, Effect: lint.OutOfSync, Fingerprint: "2c3d4e5f60718293", Fix: lint.SafeFix,
			Message: "app-of-apps will stay OutOfSync and re-sync in a loop", Label: "Argo CD removes this from the live Application",
			Remedy: "delete the directory block", Applications: []string{"app-of-apps"}, Fields: []string{"/spec/source/directory/recurse"},
			Resource: lint.Resource{Group: "argoproj.io", Kind: "Application", Namespace: "argocd", Name: "homepage"},
			Location: at("apps/homepage.yaml", 16, 7, 21), Snippet: "      recurse: false",
		}},
		Assumptions: []string{"argocd-cm is not in the repository, so Argo CD's defaults apply"},
		Hidden:      lint.Hidden{Suppressed: 2, Baselined: 1},
		Rules: []*lint.Rule{
			{ID: "default-value-field", Summary: "A declared zero value is dropped.", Severity: lint.Error, Effect: lint.OutOfSync,
				Doc: "## Symptom\n\nThe Application\nstays OutOfSync.\n\n## Bad\n\n```yaml\ndirectory:\n  recurse: false\n```\n"},
			{ID: "missing-ignore-differences", Summary: "A controller changes a declared field.",
				Severity: lint.Error, Effect: lint.OutOfSync},
		},
	}
}

// resultQuoting puts text in every place that a repository can influence.
func resultQuoting(text string, line, column, endColumn int) *lint.Result {
	place := at(text, line, column, endColumn)
	finding := lint.Finding{
		Rule: text, Severity: lint.Error, Effect: lint.OutOfSync, Message: text, Label: text, Remedy: text + "\n" + text,
		Fingerprint: "f1", Applications: []string{text, text}, Fields: []string{text}, Location: place, Snippet: text,
		Resource: lint.Resource{Group: text, Kind: text, Namespace: text, Name: text}, Fix: lint.SafeFix,
		Related: []lint.Related{{Location: place, Message: text}, {Location: place, Message: text}},
	}
	return &lint.Result{
		Applications: []lint.Checked{{
			Name: text, Kind: "Application", Location: place, Coverage: lint.PartialCoverage,
			Gaps: []lint.Gap{{Kind: "error", Reason: text, Remedy: text + "\n" + text}},
		}},
		Findings:    []lint.Finding{finding},
		Assumptions: []string{text},
		Rules:       []*lint.Rule{{ID: text, Summary: text, Doc: text, Severity: lint.Error}},
	}
}

// foldedQuoting repeats the finding of resultQuoting until there are entries of every form: folded, under a changed
// line, and in brief.
func foldedQuoting(quoting *lint.Result, text string) *lint.Result {
	result := *quoting
	result.Findings = nil
	for i := range 40 {
		f := quoting.Findings[0]
		f.Snippet += fmt.Sprint(i % 3)
		f.Location.Line += i
		// The long word puts the text at the start of a line.
		f.Gist = lint.Gist{Topic: fmt.Sprint(i / 2), Headline: "{apps} " + text, Detail: strings.Repeat("x", 98) + " " + text}
		if i < 4 {
			f.Gist.Change, f.Gist.ChangeSnippet = quoting.Findings[0].Location, text
		}
		result.Findings = append(result.Findings, f)
	}
	return &result
}

// manyFindings returns n warnings on different lines, and then one error.
func manyFindings(n int, message func(int) string) *lint.Result {
	result := cleanResult()
	for i := range n + 1 {
		result.Findings = append(result.Findings, lint.Finding{
			Rule: "r", Severity: lint.Warning, Effect: lint.OutOfSync, Message: message(i),
			Fingerprint: fmt.Sprint(i), Location: at("a.yaml", i+1, 1, 2),
		})
	}
	result.Findings[n].Severity, result.Findings[n].Message = lint.Error, "the one error"
	return result
}

func written(t *testing.T, format string, result *lint.Result, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, result, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
