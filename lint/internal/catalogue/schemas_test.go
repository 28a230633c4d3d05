package catalogue

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

const (
	httpRoute      = "gateway.networking.k8s.io/HTTPRoute/v1"
	externalSecret = "external-secrets.io/ExternalSecret/v1"
	application    = "argoproj.io/Application/v1alpha1"
)

// parseAPI takes "group/Kind/version".
func parseAPI(api string) store.API {
	parts := strings.Split(api, "/")
	return store.API{GroupKind: manifest.GroupKind{Group: parts[0], Kind: parts[1]}, Version: parts[2]}
}

// lookUp takes "group/Kind/version", and a product version or "".
func lookUp(api, version string) ([]Release, bool) {
	var productVersion *semver.Version
	if version != "" {
		productVersion = semver.MustParse(version)
	}
	return Schemas(parseAPI(api).GroupKind, parseAPI(api).Version, productVersion)
}

// field follows a path such as "spec.rules[].weight". It returns nil if the schema has no such field.
func field(t *testing.T, api, version, path string) *schema.Schema {
	t.Helper()
	releases, _ := lookUp(api, version)
	if len(releases) != 1 {
		t.Fatalf("%s has %d schemas in %s", api, len(releases), version)
	}
	return follow(releases[0].Schema, path)
}

func follow(s *schema.Schema, path string) *schema.Schema {
	for step := range strings.SplitSeq(path, ".") {
		name, isList := strings.CutSuffix(step, "[]")
		if s = s.Field(name); s != nil && isList {
			s = s.Items
		}
		if s == nil {
			return nil
		}
	}
	return s
}

func TestKind(t *testing.T) {
	for gk, want := range map[manifest.GroupKind]KindFacts{
		manifest.Application:                              {"argo-cd", true},
		{Group: "argoproj.io", Kind: "Rollout"}:           {"argo-rollouts", true},
		{Group: "cert-manager.io", Kind: "ClusterIssuer"}: {"cert-manager", false},
		{Group: "cilium.io", Kind: "CiliumIdentity"}:      {"cilium", false},
		{Group: "apps", Kind: "Deployment"}:               {},
	} {
		if got, ok := Kind(gk); got != want || ok != (want.Product != "") {
			t.Errorf("Kind(%s) = %v, %v; want %v", gk, got, ok, want)
		}
	}
}

func TestSchemasOfAVersion(t *testing.T) {
	for _, c := range []struct {
		api, version, from string
		exact              bool
	}{
		{httpRoute, "0.1.0", "1.0.0", false},
		{application, "3.1.99", "3.1.0", true},
		{application, "3.1.0-rc1", "3.1.0", true},
		{"cilium.io/CiliumNetworkPolicy/v2", "1.16.3", "1.16.0", false}, // Approximate.
		{externalSecret, "0.10.0", "", true},
		{"external-secrets.io/ExternalSecret/v1beta1", "2.9.0", "", true},
		{"wgpolicyk8s.io/PolicyReport/v1alpha2", "1.16.0", "", true},
		{"example.com/Widget/v1", "1.0.0", "", false},
	} {
		releases, exact := lookUp(c.api, c.version)
		var from string
		for _, release := range releases {
			from += release.From
		}
		if from != c.from || exact != c.exact {
			t.Errorf("%s in %s: from %q, exact %v; want %q, %v", c.api, c.version, from, exact, c.from, c.exact)
		}
	}
}

func TestRecentSchemas(t *testing.T) {
	recent, exact := lookUp(httpRoute, "")
	if len(recent) < 2 || exact {
		t.Fatalf("%d releases, exact %v", len(recent), exact)
	}
	oldest, _ := lookUp(httpRoute, "1.0.0")
	seen := map[*schema.Schema]bool{oldest[0].Schema: true}
	for i, release := range recent {
		if seen[release.Schema] || i > 0 && !semver.MustParse(release.From).GreaterThan(semver.MustParse(recent[i-1].To)) {
			t.Errorf("%s to %s is old, repeated or out of order", release.From, release.To)
		}
		seen[release.Schema] = true
	}
	if future, exact := lookUp(httpRoute, "99.0.0"); exact || !slices.Equal(future, recent[len(recent)-1:]) {
		t.Errorf("a future version gives %v, exact %v; want the newest", future, exact)
	}
}

func TestArgoCDIsCataloguedForEveryMinor(t *testing.T) {
	for version := range strings.FieldsSeq("2.10 2.11 2.12 2.13 2.14 3.0 3.1 3.2 3.3 3.4 3.5") {
		for _, gk := range []manifest.GroupKind{manifest.Application, manifest.ApplicationSet, manifest.AppProject} {
			if releases, exact := lookUp(gk.String()+"/v1alpha1", version); len(releases) != 1 || !exact {
				t.Errorf("%s in %s: %d releases, exact %v", gk, version, len(releases), exact)
			}
		}
	}
}

func TestEqualSchemasAreOnePointer(t *testing.T) {
	var specs [8]*schema.Schema
	var group sync.WaitGroup
	for i := range specs {
		group.Go(func() {
			releases, _ := lookUp("cert-manager.io/"+[]string{"Issuer", "ClusterIssuer"}[i%2]+"/v1", "1.18.0")
			specs[i] = releases[0].Schema.Field("spec").Field("vault")
		})
	}
	group.Wait()
	if specs[0] == nil || len(slices.Compact(specs[:])) != 1 {
		t.Error("Issuer and ClusterIssuer do not share a subtree")
	}
}

// TestDataIsSound is what lets the package treat an error in its data as impossible.
func TestDataIsSound(t *testing.T) {
	for gk, kind := range kinds() {
		if !product(t, kind.Product).Serves(gk) {
			t.Errorf("%s does not serve %s", kind.Product, gk)
		}
	}
	size := 0
	for name, open := range histories() {
		for _, file := range []string{store.HistoryFile(name), store.ValidationFile(name)} {
			releases, err := readHistory(file).Releases()
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			text := readData(file)
			size += len(text)
			if store.HistoryText(releases) != text {
				t.Errorf("%s is not as the generator writes it", file)
			}
		}
		for api := range open().Spans {
			if kinds()[api.GroupKind].Product != name {
				t.Errorf("%s is not indexed under %s", api.GroupKind, name)
			}
		}
	}
	if size > 5<<20 {
		t.Errorf("the schemas take %d bytes, over the budget of 5 MiB", size)
	}
}

// The benchmarks do the work of a first call, which is otherwise done once.

func BenchmarkFirstKind(b *testing.B) {
	for b.Loop() {
		must(store.ReadKinds(readData(store.KindsFile)))
	}
}

func BenchmarkFirstSchemas(b *testing.B) {
	const monitor = "monitoring.coreos.com/ServiceMonitor/v1"
	for file, api := range map[string]store.API{
		store.HistoryFile("gateway-api"):            parseAPI(httpRoute),
		store.ValidationFile("gateway-api"):         parseAPI(httpRoute),
		store.HistoryFile("prometheus-operator"):    parseAPI(monitor),
		store.ValidationFile("prometheus-operator"): parseAPI(monitor),
	} {
		b.Run(file, func(b *testing.B) {
			for b.Loop() {
				history := readHistory(file)
				for _, span := range history.Spans[api] {
					must(history.Schema(span.Root))
				}
			}
		})
	}
}

func BenchmarkFirstHealth(b *testing.B) {
	for b.Loop() {
		readHealthIndices()
	}
}
