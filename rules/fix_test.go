package rules_test

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/tools/txtar"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// loadToFix unpacks a fixture, or a conformance case without its observations.
func loadToFix(t *testing.T, name string) (*fixture.Repository, *lint.Config) {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var observed struct{ ArgoCD string }
	archive := txtar.Parse(text)
	archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool {
		return file.Name == "observed.json" && json.Unmarshal(file.Data, &observed) == nil
	})
	repository := fixture.Parse(t, string(txtar.Format(archive)))
	config := repository.Config(t)
	config.ArgoCDVersion = observed.ArgoCD
	return repository, config
}

func TestOfferedFixesClearTheirFindingsAndBringNoOthers(t *testing.T) {
	all, turn := builtIn(t), 0
	for _, archive := range slices.Concat(archives(t, "conformance/*"), archives(t, "rules/*/*")) {
		t.Run(caseName(archive), func(t *testing.T) {
			repository, config := loadToFix(t, archive)
			result, isFixed := run(t, config, all), false
			// The unsafe fixes start from what the safe ones leave.
			for _, kind := range []lint.FixKind{lint.SafeFix, lint.UnsafeFix} {
				if slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Fix == kind }) {
					result, isFixed = checkFix(t, config, all, kind, result), true
				}
			}
			if isFixed && strings.HasPrefix(caseName(archive), "conformance/") {
				turn++
				checkFixKeepsEncoding(t, archive, repository, all, encodings[turn%len(encodings)])
			}
		})
	}
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

var encodings = []func(string) string{
	withCRLF,
	func(text string) string { return "\ufeff" + text },
	func(text string) string { return inUTF16(binary.LittleEndian, withCRLF(text)) },
	func(text string) string { return inUTF16(binary.BigEndian, text) },
}

// checkFixKeepsEncoding fixes a case again in another encoding, and wants the same text as in plain, which is fixed already.
func checkFixKeepsEncoding(t *testing.T, archive string, plain *fixture.Repository, rules []*lint.Rule, encode func(string) string) {
	t.Helper()
	repository, config := loadToFix(t, archive)
	for name := range repository.Files {
		if base := path.Base(name); base == "Chart.yaml" || base == "kustomization.yaml" || base == ".synclint.yaml" {
			encode = withCRLF // Only a directory source takes the others.
		}
	}
	for name, text := range repository.Files {
		repository.Put(t, name, encode(text))
	}
	applyFixes(t, config, rules, lint.SafeFix)
	applyFixes(t, config, rules, lint.UnsafeFix)
	for name := range repository.Files {
		want, errWant := os.ReadFile(filepath.Join(plain.Dir, name))
		got, errGot := os.ReadFile(filepath.Join(repository.Dir, name))
		if err := cmp.Or(errWant, errGot); err != nil || string(got) != encode(string(want)) {
			t.Errorf("%s is\n%q\nwant\n%q\n%v", name, got, encode(string(want)), err)
		}
	}
}

func run(t *testing.T, config *lint.Config, rules []*lint.Rule) *lint.Result {
	t.Helper()
	result, err := lint.Run(t.Context(), config, rules)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func applyFixes(t *testing.T, config *lint.Config, rules []*lint.Rule, kind lint.FixKind) *lint.Fixes {
	t.Helper()
	fixes, err := lint.Fix(t.Context(), config, rules, kind)
	if err == nil {
		err = fixes.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	return fixes
}

func checkFix(t *testing.T, config *lint.Config, rules []*lint.Rule, kind lint.FixKind, before *lint.Result) *lint.Result {
	t.Helper()
	fixes := applyFixes(t, config, rules, kind)
	after := run(t, config, rules)
	for _, f := range after.Findings {
		if f.Fix == kind {
			t.Errorf("--fix=%s leaves %s:%d: %s: %s\n%s", kind, f.Location.Path, f.Location.Line, f.Rule, f.Message,
				fixes.Declined[f.Fingerprint])
		}
		if f.Severity != lint.Note && !slices.ContainsFunc(before.Findings, func(old lint.Finding) bool {
			return old.Rule == f.Rule && old.Resource == f.Resource
		}) {
			t.Errorf("--fix=%s brings %s: %s\n%s", kind, f.Rule, f.Message, fixes.Diff())
		}
	}
	if again, err := lint.Fix(t.Context(), config, rules, kind); err != nil || len(again.Files()) > 0 {
		t.Errorf("a second --fix=%s does more, or fails: %v", kind, err)
	}
	return after
}
