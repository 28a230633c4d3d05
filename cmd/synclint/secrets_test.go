package main

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint/report"
)

const canary = "zq7Xcanary2Kw9"

// leakyRepository has a secret, written CANARY, beside something that each command has to show. HOST is the
// test's own server.
const leakyRepository = `-- root.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: root, namespace: argocd}
spec:
  project: default
  source: {repoURL: "http://CANARY@HOST/org/gitops.git", path: apps}
  destination: {server: https://kubernetes.default.svc, namespace: argocd}
-- apps/web.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  source:
    repoURL: http://me:CANARY@HOST/org/gitops.git
    path: web
    helm:
      parameters: [{name: admin.password, value: CANARY}]
      skipCrds: false
      valuesObject: {dsn: CANARY-in-a-secret}
  destination: {server: https://kubernetes.default.svc, namespace: web}
-- apps/elsewhere.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: elsewhere, namespace: argocd}
spec:
  project: default
  sources:
    - {repoURL: "http://me:CANARY@HOST/other.git", path: a}
    - {repoURL: "http://me:CANARY@HOST/charts", chart: db, targetRevision: 1.0.0}
    - {repoURL: "http://HOST/org/gitops.git", path: remote}
  destination: {server: "http://me:CANARY@HOST", namespace: web}
-- apps/policy.yaml --
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: echo}
spec:
  rules:
    - name: main
      match: {any: [{resources: {kinds: [Secret]}}]}
      validate: {message: "it holds {{ request.object.data }} {{ request.object.stringData }}", deny: {}}
-- remote/kustomization.yaml --
resources: ["http://HOST/a.yaml?token=CANARY"]
-- apps/broken.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: broken, namespace: argocd}
spec:
  project: default
  source: {repoURL: "http://HOST/org/gitops.git", path: broken}
  destination: {server: https://kubernetes.default.svc, namespace: web}
-- broken/secret.yaml --
apiVersion: v1
kind: Secret
stringData:
  a: CANARY: b
-- web/Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
-- web/templates/all.yaml --
apiVersion: v1
kind: Secret
metadata: {name: web}
stringData:
  dsn: {{ .Values.dsn }}
  made: {{ randAlphaNum 16 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  config.ini: |
    password = CANARY
  made: {{ randAlphaNum 16 }}
  url: amqp://web:CANARY@queue
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: web:1
          args: [--token=CANARY, --password, CANARY]
          bogus: 1
          env:
            - {name: DB_PASSWORD, value: CANARY, extra: 1}
            - {name: DATABASE, value: "postgres://web:CANARY@db/shop", extra: 1}
            - name: API_TOKEN
              value: CANARY{{ randAlphaNum 4 }}
`

// leakyExport is leakyRepository's web on a cluster, where a controller has given every secret another value, and has
// copied that of the Secret into the ConfigMap.
const leakyExport = `-- live.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
  namespace: web
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"old": "CANARY"}}'
  managedFields: [{manager: rotator, fieldsV1: {f:data: {f:dsn: {}, f:old: {}}}}]
data: {dsn: enE3WGNhbmFyeTJLdzktbGl2ZQ==, old: enE3WGNhbmFyeTJLdzk=}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  namespace: web
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"data": {"pasted": "x"}}'
  managedFields: [{manager: rotator, fieldsV1: {f:data: {f:config.ini: {}, f:url: {}, f:pasted: {}}}}]
data: {config.ini: "password = CANARY-2\n", url: "amqp://web:CANARY-3@queue", pasted: CANARY-live}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: web
  managedFields: [{manager: rotator, fieldsV1: {f:spec: {f:template: {}}}}]
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: web:1
          args: [--token=CANARY-4, --password, CANARY-5]
          env:
            - {name: DB_PASSWORD, value: CANARY-6}
            - {name: DATABASE, value: "postgres://web:CANARY-7@db/shop"}
`

func TestNoCommandShowsASecret(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	filled := strings.NewReplacer("CANARY", canary, "HOST", server.Listener.Addr().String()).Replace(leakyRepository)
	repository := fixture.Parse(t, filled)
	repository.Put(t, ".git/config", "[remote \"origin\"]\n\turl = "+server.URL+"/org/gitops.git\n")
	// In the base each secret has another value, so that the merge changes them all.
	head := maps.Clone(repository.Files)
	for name, text := range head {
		repository.Put(t, name, strings.ReplaceAll(text, canary, canary+"-before"))
	}
	repository.Commit(t)
	for name, text := range head {
		repository.Put(t, name, text)
	}
	t.Chdir(repository.Dir)
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
	export := filepath.Join(fixture.Parse(t, strings.ReplaceAll(leakyExport, "CANARY", canary)).Dir, "live.yaml")
	// Each command line must print its text, or the test would pass on a command that failed early.
	runs := [][2]string{
		{"check --notes --verbose", "unknown-field"},
		{"check --all", "unknown-field"},
		{"check --fix=unsafe --dry-run", "skipCrds"},
		{"check --quiet --project default", "unknown-field"},
		{"check --path nowhere", "no Application"},
		{"diff", "DB_PASSWORD"},
		{"diff --app root", "skipCrds"},
		{"diff --live " + export, "catalogue:"},
		{"diff --format json --live " + export, "/data/pasted"},
		{"diff --app broken --live " + export, "nothing that the repository renders"},
		{"impact --since HEAD --notes", "Deployment"},
		{"impact --since HEAD --format json", "Deployment"},
		{"impact --since HEAD --format markdown", "Deployment"},
		{"plan", "elsewhere"},
		{"policies --failures", "Secret/"},
		{"policies --format json", "echo"},
		{"apps", "elsewhere"},
		{"apps --format mermaid", "elsewhere"},
		{"apps --format dot", "elsewhere"},
		{"render --app elsewhere", "not cached"},
		{"fetch", "127.0.0.1"},
		{"check --write-baseline baseline.json", "recorded"},
		{"init", "wrote"},
	}
	for _, format := range report.Formats() {
		runs = append(runs, [2]string{"check --format " + format, "unknown-field"})
	}
	wantNoCanary := func(place, text string) {
		t.Helper()
		for line := range strings.Lines(text) {
			if strings.Contains(line, canary[:7]) || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(canary))[:8]) {
				t.Errorf("%s shows a secret: %s", place, line)
			}
		}
	}
	// These read no manifest.
	covered := []string{"rules", "explain", "test", "version"}
	for _, run := range runs {
		arguments := strings.Fields(run[0])
		covered = append(covered, arguments[0])
		_, output := execute(t, arguments...)
		wantNoCanary(run[0], output)
		if !strings.Contains(output, run[1]) {
			t.Errorf("%s does not print %q:\n%s", run[0], run[1], output)
		}
	}
	covered = append(covered, "lsp")
	told := toldToAnEditor(t, repository)
	wantNoCanary("lsp", told)
	for _, part := range []string{"unknown-field", "DB_PASSWORD", "not cached"} {
		if !strings.Contains(told, part) {
			t.Errorf("lsp does not send %q:\n%s", part, told)
		}
	}
	for _, written := range []string{"baseline.json", ".synclint.yaml"} {
		wantNoCanary(written, fileText(t, written))
	}
	for _, command := range newRootCommand().Commands() {
		if !slices.Contains(covered, command.Name()) {
			t.Errorf("add the command %s to this test", command.Name())
		}
	}
}

func TestAControlCharacterStopsNoOutput(t *testing.T) {
	repository := fixture.Parse(t, `app web
-- web/a.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {a: "\x7f\x9b\e"}, extra: 1}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: second}, data: {a: b}, extra: 1}
`)
	for _, command := range []string{"diff", "render"} {
		code, output := execute(t, command, repository.Dir)
		isWhole := strings.Contains(output, `"\x7F\x9B\e"`) && strings.Contains(output, "second")
		if code == exitTrouble || !isWhole {
			t.Errorf("%s exits with %d, and prints:\n%s", command, code, output)
		}
	}
}
