//go:build unix

package integration

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manifest is action.yml.
type manifest struct {
	Name, Description string
	Branding          struct{ Icon, Color string }
	Inputs            map[string]struct{ Description, Default string }
	Outputs           map[string]struct{ Description, Value string }
	Runs              struct {
		Using string
		Steps []step
	}
}

type step struct {
	ID, Name, If, Shell, Run, Uses string
	Env, With                      map[string]string
}

func TestNoExpressionIsPastedIntoAScript(t *testing.T) {
	for _, step := range decodeStrictly[manifest](t, "action.yml").Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %s runs %q", step.ID, step.Run)
		}
	}
}

func TestOtherActionsArePinnedToCommits(t *testing.T) {
	workflows, err := filepath.Glob(filepath.Join(top, ".github/workflows/*.yml"))
	must(t, err)
	uses, pinned := regexp.MustCompile(`uses: (\S+)`), regexp.MustCompile(`^\./|@[0-9a-f]{40}$`)
	for _, path := range append(workflows, filepath.Join(top, "action.yml")) {
		for _, match := range uses.FindAllStringSubmatch(read(t, path), -1) {
			if !pinned.MatchString(match[1]) {
				t.Errorf("%s uses %s", path, match[1])
			}
		}
	}
}

func TestEveryInputAndOutputIsDocumented(t *testing.T) {
	action, page := decodeStrictly[manifest](t, "action.yml"), read(t, top, "docs/ci.md")
	var rows []string
	for name, input := range action.Inputs {
		row := "| `" + name + "` |"
		if input.Default != "" {
			row += " `" + input.Default + "` |"
		}
		rows = append(rows, row)
	}
	for name := range action.Outputs {
		rows = append(rows, "| `"+name+"` |")
	}
	for _, row := range rows {
		if !strings.Contains(page, "\n"+row) {
			t.Errorf("docs/ci.md has no row that starts with %s", row)
		}
	}
}
