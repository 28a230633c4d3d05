package baseline

import (
	"maps"
	"strings"
	"testing"
)

func TestEntriesComeBackSortedWithTheirLines(t *testing.T) {
	a, b := Entry{Application: "a", Rule: "z", Cause: "<\"é\">\n"}, Entry{Application: "b", Rule: "y", Resource: "Job.batch/n/x"}
	got, err := Parse(Format(map[Entry]int{b: 2, a: 1}))
	if want := map[Entry]Listing{a: {Line: 5, Count: 1}, b: {Line: 6, Count: 2}}; err != nil || !maps.Equal(got, want) {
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
		`{"version": 1, "findings": [{"rule": "a", "count": 0}]}`:    "a count from 1",
		`{"version": 1, "findings": [{"rule": "a", "count": null}]}`: "a count from 1",
		"":               "not valid JSON",
		`[]`:             "not a baseline",
		`{"version": 1}`: "not a baseline",
		"{\"version\": 1, \"findings\": [\n{\"rule\": \"a\", \"line\": 1}]}": "line 2: an entry",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Format(map[Entry]int{{Application: "a", Rule: "r", Cause: "c"}: 2, {Rule: "r", Path: "p"}: 1}))
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, err := Parse(text)
		if err != nil {
			return
		}
		counts := map[Entry]int{}
		for entry, listing := range entries {
			counts[entry] = listing.Count
		}
		again, err := Parse(Format(counts))
		if err != nil || !maps.EqualFunc(again, counts, func(listing Listing, count int) bool { return listing.Count == count }) {
			t.Fatalf("%v comes back as %v, %v", counts, again, err)
		}
	})
}
