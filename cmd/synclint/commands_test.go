package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
)

const example = "../../docs/example"

func execute(t *testing.T, args ...string) (code int, output string) {
	t.Helper()
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
	var out strings.Builder
	return run(t.Context(), args, &out, &out), out.String()
}

func TestCommandsOnTheExample(t *testing.T) {
	for _, c := range []struct {
		arguments string
		code      int
		texts     []string
	}{
		{example, exitFindings, []string{"apps/jobs.yaml:13:7", "3 errors, 1 warning", "6 Applications: 6 checked"}},
		{"check --fail-on never " + example, exitClean, []string{"error[ttl-job]"}},
		{"check --argocd-version x " + example, exitTrouble, []string{`"x"`}},
		{"check no/such/folder", exitTrouble, []string{"no/such/folder"}},
		{"rendr", exitTrouble, []string{"render"}},
		{"render --app api " + example, exitClean, []string{"# Application: api\n", "port: 8080"}},
		{"render --format json " + example, exitClean, []string{`"manifests": [`, `"name": "shop"`}},
		{"render --app nope " + example, exitTrouble, []string{`no Application is named "nope"`}},
		{"apps " + example, exitClean, []string{"└── shop (2 objects)"}},
		{"diff --app api " + example, exitFindings, []string{"api: HTTPRoute/api", "@@\n# charts/api/templates/route.yaml:16: the API server adds defaults", "\n-      weight: 1\n"}},
		{"diff --app jobs " + example, exitClean, []string{"No difference"}},
		{"rules", exitClean, []string{"ttl-job", "server-default"}},
		{"explain ttl-job", exitClean, []string{"## Symptom"}},
		{"explain ttl-jobs", exitTrouble, []string{`"ttl-job"`}},
		{"__complete --format s", exitClean, []string{"sarif"}},
		{"version", exitClean, []string{"synclint"}},
		{"completion bash", exitClean, []string{"__start_synclint"}},
	} {
		t.Run(c.arguments, func(t *testing.T) {
			code, output := execute(t, strings.Fields(c.arguments)...)
			for _, text := range c.texts {
				if code != c.code || !strings.Contains(output, text) {
					t.Fatalf("want status %d and %q, got %d:\n%s", c.code, text, code, output)
				}
			}
		})
	}
}

func TestOutputIsTheSameFromRunToRun(t *testing.T) {
	_, first := execute(t, "--format", "json", example)
	for range 3 {
		if _, again := execute(t, "--format", "json", example); again != first {
			t.Fatalf("got\n%s\nafter\n%s", again, first)
		}
	}
}

func TestDiffPutsEachCauseBesideItsHunkAndMasksSecrets(t *testing.T) {
	repository := fixture.Parse(t, `app web
-- web/Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
-- web/templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData:
  fixed: hunter2hunter2
  made: {{ randAlphaNum 16 }}
-- web/templates/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web, args: [a, b, c, d]}]
      strange: true
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
`)
	_, output := execute(t, "diff", repository.Dir)
	for _, hunk := range strings.Split(output, "\n@@ ")[1:] {
		if strings.Contains(hunk, "+  replicas: 2") != strings.Contains(hunk, "web.yaml:5: ") || strings.Contains(hunk, "+      strange") != strings.Contains(hunk, "web.yaml:11: ") {
			t.Errorf("this hunk has the wrong causes:\n%s", hunk)
		}
	}
	if strings.Count(output, "\n@@ ") != 3 || !strings.Contains(output, "(another value)") || strings.Contains(output, "hunter2") || strings.Contains(output, "aHVudGVy") {
		t.Errorf("want three hunks and no value of the Secret, got:\n%s", output)
	}
}

func TestDiffMasksASecretWhoseKindIsIgnored(t *testing.T) {
	repository := fixture.Write(t, map[string]string{
		"web.yaml":       fixture.Application("web", "web") + "  ignoreDifferences: [{kind: Secret, jsonPointers: [/kind, /metadata]}]\n",
		"web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		"web/templates/login.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: login},
  data: {a: {{ b64enc "ab" }}, b: {{ randAlphaNum 16 | b64enc }} }}`,
	})
	code, output := execute(t, "diff", repository.Dir)
	if code != exitFindings || strings.Contains(output, "YWI=") || !strings.Contains(output, "***") {
		t.Errorf("want a masked difference, got %d:\n%s", code, output)
	}
}

func TestInitWritesAConfigurationOnce(t *testing.T) {
	repository := fixture.Parse(t, withNodePort)
	if code, output := execute(t, "init", repository.Dir); code != exitClean {
		t.Fatal(output)
	}
	if file := repository.Config(t).File(); file != filepath.Join(repository.Dir, ".synclint.yaml") {
		t.Errorf("the configuration is %q", file)
	}
	if code, output := execute(t, "init", repository.Dir); code != exitTrouble || !strings.Contains(output, "exists already") {
		t.Errorf("a second init gave %d: %s", code, output)
	}
}

func TestAFailingPolicyDoesNotHideOtherFindings(t *testing.T) {
	repository := fixture.Parse(t, `app jobs
-- .synclint.yaml --
version: 1
policies: [policies]
-- policies/broken.rego --
# METADATA
# title: It divides by zero.
# custom:
#   id: broken
package policies.broken

report contains {"message": "never"} if 1 / (count(input.application.objects) - 1) > 0
-- jobs/job.yaml --
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec: {ttlSecondsAfterFinished: 1}
`)
	code, output := execute(t, repository.Dir)
	for _, text := range []string{"error[ttl-job]", "did not finish: broken", "broken.rego:7"} {
		if code != exitTrouble || !strings.Contains(output, text) {
			t.Fatalf("want status 2 and %q, got %d:\n%s", text, code, output)
		}
	}
}
