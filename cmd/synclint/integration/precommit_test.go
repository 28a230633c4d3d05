//go:build unix

package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// hook is an entry of .pre-commit-hooks.yaml. It has no types or exclude, which command does not model.
type hook struct {
	ID, Name, Description, Entry, Language, Files string
	Stages                                        []string
	Verbose                                       bool
	PassFilenames                                 *bool  `yaml:"pass_filenames"`
	AlwaysRun                                     bool   `yaml:"always_run"`
	RequireSerial                                 bool   `yaml:"require_serial"`
	MinimumVersion                                string `yaml:"minimum_pre_commit_version"`
}

// command returns what pre-commit runs at a stage, given the files that it offers the hook, or nil if it skips the hook.
func (h hook) command(stage string, offered []string) []string {
	files := slices.DeleteFunc(slices.Clone(offered), func(name string) bool { return !regexp.MustCompile(h.Files).MatchString(name) })
	if h.Stages != nil && !slices.Contains(h.Stages, stage) || len(files) == 0 && !h.AlwaysRun {
		return nil
	}
	if h.PassFilenames != nil && !*h.PassFilenames {
		files = nil
	}
	return append(strings.Fields(h.Entry), files...)
}

func TestTheHooksRunOnceOnAnyChange(t *testing.T) {
	for _, h := range decodeStrictly[[]hook](t, ".pre-commit-hooks.yaml") {
		for change, offered := range map[string][]string{
			"a manifest":  {"apps/web.yaml"},
			"a template":  {"charts/web/templates/_helpers.tpl"},
			"other files": {"charts/web/Chart.lock", "lib/web.libsonnet", "base/web.env"},
			// pre-commit never offers a deleted file.
			"a deletion": nil,
		} {
			if got := h.command("pre-commit", offered); !slices.Equal(got, []string{"synclint", "check", "--quiet"}) {
				t.Errorf("on %s, %s runs %q", change, h.ID, got)
			}
		}
		if got := h.command("commit-msg", []string{".git/COMMIT_EDITMSG"}); got != nil {
			t.Errorf("%s runs %q again for the commit message", h.ID, got)
		}
		if !h.Verbose {
			t.Errorf("%s hides warnings when the commit passes", h.ID)
		}
	}
}

func TestThereIsAHookThatBuildsAndOneThatDoesNot(t *testing.T) {
	var got []string
	for _, h := range decodeStrictly[[]hook](t, ".pre-commit-hooks.yaml") {
		got = append(got, h.ID+": "+h.Language)
		// go install names a program after its directory.
		if _, err := os.Stat(filepath.Join(top, "cmd", strings.Fields(h.Entry)[0])); err != nil {
			t.Errorf("%s: %v", h.ID, err)
		}
	}
	if want := []string{"synclint: golang", "synclint-system: system"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
