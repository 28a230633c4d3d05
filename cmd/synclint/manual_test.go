package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// manualBlocks returns, for each page of the manual that has any, the code blocks in one language.
func manualBlocks(t *testing.T, language string) map[string][]string {
	t.Helper()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	fence := regexp.MustCompile("(?ms)^ *```" + language + "\n(.*?)^ *```")
	blocks := map[string][]string{}
	for _, page := range append(pages, "../../README.md") {
		text := strings.ReplaceAll(fileText(t, page), "\r", "")
		for _, match := range fence.FindAllStringSubmatch(text, -1) {
			blocks[filepath.Base(page)] = append(blocks[filepath.Base(page)], match[1])
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the manual has no %s block", language)
	}
	return blocks
}

// The console blocks of a page are one session in a copy of the example.
func TestTheManualShowsWhatItsCommandsPrint(t *testing.T) {
	for page, blocks := range manualBlocks(t, "console") {
		t.Run(page, func(t *testing.T) {
			repository := fixture.Write(t, nil)
			if err := os.CopyFS(repository.Dir, os.DirFS(example)); err != nil {
				t.Fatal(err)
			}
			repository.Commit(t)
			t.Chdir(repository.Dir)
			for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(strings.Join(blocks, ""), -1)[1:] {
				command, shown, _ := strings.Cut(step, "\n")
				if output := runShown(t, command); !shownOutput(shown).MatchString(output) {
					t.Fatalf("%s prints\n%s\nand the page shows\n%s", command, output, shown)
				}
			}
		})
	}
}

func runShown(t *testing.T, command string) string {
	t.Helper()
	words := strings.Fields(command)
	if words[0] == "synclint" {
		_, output := execute(t, words[1:]...)
		return output
	}
	output, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", command, err, output)
	}
	return string(output)
}

// shownOutput matches the whole of an output, in which a line of three dots stands for any lines.
func shownOutput(shown string) *regexp.Regexp {
	pattern := "^"
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(pattern + "$")
}

func TestTheManualsCommandsHaveTheirFlags(t *testing.T) {
	call := regexp.MustCompile(`(?m)(?:^|\| |&& |\./)synclint ([^|&>#\n]*)`)
	for page, blocks := range manualBlocks(t, "sh") {
		for _, match := range call.FindAllStringSubmatch(strings.Join(blocks, ""), -1) {
			command, args, err := newRootCommand().Find(strings.Fields(match[1]))
			if err == nil {
				err = command.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("%s: synclint %s: %v", page, match[1], err)
			}
		}
	}
}

// A block counts as a configuration if its first key is one.
func TestTheManualsConfigurationsLoad(t *testing.T) {
	var schema struct{ Properties map[string]json.RawMessage }
	if err := json.Unmarshal(lint.ConfigSchema(), &schema); err != nil {
		t.Fatal(err)
	}
	loaded := 0
	for page, blocks := range manualBlocks(t, "yaml") {
		for _, block := range blocks {
			firstKey, _, _ := strings.Cut(strings.TrimSpace(block), ":")
			if _, isConfig := schema.Properties[firstKey]; !isConfig {
				continue
			}
			var keys map[string]yaml.Node
			if err := yaml.Unmarshal([]byte(block), &keys); err != nil {
				t.Fatalf("%s: %v", page, err)
			}
			if _, hasVersion := keys["version"]; !hasVersion {
				block = "version: 1\n" + block
			}
			repository := fixture.Write(t, map[string]string{".synclint.yaml": block})
			if _, err := lint.LoadConfig(repository.Dir, ""); err != nil {
				t.Errorf("%s: %v in\n%s", page, err, block)
			}
			loaded++
		}
	}
	if loaded == 0 {
		t.Error("no block was taken for a configuration")
	}
}
