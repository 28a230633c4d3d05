package catalogue

import (
	"regexp"
	"slices"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

func TestConstraints(t *testing.T) {
	const (
		certificate = "cert-manager.io/Certificate/v1"
		monitor     = "monitoring.coreos.com/ServiceMonitor/v1"
	)
	for _, c := range []struct{ api, version, path, want string }{
		{certificate, "1.18.0", "spec", `{"required":["issuerRef","secretName"]}`},
		{certificate, "1.18.0", "spec.privateKey.algorithm", `{"enum":["RSA","ECDSA","Ed25519"]}`},
		{httpRoute, "1.4.1", "spec.rules[].backendRefs[].port", `{"format":"int32","minimum":1,"maximum":65535}`},
		{httpRoute, "1.1.0", "spec.rules[].matches", `{"maxItems":8}`},
		{httpRoute, "1.2.0", "spec.rules[].matches", `{"maxItems":64}`},
		{monitor, "0.52.0", "spec.endpoints[].interval", "null"},
		{monitor, "0.86.2", "spec.endpoints[].scheme", `{"enum":["http","https"]}`},
	} {
		api := parseAPI(c.api)
		releases, _ := ValidationSchemas(api.GroupKind, api.Version, semver.MustParse(c.version))
		if got := string(manifest.JSON(follow(releases[0].Schema, c.path).Constraints)); got != c.want {
			t.Errorf("%s of %s in %s: got %s, want %s", c.path, c.api, c.version, got, c.want)
		}
	}
}

// twins compares the schemas of the two histories, each pair of nodes once.
type twins struct {
	*testing.T
	seen map[[2]*schema.Schema]bool
}

func (t twins) compare(shape, validation *schema.Schema) {
	pair := [2]*schema.Schema{shape, validation}
	if t.seen[pair] || shape == nil && validation == nil {
		return
	}
	t.seen[pair] = true
	if shape == nil || validation == nil || len(shape.Properties) != len(validation.Properties) {
		t.Fatal("their fields differ")
	}
	if shape.Constraints != nil || ownFacts(*shape) != ownFacts(*validation) {
		t.Fatalf("%s, with constraints %v, is not %s", ownFacts(*shape), shape.Constraints, ownFacts(*validation))
	}
	if validation.Constraints != nil {
		if _, err := regexp.Compile(validation.Constraints.Pattern); err != nil {
			t.Error(err)
		}
	}
	t.compare(shape.Items, validation.Items)
	t.compare(shape.Values, validation.Values)
	for name, field := range shape.Properties {
		t.compare(field, validation.Properties[name])
	}
}

func ownFacts(s schema.Schema) string {
	s.Properties, s.Items, s.Values, s.Constraints = nil, nil, nil, nil
	return string(manifest.JSON(s))
}

func TestValidationSchemasOnlyAddConstraints(t *testing.T) {
	isSameRelease := func(a, b store.Release) bool {
		hasSameMarks := a.Recent == b.Recent && a.Approximate == b.Approximate
		return a.Version.Equal(b.Version) && hasSameMarks && len(a.Schemas) == len(b.Schemas)
	}
	for name, open := range histories() {
		t.Run(name, func(t *testing.T) {
			shapes := must(open().Releases())
			validated := must(validations()[name]().Releases())
			if !slices.EqualFunc(shapes, validated, isSameRelease) {
				t.Fatal("their releases differ")
			}
			both := twins{t, map[[2]*schema.Schema]bool{}}
			for i, release := range shapes {
				for api, shape := range release.Schemas {
					both.compare(shape, validated[i].Schemas[api])
				}
			}
		})
	}
}
