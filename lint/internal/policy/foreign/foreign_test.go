package foreign

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestMatches(t *testing.T) {
	const (
		webhook    = "apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, "
		kyverno    = "apiVersion: kyverno.io/v1, kind: ClusterPolicy, "
		gatekeeper = "apiVersion: mutations.gatekeeper.sh/v1, kind: Assign, "
		pods       = "[{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]"
	)
	for text, want := range map[string]bool{
		webhook + "webhooks: [{rules: " + pods + "}]":                                                  true,
		webhook + "webhooks: [{rules: " + pods + ", namespaceSelector: {matchLabels: {mesh: 'yes'}}}]": false,
		webhook + "webhooks: [{name: idle}]":                                                           false,
		webhook + "webhooks: 3":                                                                        false,

		kyverno + "spec: {rules: [{match: {any: [{resources: {kinds: [v1/Pod]}}]}, mutate: {}}]}":                 true,
		kyverno + "spec: {rules: [{match: {resources: {kinds: ['*'], namespaces: ['te*']}}, mutate: {}}]}":        true,
		kyverno + "spec: {rules: [{match: {resources: {kinds: [Pod], namespaces: [ops]}}, mutate: {}}]}":          false,
		kyverno + "spec: {rules: [{match: {resources: {kinds: [Pod]}}, validate: {}}]}":                           false,
		kyverno + "spec: {rules: [{match: {resources: {kinds: [Pod]}}, mutate: {targets: [{kind: ConfigMap}]}}]}": false,

		"apiVersion: kyverno.io/v1, kind: Policy, metadata: {namespace: ops}, spec: {rules: [{match: {resources: {kinds: [Pod]}}, mutate: {}}]}": false,
		"apiVersion: policies.kyverno.io/v1, kind: MutatingPolicy, spec: {matchConstraints: {resourceRules: " + pods + "}}":                      true,

		gatekeeper + "spec: {applyTo: [{kinds: [Pod]}]}":     true,
		gatekeeper + "spec: {applyTo: [{kinds: [Service]}]}": false,
	} {
		if got := New(policytest.Object(t, "{"+text+"}")).Matches(policytest.Pod(t, "")); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
