package lint_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/rules"
)

const workerArgument = "__serve-renders"

// The test binary is its own render worker, as the command is.
func init() {
	if len(os.Args) == 2 && os.Args[1] == workerArgument {
		if lint.ServeRenders() != nil {
			os.Exit(2)
		}
		os.Exit(0)
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fileSet = map[string]string

const (
	chartYAML = "apiVersion: v2\nname: app\nversion: 1.0.0\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"
	// misspelt gives one unknown-field finding, at its last line.
	misspelt = configMap + "imutable: true\n"
)

// subjectWith returns the Application subject, with more keys in its source.
func subjectWith(source string) string {
	return fixture.Application("subject", "app, "+source)
}

// besideWitness makes a repository in which the Application subject renders the folder app, and witness has a fault.
func besideWitness(t *testing.T, files fileSet) *fixture.Repository {
	t.Helper()
	repository := fixture.Write(t, fileSet{
		"subject.yaml": fixture.Application("subject", "app"), "witness.yaml": fixture.Application("witness", "witness"), "witness/map.yaml": misspelt,
	})
	for name, text := range files {
		repository.Put(t, name, text)
	}
	return repository
}

func symlink(t *testing.T, repository *fixture.Repository, name, target string) {
	t.Helper()
	name = filepath.Join(repository.Dir, name)
	succeed(t, os.MkdirAll(filepath.Dir(name), 0o755))
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

func withWorkers(t *testing.T, config *lint.Config) *lint.Config {
	t.Helper()
	program, err := os.Executable()
	succeed(t, err)
	config.Worker = []string{program, workerArgument}
	return config
}

func lowerLimits(t *testing.T, limits engine.Limits) {
	usual := engine.DefaultLimits
	engine.DefaultLimits = limits
	t.Cleanup(func() { engine.DefaultLimits = usual })
}

func runGoRules(t *testing.T, config *lint.Config) *lint.Result {
	t.Helper()
	result, err := lint.Run(t.Context(), config, rules.All())
	succeed(t, err)
	return result
}

// runWitnessed lints a repository from besideWitness, and checks that nothing kept the witness from being checked.
func runWitnessed(t *testing.T, config *lint.Config) *lint.Result {
	t.Helper()
	result := runGoRules(t, config)
	if !slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Rule == "unknown-field" && f.Location.Path == "witness/map.yaml" }) {
		t.Errorf("the other Application was not checked: %s", asJSON(result))
	}
	return result
}

func asJSON(result *lint.Result) string {
	text, _ := json.MarshalIndent(result, "", " ")
	return string(text)
}

// wantLimit checks that a gap names a limit, and that being over it is not taken for a fault of the repository.
func wantLimit(t *testing.T, result *lint.Result, limit string) {
	t.Helper()
	isNamed := slices.ContainsFunc(result.Applications, func(a lint.Checked) bool {
		return a.Coverage != lint.FullCoverage && slices.ContainsFunc(a.Gaps, func(gap lint.Gap) bool { return gap.Kind == "limit" && strings.Contains(gap.Reason, limit) })
	})
	if !isNamed || slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Rule == "render-error" }) {
		t.Errorf("want a gap for %q and no render-error, got %.3000s", limit, asJSON(result))
	}
}
