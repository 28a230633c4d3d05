package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

const (
	numberedWorkload = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web-@}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: "web:@"}]}}}}`
	numberedClaim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-@},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	numberedKyverno = `{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p-@}, spec: {rules: [{name: r,
  match: {any: [{resources: {kinds: [Pod]}}]}, validate: {failureAction: Enforce, pattern: {spec: {containers: [{image: "!web:@"}]}}}}]}}`
	numberedConstraint = `{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: rule@},
  spec: {crd: {spec: {names: {kind: Rule@}}}, targets: [{target: admission.k8s.gatekeeper.sh,
    rego: "package p\nviolation[{\"msg\": \"no\"}] { input.review.object.spec.containers[_].image == \"web:@\" }"}]}}
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Rule@, metadata: {name: c}, spec: {match: {kinds: [{apiGroups: [""], kinds: [Pod]}]}}}`
	numberedDefinition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.g@.example.com},
  spec: {group: g@.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}},
      x-kubernetes-validations: [RULES]}}}}}]}}
---
{apiVersion: g@.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: @}}`
)

// numbered repeats documents, with the number of each copy in place of @.
func numbered(documents string, copies int) string {
	all := make([]string, copies)
	for i := range all {
		all[i] = strings.ReplaceAll(documents, "@", fmt.Sprint(i))
	}
	return strings.Join(all, "\n---\n")
}

func withPolicies(policy string) func(testing.TB, int) *lint.Config {
	return func(b testing.TB, size int) *lint.Config {
		return fixture.Write(b, fileSet{
			"apps.yaml":         fixture.Application("web", "web") + "---\n" + fixture.Application("policies", "policies"),
			"web/all.yaml":      numbered(numberedWorkload, 100),
			"policies/all.yaml": numbered(policy, size),
		}).Config(b)
	}
}

func withDefinitions(b testing.TB, size int) *lint.Config {
	conditions := strings.ReplaceAll(numbered(`{rule: "self.size != 0 - @"}`, 20), "\n---\n", ", ")
	return fixture.Write(b, fileSet{
		"apps.yaml":    fixture.Application("web", "web"),
		"web/all.yaml": numbered(strings.Replace(numberedDefinition, "RULES", conditions, 1), size),
	}).Config(b)
}

func withDeletions(b testing.TB, size int) *lint.Config {
	repository := fixture.Write(b, fileSet{
		"apps.yaml":     strings.Replace(fixture.Application("web", "web"), "selfHeal", "prune", 1),
		"web/kept.yaml": numbered(numberedWorkload, size),
		"web/all.yaml":  numbered(numberedClaim, size),
	})
	repository.Commit(b)
	repository.Delete(b, "web/all.yaml")
	config := repository.Config(b)
	config.Since = "HEAD"
	return config
}

// BenchmarkGrowth runs each feature at its usual size and at ten times that. The time should grow no faster.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range []struct {
		name, rule string
		usual      int
		make       func(testing.TB, int) *lint.Config
	}{
		{"kyverno", "policy-denied", 50, withPolicies(numberedKyverno)},
		{"gatekeeper", "policy-denied", 20, withPolicies(numberedConstraint)},
		{"cel", "invalid-object", 20, withDefinitions},
		{"deletions", "destructive-change", 300, withDeletions},
	} {
		for _, size := range []int{c.usual, 10 * c.usual} {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				config := c.make(b, size)
				for b.Loop() {
					result, err := lint.Run(b.Context(), config, rules.All())
					if err != nil || !strings.Contains(asJSON(result), `"`+c.rule+`"`) {
						b.Fatalf("%s found nothing: %v", c.rule, err)
					}
				}
			})
		}
	}
}
