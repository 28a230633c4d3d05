package catalogue

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func chart(t *testing.T, name string) Chart {
	t.Helper()
	for _, p := range Products() {
		for _, c := range p.Charts {
			if c.Name == name {
				return c
			}
		}
	}
	t.Fatalf("no chart is named %s", name)
	return Chart{}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		chart, name, url string
		want             bool
	}{
		{"kyverno", "kyverno", "https://mirror.example.com", true},
		{"kyverno", "kyverno-policies", "https://kyverno.github.io/kyverno", false},
		{"base", "base", "https://example.com/Istio", true},
		{"base", "base", "https://example.com/charts", false},
		{"argo-cd", "argo-cd", "https://argoproj.github.io/argo-helm", true},
		{"argo-cd", "argo-cd", "oci://example.com/bitnamicharts", false},
		{"sealed-secrets", "sealed-secrets", "https://bitnami-labs.github.io/sealed-secrets", true},
	} {
		if got := chart(t, c.chart).Matches(c.name, c.url); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestProductVersion(t *testing.T) {
	for _, c := range []struct{ chart, version, want string }{
		{"argo-cd", "4.10.0", ""},
		{"argo-cd", "5.54.0", "2.9.6"},
		{"argo-cd", "5.55.0", "2.10.0"},
		{"argo-cd", "7.9.1", "2.14.11"},
		{"argo-cd", "8.0.0", "3.0.0"},
		{"argo-cd", "9.5.11", "3.3.9"},
		{"argo-cd", "9.5.12", "3.4.1"},
		{"argo-cd", "10.3.0", "3.5.0"},
		{"argo-cd", "99.0.0", ""},
		{"kyverno", "v2.5.2", "1.7.0"},
		{"kyverno", "2.6.0-rc1", "1.8.0"},
		{"kyverno", "3.1.2", "1.11.2"},
		{"kyverno", "3.9.7", "1.19.0"},
		{"kyverno", "3.x", ""},
		{"cert-manager", "v1.18.2", "1.18.2"},
		{"cert-manager", "1", ""},
		{"cert-manager", "*", ""},
		{"vault", "0.30.0", ""},
	} {
		var got string
		if version := chart(t, c.chart).ProductVersion(c.version); version != nil {
			got = version.String()
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestBadStepsAreRefused(t *testing.T) {
	for _, steps := range []VersionSteps{"1.0.0", "1.0.0=two"} {
		if steps.Validate() == nil || (Chart{Versions: steps}).ProductVersion("1.0.0") != nil {
			t.Errorf("%q is accepted", steps)
		}
	}
	if VersionSteps("2.0.0=1.0.0 1.0.0=1.0.0").Validate() == nil {
		t.Error("steps that are out of order are accepted")
	}
}

func TestInstallsCRDs(t *testing.T) {
	for _, c := range []struct {
		chart, values string
		skip, want    bool
	}{
		{"cert-manager", "", false, false},
		{"cert-manager", "crds: {enabled: true}", true, true},
		{"cert-manager", "{installCRDs: true, crds: {enabled: false}}", false, true},
		{"external-secrets", "", true, true},
		{"external-secrets", "installCRDs: false", false, false},
		{"external-secrets", `installCRDs: "false"`, false, true},
		{"kube-prometheus-stack", "", false, true},
		{"kube-prometheus-stack", "crds: {enabled: true}", true, false},
		{"kube-prometheus-stack", "crds: {enabled: false}", false, false},
		{"crossplane", "", true, true},
		{"istiod", "", false, false},
	} {
		values, err := manifest.ParseMap([]byte(c.values))
		if got := chart(t, c.chart).InstallsCRDs(values, c.skip); err != nil || got != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}
