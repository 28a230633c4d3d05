package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/synclint/synclint/lint"
)

func decodeRun(t *testing.T, text string) sarifRun {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(text), &log); err != nil || len(log.Runs) != 1 {
		t.Fatalf("%v in\n%s", err, text)
	}
	return log.Runs[0]
}

// The schema's licence is not this project's, so the test needs to be shown a copy of sarif-schema-2.1.0.json.
func TestSARIFMatchesTheSchema(t *testing.T) {
	path := os.Getenv("SARIF_SCHEMA")
	if path == "" {
		t.Skip("SARIF_SCHEMA does not name the schema's file")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	results := []*lint.Result{{}, cleanResult(), typicalResult(), {Findings: []lint.Finding{{}, {}}}}
	for _, text := range hostileTexts {
		results = append(results, resultQuoting(text, 3, 2, 5), resultQuoting(text, 0, -1, 0))
	}
	for _, result := range results {
		got := written(t, "sarif", result, Options{Version: "(devel)"})
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(got))
		if err == nil {
			err = schema.Validate(value)
		}
		if err != nil {
			t.Errorf("%v in\n%s", err, got)
		}
	}
}

func TestLineHashesAgreeWithGitHub(t *testing.T) {
	lines := []string{"271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"}
	for text, want := range map[string][]string{
		"":                       {"c129715d7a2bc9a3:1"},
		" a\nb\n  \t\tc\n d":     lines,
		" a\r\nb\r  \t\tc\r\n d": lines,
	} {
		if got := lineHashes(text); !slices.Equal(got, want) {
			t.Errorf("lineHashes(%q) = %q, want %q", text, got, want)
		}
	}
	if got := lineHashes(strings.Repeat("same\n", 100)); got[1] != strings.TrimSuffix(got[0], "1")+"2" {
		t.Errorf("a repeated line is not counted: %q", got[:2])
	}
}

func TestSARIFHasLineHashesWhereItCanRead(t *testing.T) {
	result := cleanResult()
	for _, place := range []lint.Location{at("a", 2, 1, 2), at("a", 99, 1, 2), at("missing", 1, 1, 2)} {
		result.Findings = append(result.Findings, lint.Finding{Rule: "r", Severity: lint.Error, Location: place})
	}
	read := func(path string) ([]byte, error) {
		if path != "a" {
			return nil, fs.ErrNotExist
		}
		return []byte(" a\nb\n  \t\tc\n d"), nil
	}
	var got []string
	for _, r := range decodeRun(t, written(t, "sarif", result, Options{ReadFile: read})).Results {
		got = append(got, r.PartialFingerprints.LineHash)
	}
	if want := []string{"54703d4cd895b18:1", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSARIFJoinsFindingsOfOneRuleOnOneLine(t *testing.T) {
	result := cleanResult()
	related := []lint.Related{{Location: at("b", 1, 1, 2)}}
	result.Findings = []lint.Finding{
		{Rule: "r", Severity: lint.Warning, Message: "first", Location: at("a", 1, 1, 2), Related: related},
		{Rule: "r", Severity: lint.Error, Message: "second", Location: at("a", 1, 5, 6), Related: related},
		{Rule: "other", Severity: lint.Note, Message: "third", Location: at("a", 1, 1, 2)},
	}
	got := decodeRun(t, written(t, "sarif", result, Options{})).Results
	if len(got) != 2 || got[0].Level != "error" || got[0].Message.Text != "second\n\nfirst\nSee: [b:1:1](1)" ||
		len(got[0].RelatedLocations) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestSARIFLeavesOutTheLeastSevere(t *testing.T) {
	result := manyFindings(199, func(i int) string { return fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)})) })
	for name, limits := range map[string]struct{ results, bytes int }{"by count": {50, 1 << 20}, "by size": {1000, 5000}} {
		var out bytes.Buffer
		if err := writeSARIFWithin(&out, result, Options{}, limits.results, limits.bytes); err != nil {
			t.Fatal(err)
		}
		run := decodeRun(t, out.String())
		size, err := gzipSize(out.Bytes())
		if err != nil || size > limits.bytes || len(run.Results) != 50 || run.Results[0].Level != "error" {
			t.Errorf("%s: %d results in %d bytes, %v", name, len(run.Results), size, err)
		}
		if !strings.Contains(out.String(), "the least severe 150 results") {
			t.Errorf("%s: no notification counts the rest", name)
		}
	}
}

func TestSARIFCapsNotificationsAndRelatedPlaces(t *testing.T) {
	result := typicalResult()
	result.Assumptions = numbered("assumption", 2*sarifNotifications)
	for line := range 2 * sarifRelated {
		result.Findings[2].Related = append(result.Findings[2].Related, lint.Related{Location: at("a", line+1, 1, 2)})
	}
	run := decodeRun(t, written(t, "sarif", result, Options{}))
	if got := len(run.Invocations[0].Notifications); got != sarifNotifications+1 {
		t.Errorf("%d notifications", got)
	}
	if got := len(run.Results[0].RelatedLocations); got != sarifRelated {
		t.Errorf("%d related places", got)
	}
}

func TestUnwrap(t *testing.T) {
	const (
		doc  = "## Fix\nOne\ntwo.\n\n- a\n  b\n- c\n\n````md\n```\nx\ny\n````\n| a |\n| b |\n\n    code\n    more"
		want = "## Fix\nOne two.\n\n- a b\n- c\n\n````md\n```\nx\ny\n````\n| a |\n| b |\n\n    code\n    more"
	)
	if got := unwrap(strings.Split(doc, "\n")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
