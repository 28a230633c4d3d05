package baseline

import (
	"maps"
	"strings"
	"testing"
)

func TestEntriesComeBackSortedWithTheirLines(t *testing.T) {
	a, b := Entry{Application: "a", Rule: "z", Cause: "<\"é\">\n"}, Entry{Application: "b", Rule: "y", Resource: "Job.batch/n/x"}
	got, err := Parse(Format([]Entry{b, a, b}))
	if want := map[Entry]int{a: 5, b: 6}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if got, err := Parse(Format(nil)); err != nil || len(got) != 0 {
		t.Errorf("an empty baseline gives %v, %v", got, err)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "findings": {"other": "shape"}}`: "version 2",
		"{\n<<<<<<< HEAD": "line 2 is not valid JSON",
		"":                "not valid JSON",
		`[]`:              "not a baseline",
		`{"version": 1}`:  "not a baseline",
		"{\"version\": 1, \"findings\": [\n{\"rule\": \"a\", \"line\": 1}]}": "line 2: an entry",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
