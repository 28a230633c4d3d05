package view

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

func TestLiveTextTellsARepeatedStoryOnce(t *testing.T) {
	difference := func(name, live string) lint.LiveDifference {
		return lint.LiveDifference{
			Application: "web", Resource: lint.Resource{Kind: "ConfigMap", Name: name},
			Fields: []string{"/data/a"}, Values: []lint.LiveValues{{Live: live}},
			Managers: []string{"\x1b[2Jtuner"}, Cause: "unexplained", Remedy: "sync web",
		}
	}
	found := &lint.LiveDiff{Compared: 3}
	found.Differences = []lint.LiveDifference{difference("a", "1"), difference("b", "1"), difference("c", "2")}
	var out strings.Builder
	if err := LiveText(&out, found, false); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	isFolded := strings.Contains(text, "ConfigMap/b =====\n/data/a: as in ConfigMap/a\n") && strings.Count(text, "fix:") == 2
	if !isFolded || strings.Contains(text, "\x1b") || !strings.HasSuffix(text, "3 objects OutOfSync; 3 compared.\n") {
		t.Errorf("got:\n%s", text)
	}
}
