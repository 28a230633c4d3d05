package rules_test

import (
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// pasteTarget matches the first line of a remedy whose YAML is for an Application or AppProject, which it names.
var pasteTarget = regexp.MustCompile(`(?:add to the (spec)(?: of (project )?([\w.-]+))?|turn on server-side \w+ for ([\w.-]+)(?:,.*)?):$`)

func TestPastedRemediesClearTheirFindings(t *testing.T) {
	all, pasted := builtIn(t), map[string]bool{}
	firing, ran := slices.DeleteFunc(slices.Concat(archives(t, "rules/*/*"), archives(t, "catalogue/*/*")), isQuiet), 0
	for _, archive := range firing {
		t.Run(caseName(archive), func(t *testing.T) {
			ran++
			repository := fixture.Load(t, archive)
			before := repository.Lint(t, all).Findings
			cleared := slices.DeleteFunc(slices.Clone(before), func(f lint.Finding) bool { return !pasteRemedy(t, repository, f) })
			if len(cleared) == 0 {
				return
			}
			for _, f := range cleared {
				pasted[f.Rule] = true
			}
			for _, f := range repository.Lint(t, all).Findings {
				isSame := func(other lint.Finding) bool {
					return other.Rule == f.Rule && other.Resource == f.Resource && other.Effect == f.Effect
				}
				if slices.ContainsFunc(cleared, isSame) || f.Effect != lint.NoEffect && !slices.ContainsFunc(before, isSame) {
					t.Errorf("after pasting there is %s[%s] %s", f.Severity, f.Rule, f.Message)
				}
			}
		})
	}
	for _, rule := range strings.Fields(`default-value-field missing-ignore-differences server-default unstable-render
		too-large-for-apply ineffective-ignore project-denied`) {
		if !pasted[rule] && ran == len(firing) {
			t.Errorf("no remedy of %s was pasted", rule)
		}
	}
}

// pasteRemedy merges a remedy's YAML into the document that it names, if that is plain YAML in the fixture.
func pasteRemedy(t *testing.T, repository *fixture.Repository, f lint.Finding) bool {
	t.Helper()
	advice, text, _ := strings.Cut(f.Remedy, "\n")
	target := pasteTarget.FindStringSubmatch(advice)
	if target == nil {
		return false
	}
	var addition map[string]any
	if err := yaml.Unmarshal([]byte(text), &addition); err != nil {
		t.Fatalf("the remedy is not YAML: %v\n%s", err, f.Remedy)
	}
	if target[1] != "" {
		addition = map[string]any{"spec": addition}
	}
	kind, name := "Application", target[3]+target[4]
	switch {
	case target[2] != "":
		kind = "AppProject"
	case len(f.Applications) != 1:
		return false
	case name == "":
		name = f.Applications[0]
	}
	// Two instances of Argo CD may each have a project of the name, so the finding's own file goes first.
	for _, path := range append([]string{f.Location.Path}, slices.Sorted(maps.Keys(repository.Files))...) {
		documents := readDocuments(repository.Files[path])
		if i := slices.IndexFunc(documents, func(document map[string]any) bool {
			metadata, _ := document["metadata"].(map[string]any)
			return document["kind"] == kind && metadata["name"] == name
		}); i >= 0 {
			merge(documents[i], addition)
			repository.Put(t, path, writeDocuments(t, documents))
			return true
		}
	}
	return false
}

// readDocuments returns nil for a file that is not a stream of YAML maps.
func readDocuments(text string) []map[string]any {
	var documents []map[string]any
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document map[string]any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents
		} else if err != nil {
			return nil
		}
		documents = append(documents, document)
	}
}

func writeDocuments(t *testing.T, documents []map[string]any) string {
	t.Helper()
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// merge adds to a document as a person would: maps merge, and lists grow.
func merge(document, addition map[string]any) {
	for key, value := range addition {
		switch added := value.(type) {
		case map[string]any:
			if block, isMap := document[key].(map[string]any); isMap {
				merge(block, added)
				continue
			}
		case []any:
			items, _ := document[key].([]any)
			value = slices.Concat(items, added)
		}
		document[key] = value
	}
}
