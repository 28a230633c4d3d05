package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
)

const jobWithTTL = `apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  ttlSecondsAfterFinished: 60
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}
`

// enterFaultyRepository has a warning with a safe fix in app.yaml, and an error with an unsafe one in web/job.yaml.
func enterFaultyRepository(t *testing.T) *fixture.Repository {
	t.Helper()
	repository := fixture.Write(t, map[string]string{"app.yaml": fixture.Application("web", "web", "prunelast=true"), "web/job.yaml": jobWithTTL})
	t.Chdir(repository.Dir)
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
	return repository
}

// wantCheck runs check, and wants an exit code and some texts on either stream. It returns standard output.
func wantCheck(t *testing.T, arguments string, code int, texts ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := run(t.Context(), append([]string{"check"}, strings.Fields(arguments)...), &stdout, &stderr); got != code {
		t.Errorf("check %s exits with %d, want %d\n%s%s", arguments, got, code, &stdout, &stderr)
	}
	for _, text := range texts {
		if !strings.Contains(stdout.String()+stderr.String(), text) {
			t.Errorf("check %s does not say %q\n%s%s", arguments, text, &stdout, &stderr)
		}
	}
	return stdout.String()
}

func fileText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCheckRefusesFlagsThatDoNotFit(t *testing.T) {
	enterFaultyRepository(t)
	for arguments, text := range map[string]string{
		"--fail-on fatal":                    "--fail-on must be",
		"--fix=all":                          "--fix must be safe or unsafe",
		"--fix unsafe":                       "write --fix=unsafe",
		"--dry-run":                          "needs --fix",
		"--fix --dry-run --format json":      "takes no --format",
		"--write-baseline b.json --fix":      "neither --since nor --fix",
		"--write-baseline app.yaml":          "holds something else",
		"--baseline b.json":                  "--write-baseline b.json makes it",
		"--since nope":                       `"nope" is not in this clone`,
		"--format xml":                       `unknown format "xml"`,
		"--format json,sarif":                "only one format",
		"--format json=-,text":               "only one format",
		"--format sarif=":                    "names no file",
		"--format json=out,sarif=./out":      "two reports would go to",
		"--format sarif=missing/report.json": "cannot write the sarif report",
	} {
		if stdout := wantCheck(t, arguments, exitTrouble, text); stdout != "" {
			t.Errorf("check %s prints %q", arguments, stdout)
		}
	}
}

func TestFailOnAndSeverities(t *testing.T) {
	repository := enterFaultyRepository(t)
	wantCheck(t, "", exitFindings, "1 error, 1 warning")
	wantCheck(t, "--fail-on never", exitClean, "1 error, 1 warning")
	repository.Put(t, ".synclint.yaml", "version: 1\nrules: {ttl-job: warning, invalid-sync-option: off}\n")
	wantCheck(t, "", exitClean, "warning[ttl-job]", "\n1 warning\n")
	wantCheck(t, "--fail-on warning", exitFindings)
}

func TestFailOnGaps(t *testing.T) {
	repository := enterFaultyRepository(t)
	wantCheck(t, "--fail-on never --fail-on-gaps", exitClean)
	remote := strings.Replace(fixture.Application("db", "db"), fixture.URL, "https://git.example.com/other/db.git", 1)
	repository.Put(t, "db.yaml", remote)
	wantCheck(t, "--fail-on never", exitClean)
	wantCheck(t, "--fail-on never --fail-on-gaps", exitFindings, "--fail-on-gaps: 2 Applications: 1 checked, 1 not")

	t.Chdir(fixture.Write(t, nil).Dir)
	wantCheck(t, "", exitClean)
	wantCheck(t, "--fail-on-gaps", exitFindings, "--fail-on-gaps: No Applications found")
}

func TestSeveralReportsInOneRun(t *testing.T) {
	enterFaultyRepository(t)
	stdout := wantCheck(t, "--format sarif=a,b.sarif,json=- --format junit=report.xml", exitFindings)
	var report struct{ Findings []struct{ Rule string } }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || len(report.Findings) != 2 {
		t.Errorf("%v in\n%s", err, stdout)
	}
	if !strings.Contains(fileText(t, "a,b.sarif"), `"ruleId": "ttl-job"`) || !strings.Contains(fileText(t, "report.xml"), "<failure") {
		t.Error("a report lacks its findings")
	}
}

func TestFixFlags(t *testing.T) {
	repository := enterFaultyRepository(t)
	diff := wantCheck(t, "--fix --dry-run", exitFindings, "would fix 1 finding in 1 file; --fix=unsafe has edits for 1 more")
	if !strings.HasPrefix(diff, "--- a/app.yaml\n+++ b/app.yaml\n") || !strings.HasSuffix(diff, "+    syncOptions: [PruneLast=true, CreateNamespace=true]\n") {
		t.Errorf("the diff is\n%s", diff)
	}
	if fileText(t, "app.yaml") != repository.Files["app.yaml"] {
		t.Error("a dry run writes")
	}
	wantCheck(t, "--fix", exitFindings, "fixed app.yaml:10: invalid-sync-option", "\n1 error\n")
	if fileText(t, "web/job.yaml") != jobWithTTL {
		t.Error("an unsafe fix is made unasked")
	}
	wantCheck(t, "--fix=unsafe", exitClean, "fixed 1 finding in 1 file\n", "No problems found")
	wantCheck(t, "--fix=unsafe", exitClean, "fixed 0 findings")
}

func TestADeclinedFixSaysWhy(t *testing.T) {
	repository := enterFaultyRepository(t)
	repository.Put(t, ".synclint.yaml", "version: 1\npolicies: [p]\n")
	repository.Put(t, "web/map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n")
	repository.Put(t, "p/no_hooks.rego", `# METADATA
# title: No hooks.
# custom: {id: no-hooks}
package no_hooks

report contains {"object": o.id, "message": "{apps} has a hook"} if {
	some o in input.application.objects
	o.hook
}
`)
	wantCheck(t, "--fix=unsafe", exitFindings, "cannot fix web/job.yaml:6: ttl-job: the edit would bring no-hooks: web has a hook")
}

func TestBaselineFlags(t *testing.T) {
	repository := enterFaultyRepository(t)
	wantCheck(t, "--write-baseline known.json", exitClean, "recorded 2 findings in known.json; to leave them out")
	wantCheck(t, "--baseline known.json", exitClean, "hidden: 2 in the baseline")
	repository.Put(t, ".synclint.yaml", "version: 1\nbaseline: known.json\n")
	wantCheck(t, "web", exitClean, "hidden: 2 in the baseline")
	wantCheck(t, "--fix=unsafe", exitClean, "fixed 0 findings")
	wantCheck(t, "--fix=unsafe --baseline=", exitClean, "fixed 2 findings")
	wantCheck(t, "", exitClean, "the baseline lists a finding that is gone", "2 warnings")
	wantCheck(t, "--write-baseline known.json", exitClean, "recorded 0 findings in known.json\n")
	wantCheck(t, "", exitClean, "No problems found")
}

func TestSinceFlag(t *testing.T) {
	repository := enterFaultyRepository(t)
	repository.Commit(t)
	repository.Put(t, "web/new.yaml", strings.Replace(jobWithTTL, "migrate", "new", 1))
	wantCheck(t, "--since main", exitFindings, "Job/new", "1 error; hidden: 2 already in the base revision")
	wantCheck(t, "--since main --fix=unsafe", exitClean, "fixed 1 finding in 1 file")
	if fileText(t, "web/job.yaml") != jobWithTTL {
		t.Error("an old finding is fixed")
	}
}
