package view_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func openArchive(t *testing.T, archive string) *lint.Repository {
	t.Helper()
	repository, err := lint.Open(t.Context(), fixture.Parse(t, archive).Config(t))
	if err != nil {
		t.Fatal(err)
	}
	return repository
}

func expectOutput(t *testing.T, repository *lint.Repository, write func(io.Writer, *lint.Repository) error, want string) {
	t.Helper()
	var got strings.Builder
	if err := write(&got, repository); err != nil {
		t.Fatal(err)
	}
	if want = strings.TrimPrefix(want, "\n"); got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", got.String(), want)
	}
}

func wholePlan(w io.Writer, repository *lint.Repository) error {
	return view.Plan(w, slices.Concat(repository.Applications(), repository.ApplicationSets()), repository.Dependencies())
}

func TestPlanOrdersPhasesWavesAndKinds(t *testing.T) {
	expectOutput(t, openArchive(t, `app web
-- web/all.yaml --
{apiVersion: example.com/v1, kind: Widget, metadata: {name: first}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: web, annotations: {argocd.argoproj.io/sync-wave: "5"}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com, annotations: {argocd.argoproj.io/sync-wave: "5"}}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget}}
---
{apiVersion: v1, kind: Service, metadata: {name: last, annotations: {argocd.argoproj.io/sync-wave: "1"}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {generateName: migrate-, annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "-3"}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: alert, annotations: {argocd.argoproj.io/hook: SyncFail}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: smoke, annotations: {helm.sh/hook: test}}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}}
`), wholePlan, `
web (automated, 5 retries over 2m35s)
  PreSync, wave -3
    Namespace/web
    Job/migrate- (hook, awaited)
  Sync, wave 0
    ConfigMap/a
    ConfigMap/b
    Deployment/web (awaited)
    CustomResourceDefinition/widgets.example.com (awaited)
    Widget/first
  Sync, wave 1
    Service/last
  SyncFail, wave 0
    Job/alert (hook, awaited)
  never applied
    Pod/smoke (a hook of no phase)
    Lease/leader (excluded by Argo CD's settings)
`)
}

// rollout has a root with a provider and, a wave later, an ApplicationSet of consumers.
const rollout = `app apps
-- .synclint.yaml --
version: 1
argocd: {cm: {}, params: {applicationsetcontroller.enable.progressive.syncs: "true"}}
-- apps/all.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: operator, namespace: argocd, annotations: {argocd.argoproj.io/sync-wave: "-1"}}
spec:
  source: {repoURL: "https://git.example.com/org/gitops.git", path: operator}
  destination: {name: in-cluster, namespace: default}
  syncPolicy: {automated: {}, retry: {limit: -1}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: teams, namespace: argocd}
spec:
  generators: [{list: {elements: [{name: red}, {name: blue}]}}]
  strategy:
    type: RollingSync
    rollingSync: {steps: [{matchExpressions: [{key: team, operator: NotIn, values: [blue]}]}]}
  template:
    metadata: {name: "{{name}}", labels: {team: "{{name}}"}}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/org/gitops.git", path: "{{name}}"}
      destination: {name: in-cluster, namespace: default}
      syncPolicy: {retry: {limit: 3, backoff: {duration: "10", factor: 3, maxDuration: 1m}}}
-- operator/crd.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget}}
-- red/widget.yaml --
{apiVersion: example.com/v1, kind: Widget, metadata: {name: red}}
-- blue/map.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: blue}}
`

func TestPlanShowsNeedsAndRollingSync(t *testing.T) {
	expectOutput(t, openArchive(t, rollout), wholePlan, `
apps (automated, 5 retries over 2m35s)
  Sync, wave -1
    Application/operator
  Sync, wave 0
    ApplicationSet/teams

operator (automated, retries without limit)
  Sync, wave 0
    CustomResourceDefinition/widgets.example.com

red (automated, 3 retries over 1m40s)
  needs kind example.com/Widget from operator: not awaited
  Sync, wave 0
    Widget/red

blue (synced by hand)
  Sync, wave 0
    ConfigMap/blue

teams (ApplicationSet)
  RollingSync, step 1
    Application/red
  in no step: synced by hand
    Application/blue
`)
}
