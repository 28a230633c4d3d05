package catalogue

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func product(t *testing.T, name string) Product {
	t.Helper()
	at := slices.IndexFunc(products(), func(p Product) bool { return p.Name == name })
	if at < 0 {
		t.Fatalf("no product is named %s", name)
	}
	return products()[at]
}

func TestProductsAreWellFormed(t *testing.T) {
	kebab := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	names, servers := map[string]bool{}, map[string]string{}
	for _, p := range Products() {
		if !kebab.MatchString(p.Name) || p.Title == "" || names[p.Name] {
			t.Errorf("%q: the name is malformed or repeated, or the title is missing", p.Name)
		}
		names[p.Name] = true
		for _, kind := range p.Kinds {
			if other := servers[kind] + servers[manifest.GroupOf(kind)]; other != "" {
				t.Errorf("%s is served by %s and %s", kind, other, p.Name)
			}
			servers[kind] = p.Name
		}
		for _, c := range p.Charts {
			if !slices.Contains([]string{CRDsNone, CRDsTemplates, CRDsDirectory, CRDsRuntime}, c.CRDs) ||
				c.OffByDefault && len(c.Switches) == 0 || c.SameVersion && c.Versions != "" {
				t.Errorf("chart %s contradicts itself", c.Name)
			}
			if err := c.Versions.Validate(); err != nil {
				t.Errorf("chart %s: %v", c.Name, err)
			}
			for _, crd := range c.Oversized {
				if _, err := semver.NewConstraint(crd.Charts); err != nil || crd.Bytes <= 262144 {
					t.Errorf("chart %s: %+v: %v", c.Name, crd, err)
				}
			}
		}
	}
}

// A user's entries are decoded by JSON tags, and the built-in ones by YAML tags.
func TestProductsReadTheSameAsJSON(t *testing.T) {
	value, err := manifest.Parse(productsYAML)
	if err != nil {
		t.Fatal(err)
	}
	var decoded []Product
	if err := json.Unmarshal(manifest.JSON(value), &decoded); err != nil || !reflect.DeepEqual(decoded, Products()) {
		t.Errorf("the products differ: %v", err)
	}
}

func TestServes(t *testing.T) {
	for _, c := range []struct {
		product, group, kind string
		want                 bool
	}{
		{"argo-cd", "argoproj.io", "Application", true},
		{"argo-cd", "argoproj.io", "Rollout", false},
		{"cert-manager", "cert-manager.io", "Anything", true},
		{"cert-manager", "trust.cert-manager.io", "Bundle", false},
		{"cert-manager", "", "cert-manager.io", false},
		{"rabbitmq", "rabbitmq.com", "Queue", false},
	} {
		if got := product(t, c.product).Serves(manifest.GroupKind{Group: c.group, Kind: c.kind}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func BenchmarkFirstProducts(b *testing.B) {
	for b.Loop() {
		readProducts()
	}
}
