package catalogue

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// TestDefaults pins the defaults that are known to cause drift, and the releases in which they come and go.
func TestDefaults(t *testing.T) {
	const (
		betaSecret = "external-secrets.io/ExternalSecret/v1beta1"
		gateway    = "gateway.networking.k8s.io/Gateway/v1"
		policy     = "kyverno.io/ClusterPolicy/v1"
		monitor    = "monitoring.coreos.com/ServiceMonitor/v1"
		postgres   = "postgresql.cnpg.io/Cluster/v1"
	)
	for _, c := range []struct {
		api, version, path string
		want               any
	}{
		{betaSecret, "0.7.2", "spec.data[].remoteRef.decodingStrategy", "None"},
		{betaSecret, "0.9.7", "spec.data[].remoteRef.metadataPolicy", nil},
		{betaSecret, "0.9.8", "spec.data[].remoteRef.metadataPolicy", "None"},
		{externalSecret, "1.1.0", "spec.dataFrom[].find.conversionStrategy", "Default"},
		{externalSecret, "2.8.0", "spec.data[].remoteRef.conversionStrategy", "Default"},
		{externalSecret, "2.9.0", "spec.data[].remoteRef.conversionStrategy", nil},
		{externalSecret, "2.2.0", "spec.data[].remoteRef.nullBytePolicy", nil},
		{externalSecret, "2.3.0", "spec.data[].remoteRef.nullBytePolicy", "Ignore"},
		{externalSecret, "2.6.5", "spec.data[].remoteRef.nullBytePolicy", "Ignore"},
		{externalSecret, "2.7.0", "spec.data[].remoteRef.nullBytePolicy", nil},
		{externalSecret, "2.9.0", "spec.target.template.templateFrom[].target", "Data"},

		{httpRoute, "1.4.1", "spec.parentRefs[].kind", "Gateway"},
		{httpRoute, "1.4.1", "spec.rules[].backendRefs[].group", ""},
		{httpRoute, "1.4.1", "spec.rules[].backendRefs[].weight", 1},
		{httpRoute, "1.4.1", "spec.rules[].matches", []any{manifest.Map{"path": manifest.Map{"type": "PathPrefix", "value": "/"}}}},
		{httpRoute, "1.6.0", "spec.rules[].filters[].requestRedirect.statusCode", 302},
		{httpRoute, "1.6.0", "spec.rules[].filters[].cors.maxAge", 5},
		{"gateway.networking.k8s.io/GRPCRoute/v1", "1.6.0", "spec.rules[].matches[].method.type", "Exact"},
		{gateway, "1.4.1", "spec.listeners[].tls.certificateRefs[].kind", "Secret"},
		{gateway, "1.4.1", "spec.addresses[].type", "IPAddress"},

		{policy, "1.11.1", "spec.rules[].skipBackgroundRequests", nil},
		{policy, "1.11.2", "spec.rules[].skipBackgroundRequests", true},
		{policy, "1.12.6", "spec.rules[].validate.allowExistingViolations", nil},
		{policy, "1.13.0", "spec.rules[].validate.allowExistingViolations", true},
		{policy, "1.13.4", "spec.rules[].validate.cel.generate", nil},
		{policy, "1.14.0", "spec.rules[].validate.cel.generate", false},
		{policy, "1.16.0", "spec.rules[].context[].apiCall.method", "GET"},
		{policy, "1.11.0", "spec.rules[].verifyImages[].useCache", true},

		{monitor, "0.54.0", "spec.endpoints[].relabelings[].action", "replace"},
		{monitor, "0.53.1", "spec.endpoints[].relabelings[].action", nil},
		{monitor, "0.86.2", "spec.endpoints[].metricRelabelings[].action", "replace"},

		{postgres, "1.27.1", "spec.managed.roles[].connectionLimit", -1},
		{postgres, "1.27.1", "spec.managed.roles[].inherit", true},
		{postgres, "1.30.0", "spec.plugins[].isWALArchiver", false},
		{"postgresql.cnpg.io/Database/v1", "1.30.0", "spec.extensions[].ensure", "present"},

		{"karpenter.sh/NodePool/v1", "1.14.0", "spec.disruption.budgets[].nodes", "10%"},
		{"cert-manager.io/ClusterIssuer/v1", "1.21.0", "spec.acme.solvers[].http01.gatewayHTTPRoute.parentRefs[].kind", "Gateway"},
		{"gateway.envoyproxy.io/SecurityPolicy/v1alpha1", "1.9.0", "spec.extAuth.http.backendRefs[].weight", 1},
		{"argoproj.io/AnalysisTemplate/v1alpha1", "1.9.0", "spec.metrics[].provider.datadog.interval", "5m"},
		{"traefik.io/IngressRoute/v1alpha1", "3.7.0", "spec.routes[].observability.traceVerbosity", "minimal"},
		{"opentelemetry.io/OpenTelemetryCollector/v1beta1", "0.158.0", "spec.ports[].protocol", "TCP"},
		{"policy.linkerd.io/HTTPRoute/v1beta3", "26.8.1", "spec.parentRefs[].group", "policy.linkerd.io"},
		{"apiextensions.crossplane.io/Composition/v1", "1.20.0", "spec.resources[].patches[].type", "FromCompositeFieldPath"},
		{"apiextensions.crossplane.io/Composition/v1", "2.0.0", "spec.resources[].patches[].type", nil},
		{"rabbitmq.com/RabbitmqCluster/v1beta1", "2.17.2", "spec.persistence.storage", "10Gi"},
	} {
		var got any
		if s := field(t, c.api, c.version, c.path); s != nil {
			got = s.Default
		}
		if !manifest.Equal(got, c.want) {
			t.Errorf("%s in %s: %s defaults to %#v, want %#v", c.api, c.version, c.path, got, c.want)
		}
	}
}

func TestShapes(t *testing.T) {
	if s := field(t, "gateway.networking.k8s.io/Gateway/v1", "1.4.1", "spec.listeners"); s.ListType != schema.ListMap || s.ListKeys[0] != "name" {
		t.Errorf("listeners is not a map list: %+v", s)
	}
	if s := field(t, httpRoute, "1.4.1", "spec.rules"); s.ListType != "" {
		t.Errorf("rules is not atomic: %+v", s)
	}
	if field(t, httpRoute, "1.4.1", "spec.rules[].sessionPersistence") == nil {
		t.Error("a field of the experimental channel is unknown")
	}
	if s := field(t, httpRoute, "1.4.1", "status"); !s.Open || s.Properties != nil {
		t.Errorf("status keeps its detail: %+v", s)
	}
	if s := field(t, "rabbitmq.com/RabbitmqCluster/v1beta1", "2.17.2", "spec.persistence"); s.Open || s.Field("size") != nil {
		t.Error("persistence.size is not an unknown field")
	}
}

func TestNoDefaultsInAtomicLists(t *testing.T) {
	for _, api := range []string{
		"k8s.keycloak.org/Keycloak/v2alpha1", "k8s.keycloak.org/KeycloakRealmImport/v2alpha1", "bitnami.com/SealedSecret/v1alpha1",
	} {
		releases, _ := lookUp(api, "")
		if len(releases) == 0 {
			t.Errorf("%s has no schema", api)
		}
		for _, release := range releases {
			if paths := atomicDefaults(release.Schema, "", false); len(paths) > 0 {
				t.Errorf("%s in %s: %v", api, release.From, paths)
			}
		}
	}
	if len(atomicDefaults(field(t, httpRoute, "1.4.1", "spec"), "", false)) == 0 {
		t.Error("the search finds nothing even in an HTTPRoute")
	}
}

func atomicDefaults(s *schema.Schema, path string, inAtomic bool) (paths []string) {
	if s == nil {
		return nil
	}
	if inAtomic && s.Default != nil {
		paths = append(paths, path)
	}
	for name, property := range s.Properties {
		paths = append(paths, atomicDefaults(property, path+"."+name, inAtomic)...)
	}
	paths = append(paths, atomicDefaults(s.Values, path+".*", inAtomic)...)
	return append(paths, atomicDefaults(s.Items, path+"[]", inAtomic || s.ListType != schema.ListMap)...)
}
