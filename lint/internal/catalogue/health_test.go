package catalogue

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func TestHealth(t *testing.T) {
	for _, c := range []struct {
		group, kind  string
		major, minor int
		want         HealthCheck
	}{
		{"apps", "Deployment", 2, 10, BuiltInHealthCheck},
		{"", "Service", 3, 5, BuiltInHealthCheck},
		{"", "ConfigMap", 3, 5, NoHealthCheck},
		{"argoproj.io", "Application", 3, 5, NoHealthCheck},
		{"cert-manager.io", "Certificate", 1, 8, BundledHealthCheck},
		{"gateway.networking.k8s.io", "HTTPRoute", 2, 14, NoHealthCheck},
		{"gateway.networking.k8s.io", "HTTPRoute", 3, 5, BundledHealthCheck},
		{"gateway.networking.k8s.io", "HTTPRoute", 9, 0, BundledHealthCheck},
		{"s3.aws.upbound.io", "Bucket", 3, 0, NoHealthCheck},
		{"s3.aws.upbound.io", "Bucket", 3, 1, BundledHealthCheck},
		{"upbound.io", "Bucket", 3, 1, NoHealthCheck},
	} {
		kind := manifest.GroupKind{Group: c.group, Kind: c.kind}
		if got := Health(kind, c.major, c.minor); got != c.want {
			t.Errorf("%s in %d.%d: got %d, want %d", kind, c.major, c.minor, got, c.want)
		}
	}
}

func TestHealthIsListedForEveryCataloguedArgoCD(t *testing.T) {
	for _, version := range histories()["argo-cd"]().Versions {
		if !sameMinor(healthIndexOf(version).version, version) {
			t.Errorf("Argo CD %s has no health checks of its own", version)
		}
	}
	text := readData(store.HealthFile)
	if store.HealthText(must(store.ReadHealth(text))) != text {
		t.Error("the list is not as the generator writes it")
	}
}
