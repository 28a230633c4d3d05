package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

// alike returns n findings of one topic, each in a file and an Application of its own.
func alike(n int, severity lint.Severity, rule, topic string) []lint.Finding {
	var findings []lint.Finding
	for _, name := range numbered(topic, n) {
		findings = append(findings, lint.Finding{
			Rule: rule, Severity: severity, Effect: lint.SyncFails, Applications: []string{name},
			Message:  name + " will fail to sync: Job/" + name + " is wrong",
			Resource: lint.Resource{Kind: "Job", Name: name},
			Location: at(name+"/job.yaml", 7, 3, 12), Snippet: "  size: big", Label: "wrong", Remedy: "correct it",
			Gist: lint.Gist{Topic: topic, Headline: "{apps} will fail to sync", Detail: "Job/" + name + " is wrong"},
		})
	}
	return findings
}

// foldedResult has a folded cause, a race, and a changed line with two causes.
func foldedResult() *lint.Result {
	result := cleanResult()
	race := alike(2, lint.Warning, "missing-sync-wave", "race")
	race[0].Gist.FirstInstall = true
	race[1].Gist.FirstInstall = true
	race[1].Remedy = "wait"
	bump := append(alike(3, lint.Error, "unknown-field", "typo"), alike(1, lint.Warning, "unused-value", "value")...)
	for i := range bump {
		bump[i].Gist.Change = at("apps/operator.yaml", 12, 5, 26)
		bump[i].Gist.ChangeSnippet = "    targetRevision: 2.0.0"
	}
	result.Findings = append(append(race, alike(35, lint.Warning, "invalid-sync-option", "option")...), bump...)
	return result
}

func TestAllShowsEveryPlace(t *testing.T) {
	result := foldedResult()
	for _, format := range []string{"text", "markdown"} {
		folded, all := written(t, format, result, Options{}), written(t, format, result, Options{All: true})
		if strings.Contains(folded, "option-35/") || !strings.Contains(folded, "synclint --all") {
			t.Errorf("%s is not folded, or does not say how to unfold it:\n%s", format, folded)
		}
		for _, f := range result.Findings {
			if !strings.Contains(all, position(f.Location)) || !strings.Contains(all, f.Gist.Detail) {
				t.Errorf("%s with All lacks %s", format, f.Message)
			}
		}
	}
}

func TestFormatsForProgramsKeepEveryPlace(t *testing.T) {
	result := foldedResult()
	for _, format := range []string{"json", "sarif", "github", "gitlab", "junit"} {
		got := written(t, format, result, Options{})
		for _, f := range result.Findings {
			if !strings.Contains(got, f.Message) {
				t.Errorf("%s lacks %s", format, f.Message)
			}
		}
	}
}

func TestWhatFoldsTogether(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*lint.Finding)
		entries int
	}{
		"another message":  {func(f *lint.Finding) { f.Message = "other" }, 1},
		"another topic":    {func(f *lint.Finding) { f.Gist.Topic = "other" }, 2},
		"no topic":         {func(f *lint.Finding) { f.Gist.Topic = "" }, 2},
		"another rule":     {func(f *lint.Finding) { f.Rule = "other" }, 2},
		"another severity": {func(f *lint.Finding) { f.Severity = lint.Warning }, 2},
	} {
		findings := alike(2, lint.Error, "r", "t")
		c.change(&findings[1])
		if got := len(fold(findings, Options{})); got != c.entries {
			t.Errorf("with %s there are %d entries, want %d", name, got, c.entries)
		}
	}
}

func TestALossOfDataIsNotFoldedUnderAChange(t *testing.T) {
	findings := foldedResult().Findings
	loss := alike(1, lint.Error, "destructive-change", "claim")[0]
	loss.Effect = lint.DataLoss
	loss.Location = findings[len(findings)-1].Gist.Change
	entries := fold(append(findings, loss), Options{})
	if first := entries[0]; len(first) != 1 || first.first().Rule != loss.Rule {
		t.Errorf("the first entry has %d causes, and is of %s", len(first), first.first().Rule)
	}
}

func TestAHeadlineNamesOnlyThoseItIsTrueOf(t *testing.T) {
	findings := alike(2, lint.Error, "r", "t")
	findings[1].Gist.Headline = "{apps} will loop"
	if got, _ := fold(findings, Options{})[0][0].headline(terminalCells); got != "t-1 will fail to sync (2 places)" {
		t.Errorf("got %q", got)
	}
}

func TestProseFitsATerminal(t *testing.T) {
	result := cleanResult()
	result.Findings = alike(3, lint.Error, "missing-ignore-differences", "t")
	for i := range result.Findings {
		result.Findings[i].Applications = []string{strings.Repeat("長", 30) + fmt.Sprint(i)}
		result.Findings[i].Gist.Detail = strings.Repeat("detail ", 60)
		result.Findings[i].Remedy = strings.Repeat("advice ", 60)
	}
	result.Findings = append(result.Findings, lint.Finding{Rule: "r", Message: strings.Repeat("message ", 60)})
	text := written(t, "text", result, Options{})
	for line := range strings.SplitSeq(text, "\n") {
		if cells(line) > terminalCells {
			t.Errorf("too long: %s", line)
		}
	}
	for _, word := range []string{"detail", "advice", "message"} {
		if strings.Count(text, word) != 60 || !strings.Contains(text, ": 3 Applications will fail to sync (3 places)\n") {
			t.Errorf("some %s is lost:\n%s", word, text)
		}
	}
}

func TestALongReportIsAbridgedAndLosesNoCause(t *testing.T) {
	for _, c := range []struct{ errors, warnings, maxLines int }{{2, 14, textLines}, {10, 25, textLines}, {60, 0, 220}} {
		result := cleanResult()
		for _, topic := range numbered("warned", c.warnings) {
			result.Findings = append(result.Findings, alike(5, lint.Warning, "w", topic)...)
		}
		for _, topic := range numbered("broken", c.errors) {
			result.Findings = append(result.Findings, alike(5, lint.Error, "e", topic)...)
		}
		text := written(t, "text", result, Options{})
		isComplete := strings.Count(text, "error[e]") == c.errors && strings.Count(text, "warning[w]") == c.warnings
		explainsErrors := strings.Count(text, "  Job/broken-") >= c.errors && strings.Count(text, "= fix:") >= textInFull
		if countLines(text) > c.maxLines || !isComplete || !explainsErrors || !strings.HasPrefix(text, "error[e]") {
			t.Errorf("%+v gave %d lines:\n%s", c, countLines(text), text)
		}
	}
}

func TestGapsWithOneReasonAreOneLine(t *testing.T) {
	result := &lint.Result{}
	for _, name := range numbered("set", 40) {
		gap := lint.Gap{Kind: "generator", Reason: "it needs a live system", Remedy: "give parameters for " + name}
		result.Applications = append(result.Applications, checked(name, lint.NoCoverage, gap))
	}
	const want = "  - it needs a live system (set-1, set-2 and 38 more)\n    = fix for the first: give parameters for set-1\n\n"
	if text := written(t, "text", result, Options{}); !strings.Contains(text, want) || !strings.Contains(text, "(40 generators") {
		t.Errorf("got\n%s", text)
	}
}
