package rego

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/synclint/synclint/lint"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/format"
)

var update = flag.Bool("update", false, "format the Rego files in place")

// The Rego that the project ships is held to opa fmt, opa check --strict and opa test.
func TestShippedRego(t *testing.T) {
	for _, dir := range []string{"rego/policies", "docs/example/policies"} {
		t.Run(dir, func(t *testing.T) {
			files, err := readFolders(lint.FilesIn(".."), []string{dir})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range files {
				checkFormat(t, f)
			}
			modules, err := parse(files, true)
			if err != nil {
				t.Fatal(err)
			}
			policies, err := policiesOf(modules)
			if err == nil {
				err = checkReports(modules, policies)
			}
			if err != nil {
				t.Fatal(err)
			}
			declareInputs(modules, policies)
			strict := newCompiler().WithStrict(true).WithUseTypeCheckAnnotations(true)
			if strict.Compile(modules); strict.Failed() {
				t.Fatal(strict.Errors)
			}
			results, err := runTests(t.Context(), files, nil, defaultLimits)
			if err != nil || len(results) == 0 {
				t.Fatalf("%d tests: %v", len(results), err)
			}
			for _, result := range results {
				if result.Failure != "" || result.Skipped {
					t.Errorf("%s:%d: %s: %s\n%s", result.Path, result.Line, result.Name, result.Failure, result.Output)
				}
			}
		})
	}
}

func checkFormat(t *testing.T, f file) {
	t.Helper()
	formatted, err := format.SourceWithOpts(f.name, []byte(f.text), format.Opts{RegoVersion: ast.RegoV1})
	switch {
	case err != nil:
		t.Error(err)
	case string(formatted) == f.text:
	case *update:
		if err := os.WriteFile(filepath.Join("..", f.name), formatted, 0o644); err != nil {
			t.Error(err)
		}
	default:
		t.Errorf("%s is not formatted; run go test ./rego -run TestShippedRego -update", f.name)
	}
}
