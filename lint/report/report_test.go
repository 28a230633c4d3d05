package report

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	compare := func(name, got string) {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name+".golden")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if got != string(want) {
				t.Errorf("differs from %s, which -update rewrites:\n%s", path, got)
			}
		})
	}
	for _, format := range Formats() {
		compare("typical."+format, written(t, format, typicalResult(), Options{Version: "1.2.3"}))
		compare("clean."+format, written(t, format, cleanResult(), Options{Version: "1.2.3"}))
	}
	compare("folded.text", written(t, "text", foldedResult(), Options{}))
	compare("folded.markdown", written(t, "markdown", foldedResult(), Options{}))
	compare("notes.text", written(t, "text", typicalResult(), Options{Notes: true}))
	compare("colour.text", strings.ReplaceAll(written(t, "text", typicalResult(), Options{Color: true}), "\x1b", "ESC"))
}

func TestWriteLeavesTheResultAlone(t *testing.T) {
	for _, format := range Formats() {
		result := typicalResult()
		written(t, format, result, Options{})
		if !reflect.DeepEqual(result, typicalResult()) {
			t.Errorf("%s changed the result", format)
		}
	}
}

func TestWriteErrors(t *testing.T) {
	if err := Write(io.Discard, "yaml", cleanResult(), Options{}); err == nil || !strings.Contains(err.Error(), "text, json, sarif") {
		t.Errorf("an unknown format gave %v", err)
	}
	reader, writer := io.Pipe()
	reader.Close()
	if err := Write(writer, "text", cleanResult(), Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a closed pipe gave %v", err)
	}
}

func TestJSONHasNoNull(t *testing.T) {
	for _, result := range []*lint.Result{{}, {Findings: []lint.Finding{{}}, Applications: []lint.Checked{{}}}} {
		for _, format := range []string{"json", "sarif", "gitlab"} {
			if got := written(t, format, result, Options{}); strings.Contains(got, "null") {
				t.Errorf("%s has a null:\n%s", format, got)
			}
		}
	}
}

func TestJSONKeepsTextExactly(t *testing.T) {
	const text = "<a> & \x1b[2J \u202e \U000e0041 ##[error] \\##[ \x7f"
	got := written(t, "json", resultQuoting(text, 1, 1, 2), Options{})
	var decoded lint.Result
	if err := json.Unmarshal([]byte(got), &decoded); err != nil {
		t.Fatal(err)
	}
	if decoded.Findings[0].Message != text || !strings.Contains(got, "<a> &") {
		t.Errorf("the message became %q in\n%s", decoded.Findings[0].Message, got)
	}
}

func TestNothingCheckedIsNeverClean(t *testing.T) {
	results := map[string]*lint.Result{
		"no Application": {},
		"none checked":   {Applications: []lint.Checked{checked("web", lint.NoCoverage, chartGap("web"))}},
	}
	signs := map[string]string{"text": "checked", "markdown": "Nothing could be checked", "github": "::warning ",
		"sarif": `"level": "warning"`, "junit": "<skipped"}
	for name, result := range results {
		for format, sign := range signs {
			if got := written(t, format, result, Options{}); strings.Contains(got, "No problems") || !strings.Contains(got, sign) {
				t.Errorf("%s as %s:\n%s", name, format, got)
			}
		}
	}
}

func TestVerdict(t *testing.T) {
	full, partial := cleanResult().Applications, []lint.Checked{checked("web", lint.PartialCoverage, chartGap("web"))}
	for want, result := range map[string]lint.Result{
		"No problems found":                                             {Applications: full},
		"No problems found in what could be checked":                    {Applications: partial},
		"No new problems found; hidden: 3 already in the base revision": {Applications: full, Hidden: lint.Hidden{Existing: 3}},
		"No problems found; hidden: 1 note (see --notes)": {
			Applications: full, Findings: []lint.Finding{{Severity: lint.Note}},
		},
		"2 errors": {Findings: []lint.Finding{{Severity: lint.Error}, {Severity: lint.Error}}},
	} {
		if got := verdict(&result, false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextStaysShort(t *testing.T) {
	result := &lint.Result{Assumptions: numbered("assumption", 50)}
	for _, name := range numbered("app", 300) {
		result.Applications = append(result.Applications,
			checked(name, lint.NoCoverage, chartGap(name),
				lint.Gap{Kind: "error", Reason: strings.Repeat("long ", 500), Remedy: "repair " + name}))
	}
	short := written(t, "text", result, Options{})
	if strings.Count(short, "\n") > 20 || len(short) > 2000 || !strings.Contains(short, "and 299 more with the same fix") {
		t.Errorf("by default:\n%s", short)
	}
	if !strings.HasSuffix(short, "\n"+result.CoverageSummary()+"\n") {
		t.Errorf("the coverage is not last:\n%s", short)
	}
	full := strings.Join(strings.Fields(written(t, "text", result, Options{Notes: true})), " ")
	for _, want := range []string{"assumption-50", "chart app-300 1.0.0", "repair app-300", strings.Repeat("long ", 500)} {
		if !strings.Contains(full, want) {
			t.Errorf("with Notes, %.30q is missing", want)
		}
	}
}

func TestAnnotationsPutTheMostImportantFirst(t *testing.T) {
	result := cleanResult()
	result.Findings = []lint.Finding{
		{Rule: "note", Severity: lint.Note, Effect: lint.NoEffect},
		{Rule: "advice", Severity: lint.Warning, Effect: lint.NoEffect},
		{Rule: "drift", Severity: lint.Warning, Effect: lint.OutOfSync},
		{Rule: "broken", Severity: lint.Error, Effect: lint.SyncFails},
	}
	want := []string{"::error title=broken::", "::warning title=drift::", "::warning title=advice::", "::notice title=note::"}
	if got := strings.Split(written(t, "github", result, Options{}), "\n")[:4]; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnnotationEscapes(t *testing.T) {
	result := cleanResult()
	result.Findings = []lint.Finding{{Rule: "r", Severity: lint.Error, Message: "100%0A: a, b", Remedy: "x\ny",
		Location: at("a,line=9::%.yaml", 2, 0, 0)}}
	const want = "\n::error file=a%2Cline=9%3A%3A%25.yaml,line=2,endLine=2,title=r::100%250A: a, b%0AFix: x%0Ay\n"
	if got := written(t, "github", result, Options{}); !strings.Contains(got, want) {
		t.Errorf("got %q, want it to hold %q", got, want)
	}
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	long := strings.Repeat("<*>", 2000)
	result := manyFindings(400, func(int) string { return long })
	result.Findings[0].Remedy = "paste:\n" + strings.Repeat("a: b\n", 300_000)
	for _, name := range numbered("app", 50) {
		result.Applications = append(result.Applications,
			checked(name, lint.NoCoverage, lint.Gap{Kind: "error", Reason: name + long, Remedy: name + long}))
		result.Assumptions = append(result.Assumptions, name+long)
	}
	got := written(t, "markdown", result, Options{})
	if len(got) >= 1<<20 {
		t.Errorf("%d bytes", len(got))
	}
	if !strings.Contains(got, "the one error") || strings.Count(got, "Left out for size") != 3 {
		t.Error("the error, or a count of what was left out, is missing")
	}
}

func TestTextExplainsAFailureToRenderOnce(t *testing.T) {
	const reason = "job.yaml does not exist"
	shown := []lint.Finding{{Severity: lint.Error, Applications: []string{"db"}, Message: "db cannot be rendered: " + reason}}
	for _, findings := range [][]lint.Finding{shown, nil} {
		gap := lint.Gap{Kind: "error", Reason: reason, Explained: findings != nil}
		broken := []lint.Checked{{Name: "db", Coverage: lint.NoCoverage, Gaps: []lint.Gap{gap}}}
		if text := written(t, "text", &lint.Result{Applications: broken, Findings: findings}, Options{}); strings.Count(text, reason) != 1 {
			t.Errorf("got\n%s", text)
		}
	}
}
