package foreign

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestMatches(t *testing.T) {
	const (
		webhook    = "apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, "
		gatekeeper = "apiVersion: mutations.gatekeeper.sh/v1, kind: Assign, "
		pods       = "[{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]"
	)
	for text, want := range map[string]bool{
		webhook + "webhooks: [{rules: " + pods + "}]":                                                  true,
		webhook + "webhooks: [{rules: " + pods + ", namespaceSelector: {matchLabels: {mesh: 'yes'}}}]": false,
		webhook + "webhooks: [{name: idle}]":                                                           false,
		webhook + "webhooks: 3":                                                                        false,

		gatekeeper + "spec: {applyTo: [{kinds: [Pod]}]}":     true,
		gatekeeper + "spec: {applyTo: [{kinds: [Service]}]}": false,
	} {
		if got := New(policytest.Object(t, "{"+text+"}")).Matches(policytest.Pod(t, "")); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
