package view_test

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
	"github.com/synclint/synclint/internal/fixture"
)

func TestMermaid(t *testing.T) {
	expectOutput(t, openArchive(t, rollout), view.Mermaid, `
flowchart LR
  n0["apps"]
  n1["operator"]
  n2["red"]
  n3["blue"]
  n4[["teams"]]
  n0 -->|"wave -1"| n1
  n0 -->|"wave 0"| n4
  n4 --> n3
  n4 -->|"step 1"| n2
  n1 -.->|"Widget"| n2
  linkStyle 4 stroke:red
`)
}

func TestDot(t *testing.T) {
	expectOutput(t, openArchive(t, rollout), view.Dot, `
digraph applications {
  rankdir=LR
  node [shape=box]
  n0 [label="apps"]
  n1 [label="operator"]
  n2 [label="red"]
  n3 [label="blue"]
  n4 [label="teams", peripheries=2]
  n0 -> n1 [label="wave -1"]
  n0 -> n4 [label="wave 0"]
  n4 -> n3 [label=""]
  n4 -> n2 [label="step 1"]
  n1 -> n2 [label="Widget", style=dashed, constraint=false, color=red]
}
`)
}

func TestGraphsEscapeNames(t *testing.T) {
	repository := openArchive(t, "-- app.yaml --\n"+fixture.Application(`'a"]<b>\'`, "web"))
	var text strings.Builder
	if view.Mermaid(&text, repository) != nil || view.Dot(&text, repository) != nil {
		t.Fatal("a graph could not be written")
	}
	for _, want := range []string{`n0["a#quot;]#lt;b#gt;\"]`, `n0 [label="a\"]<b>\\"]`} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %s in:\n%s", want, text.String())
		}
	}
}
