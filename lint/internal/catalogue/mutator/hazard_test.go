package mutator

import (
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func TestMatches(t *testing.T) {
	h := Hazard{Charts: []string{"base"}, Hints: []string{"istio"}, Versions: ">=1.10.0 <1.14.0"}
	for version, want := range map[string]bool{
		"1.13.9": true, "v1.13.0-rc.1": true, "1.13.*": true, "~1.13.2": true, "1.13": true,
		"1.14.0": false, "1.x": false, "^1.13.0": false, ">=1.13.0": false, "*": false, "": false, "HEAD": false,
	} {
		if got := h.Matches("base", "https://istio.example.com", version); got != want {
			t.Errorf("version %q: got %v", version, got)
		}
	}
	if h.Matches("base", "https://example.com", "1.13.0") || h.Matches("other", "https://istio.example.com", "1.13.0") {
		t.Error("another repository or chart matches")
	}
}

// A user's ignoreDifferences names the real objects, so these names must be the charts' own.
func TestStandInNames(t *testing.T) {
	for _, c := range []struct{ id, release, values, want string }{
		{"grafana-password", "my-grafana", `{}`, "Secret/my-grafana Deployment/my-grafana"},
		{"grafana-password", "ops", `{nameOverride: ui, useStatefulSet: true}`, "Secret/ops-ui StatefulSet/ops-ui"},
		{"prometheus-stack-password", "ops", `{fullnameOverride: stack}`, "Secret/ops-grafana Deployment/ops-grafana"},
		{"prometheus-stack-password", "ops", `{grafana: {enabled: false}}`, ""},
		{"bitnami-redis", "ops", `{fullnameOverride: cache}`, "Secret/cache StatefulSet/cache-master StatefulSet/cache-replicas"},
		{"bitnami-redis", "ops", `{sentinel: {enabled: true}}`, "Secret/ops-redis StatefulSet/ops-redis-node"},
		{"bitnami-postgresql", "ops", `{global: {postgresql: {auth: {existingSecret: own}}}, auth: {existingSecret: ""}}`, ""},
		{"bitnami-postgresql", "ops", `{auth: not-a-map}`, ""},
		{"jupyterhub-secrets", "ops", `{proxy: {secretToken: a}}`, "Secret/hub Deployment/hub"},
		{"jupyterhub-secrets", "ops", `{fullnameOverride: null}`, "Secret/ops-jupyterhub-hub Deployment/ops-jupyterhub-hub Deployment/ops-jupyterhub-proxy"},
		{"istiod", "ops", `{revision: blue, global: {istioNamespace: mesh}}`, "ValidatingWebhookConfiguration/istio-validator-blue-mesh"},
		{"istio-base", "ops", `{defaultRevision: ""}`, ""},
		{"vault-injector", "ops", `{global: {enabled: false}, injector: {enabled: true}}`, "MutatingWebhookConfiguration/ops-vault-agent-injector-cfg"},
		{"vault-injector", "ops", `{injector: {enabled: "false"}}`, ""},
	} {
		all := BuiltIn().Hazards
		hazard := all[slices.IndexFunc(all, func(h Hazard) bool { return h.ID == c.id })]
		var names []string
		for _, object := range hazard.StandIns(parse(t, c.values), c.release, "tools") {
			names = append(names, object.Kind()+"/"+object.Name())
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.id, c.values, got, c.want)
		}
	}
}

func TestRandomValuesHaveACause(t *testing.T) {
	for _, h := range BuiltIn().Hazards {
		random := false
		for _, object := range h.StandIns(nil, "ops", "tools") {
			manifest.Transform(manifest.Map(object), func(leaf any) any {
				random = random || leaf == Random
				return leaf
			})
		}
		if random != (h.Cause != "") {
			t.Errorf("%s: random values: %v, cause: %q", h.ID, random, h.Cause)
		}
	}
}
