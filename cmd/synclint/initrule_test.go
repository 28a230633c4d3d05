package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/internal/fixture"
)

const withNodePort = `app web
-- web/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{port: 80}]
  type: NodePort
`

func scaffoldRule(t *testing.T, repository *fixture.Repository, name string) error {
	t.Helper()
	command := &cobra.Command{}
	command.SetOut(io.Discard)
	return initRule(command, repository.Config(t), name)
}

func runPolicyTests(t *testing.T, repository *fixture.Repository) (int, string) {
	t.Helper()
	var output strings.Builder
	code := run(t.Context(), []string{"test", repository.Dir}, &output, &output)
	return code, output.String()
}

func TestInitRuleLeavesAWorkingRule(t *testing.T) {
	for _, c := range []struct{ id, before, after string }{
		{"no-node-port", "", "version: 1\npolicies: [policies]\n"},
		{"default", "version: 1 # kept", "version: 1 # kept\npolicies: [policies]\n"},
		{"needs-test", "policies: [] # none\r\nversion: 1\r\n", "policies: [policies] # none\r\nversion: 1\r\n"},
		{"in", "version: 1\npolicies: [lint/rego]\n", "version: 1\npolicies: [lint/rego]\n"},
	} {
		t.Run(c.id, func(t *testing.T) {
			repository := fixture.Parse(t, withNodePort)
			if c.before != "" {
				repository.Put(t, ".synclint.yaml", c.before)
			}
			if err := scaffoldRule(t, repository, c.id); err != nil {
				t.Fatal(err)
			}
			if text, _ := os.ReadFile(filepath.Join(repository.Dir, ".synclint.yaml")); string(text) != c.after {
				t.Errorf("the configuration is %q, want %q", text, c.after)
			}
			if code, output := runPolicyTests(t, repository); code != exitClean || !strings.HasPrefix(output, "2 passed") {
				t.Errorf("test exits with %d: %s", code, output)
			}
			all, err := allRules(repository.Config(t))
			if err != nil {
				t.Fatal(err)
			}
			if found := repository.Lint(t, all).Findings; len(found) != 1 || found[0].Rule != c.id || found[0].Location.Line != 6 {
				t.Errorf("findings: %+v", found)
			}
		})
	}
}

func TestInitRuleRefuses(t *testing.T) {
	repository := fixture.Parse(t, withNodePort+"-- policies/mine.rego --\npackage mine\n")
	for id, want := range map[string]string{"../up": "kebab case", "ttl-job": "already", "render-error": "already", "mine": "policies/mine.rego exists"} {
		if err := scaffoldRule(t, repository, id); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", id, err, want)
		}
	}
	repository.Put(t, ".synclint.yaml", "{version: 1}\n")
	if err := scaffoldRule(t, repository, "other"); err == nil || !strings.Contains(err.Error(), "yourself") {
		t.Errorf("a configuration in flow style: %v", err)
	}
	if text, _ := os.ReadFile(filepath.Join(repository.Dir, ".synclint.yaml")); string(text) != "{version: 1}\n" {
		t.Errorf("the configuration became %q", text)
	}
}

func TestPolicyTestsExitCodes(t *testing.T) {
	for _, c := range []struct {
		name, rego, want string
		code             int
	}{
		{"fails", "test_a if true\n\ntest_b if {\n\tprint(\"seen\")\n\tfalse\n}\n\ntodo_test_c if false", "p/a_test.rego:5: test_b failed: it is false or undefined\n    seen\n1 passed, 1 failed, 1 skipped", exitFindings},
		{"case fails", "test_a[n] if {\n\tsome n in [\"one\", \"two\"]\n\tn == \"one\"\n}", "undefined for two", exitFindings},
		{"function fails", "test_a if to_number(\"x\")", "to_number", exitFindings},
		{"does not compile", "test_a if nope(1)", "p/a_test.rego:3: undefined function nope", exitTrouble},
		{"reads the clock", "test_a if time.now_ns()", "p/a_test.rego:3: time.now_ns is not available", exitTrouble},
		{"no test", "helper := 1", "there is no test in p", exitTrouble},
	} {
		t.Run(c.name, func(t *testing.T) {
			repository := fixture.Write(t, map[string]string{".synclint.yaml": "version: 1\npolicies: [p]\n", "p/a_test.rego": "package a\n\n" + c.rego + "\n"})
			if code, output := runPolicyTests(t, repository); code != c.code || !strings.Contains(output, c.want) {
				t.Errorf("exit %d with %q, want %d with %q", code, output, c.code, c.want)
			}
		})
	}
}
