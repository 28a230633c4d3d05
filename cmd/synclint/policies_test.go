package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

const pinnedTags = `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: tags}
spec:
  validationFailureAction: Enforce
  rules:
    - name: main
      match: {any: [{resources: {kinds: [Pod]}}]}
      validate: {message: pin the tag, pattern: {spec: {containers: [{image: "!*:latest"}]}}}
`

const mixedPolicies = `apiVersion: kyverno.io/v1
kind: Policy
metadata: {name: owner, namespace: web}
spec:
  validationFailureActionOverrides: [{action: Enforce, namespaces: [prod]}]
  rules:
    - name: main
      match: {any: [{resources: {kinds: [Deployment]}}]}
      validate: {deny: {conditions: {any: [{key: "{{ request.userInfo.username }}", operator: Equals, value: ann}]}}}
---
apiVersion: kyverno.io/v1
kind: Policy
metadata: {name: owner, namespace: platform}
spec:
  rules:
    - name: main
      match: {any: [{resources: {kinds: [Deployment]}}]}
      mutate: {patchStrategicMerge: {metadata: {labels: {owner: ann}}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: named}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  validations: [{expression: "object.metadata.name == 'web'", message: call it web}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: named}
spec: {policyName: named, validationActions: [Warn]}
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: never}
spec:
  crd: {spec: {names: {kind: Never}}}
  targets: [{target: admission.k8s.gatekeeper.sh, rego: "package never\nviolation[{\"msg\": \"no\"}] { false }"}]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Never
metadata: {name: pods}
spec: {enforcementAction: dryrun, match: {kinds: [{apiGroups: [""], kinds: [Pod]}]}}
`

var latest = strings.NewReplacer("{name: web}", "{name: edge}", "web:1", "web:latest").Replace(deployment)

func TestPoliciesCountsEachObjectOnce(t *testing.T) {
	repository := fixture.Parse(t, "app web\napp platform\n")
	repository.Put(t, "platform/policies.yaml", pinnedTags+"---\n"+mixedPolicies)
	repository.Put(t, "web/web.yaml", deployment+"---\n"+latest)
	t.Chdir(repository.Dir)
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())

	_, output := execute(t, "policies", "--failures")
	table := regexp.MustCompile(` +`).ReplaceAllString(output, " ")
	for _, want := range []string{
		"ClusterPolicy/tags in-cluster enforce 1 1 0\n",
		"Never/pods in-cluster audit 2 0 0\n",
		"Policy/platform/owner in-cluster mutate 0 0 0\n",
		"Policy/web/owner in-cluster enforce,audit 0 0 2\n",
		"ValidatingAdmissionPolicy/named in-cluster warn 1 1 0\n",
		" Deployment/edge of web (web/web.yaml:10): pin the tag\n",
		"Policy/web/owner needs the identity of the user\n",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("%q is not in:\n%s", want, output)
		}
	}

	_, output = execute(t, "policies", "--format", "json")
	var document struct{ Policies []lint.PolicyStanding }
	if err := json.Unmarshal([]byte(output), &document); err != nil {
		t.Fatal(err)
	}
	if failed := document.Policies[0].Failed; len(failed) != 1 || failed[0].Resource.Name != "edge" {
		t.Errorf("the first policy fails %v", failed)
	}
}

func TestPoliciesOfAnotherRepository(t *testing.T) {
	other := fixture.Write(t, map[string]string{
		"plain/deep/tags.yaml":      pinnedTags,
		"base/tags.yaml":            strings.Replace(pinnedTags, "Enforce", "Audit", 1),
		"base/kustomization.yaml":   "resources: [tags.yaml]\n",
		"prod/kustomization.yaml":   "resources: [../base]\npatches: [{path: strict.yaml}]\n",
		"prod/strict.yaml":          "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: tags}, spec: {validationFailureAction: Enforce}}",
		"chart/Chart.yaml":          "{apiVersion: v2, name: policies, version: 1.0.0}",
		"chart/templates/tags.yaml": strings.Replace(pinnedTags, "Enforce", "{{ .Values.action }}", 1),
		"broken/tags.yaml":          pinnedTags + "a: [",
		"refused/tags.yaml":         strings.Replace(pinnedTags, `"!*:latest"`, `"{{ request.[ }}"`, 1),
		"empty/README.md":           "Nothing yet.",
	})
	repository := fixture.Parse(t, "app web\n")
	repository.Put(t, "web/web.yaml", latest)
	t.Chdir(repository.Dir)
	sibling := "../" + filepath.Base(other.Dir)
	const url = "https://git.example.com/org/policies.git"

	for _, c := range []struct {
		entry, flag string
		code        int
		want        string
	}{
		{"{path: SIBLING/plain}", "", exitFindings, "pin the tag"},
		{"{path: SIBLING/plain/deep/tags.yaml}", "", exitFindings, ".synclint.yaml:2"},
		{fmt.Sprintf("{path: %q}", other.Dir+"/base/tags.yaml"), "--notes", exitClean, "pin the tag"},
		{"{path: SIBLING/prod, clusters: [in-*]}", "", exitFindings, "pin the tag"},
		{"{path: SIBLING/chart, values: {action: Enforce}}", "", exitFindings, "pin the tag"},
		{"{repoURL: " + url + ", path: prod}]\nsources: [{url: " + url + ", folder: SIBLING}", "", exitFindings, "pin the tag"},
		{"{repoURL: " + url + ", path: prod}", "--fail-on-gaps", exitFindings, "synclint fetch"},
		{"{path: SIBLING/plain, clusters: [prod]}", "", exitClean, "no Application deploys to one of its clusters"},
		{"{path: SIBLING/lacking}", "--fail-on-gaps", exitFindings, "lacking under admissionPolicies"},
		{"{path: ../lacking}", "--fail-on-gaps", exitFindings, "lacking under admissionPolicies"},
		{"{path: SIBLING/broken}", "--fail-on-gaps", exitFindings, "tags.yaml"},
		{"{path: SIBLING/empty}", "--fail-on-gaps", exitFindings, "holds no manifest"},
		{"{path: SIBLING/refused}", "", exitClean, "ClusterPolicy/tags was not evaluated"},
		{"{path: SIBLING/plain}", "--untrusted", exitTrouble, "--untrusted forbids"},
		{"{clusters: [prod]}", "", exitTrouble, "path or repoURL is missing"},
	} {
		t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
		repository.Put(t, ".synclint.yaml", "version: 1\nadmissionPolicies: ["+strings.ReplaceAll(c.entry, "SIBLING", sibling)+"]\n")
		code, output := execute(t, strings.Fields("check "+c.flag)...)
		if code != c.code || !strings.Contains(output, c.want) {
			t.Errorf("%s: want exit code %d and %q, got %d and:\n%s", c.entry, c.code, c.want, code, output)
		}
	}
}
