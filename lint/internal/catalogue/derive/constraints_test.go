package derive

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

func validatedPolicy(t *testing.T, data string) *schema.Schema {
	t.Helper()
	releases, err := loadReleases(filepath.Join(data, store.ValidationFile("kyverno")))
	if err != nil {
		t.Fatal(err)
	}
	return releases[0].Schemas[store.API{GroupKind: manifest.GroupKind{Group: "kyverno.io", Kind: "Policy"}, Version: "v1"}]
}

func TestANewConstraintIsNoNewShape(t *testing.T) {
	data := t.TempDir()
	generate(t, data, "1.0.0", crdFile(t, "kyverno.io", "Policy", "size: {maximum: 1}"))
	generate(t, data, "1.1.0", crdFile(t, "kyverno.io", "Policy", "size: {maximum: 2}"))
	for file, want := range map[string]int{store.HistoryFile("kyverno"): 1, store.ValidationFile("kyverno"): 2} {
		if got := strings.Count(read(t, data, file), "serves "); got != want {
			t.Errorf("%s has %d schemas, want %d", file, got, want)
		}
	}
}

func TestWhatEitherChannelAcceptsIsAccepted(t *testing.T) {
	for _, c := range []struct{ standard, experimental, want string }{
		{"{enum: [a, b]}", "{enum: [c, a]}", `{"enum":["a","b","c"]}`},
		{"{enum: [a], maxLength: 1}", "{maxLength: 2}", `{"maxLength":2}`},
		{"{required: [a, b]}", "{required: [c, b]}", `{"required":["b"]}`},
		{"{required: [a]}", "{required: [b]}", "null"},
		{"{minimum: 2, maximum: 3, exclusiveMaximum: true}", "{minimum: 1, maximum: 2}", `{"minimum":1,"maximum":3}`},
		{"{pattern: a, format: uri, multipleOf: 2}", "{pattern: b, format: uri, multipleOf: 3}", `{"format":"uri"}`},
		{"{minItems: 1}", "{}", "null"},
	} {
		data := t.TempDir()
		standard := crdFile(t, "kyverno.io", "Policy", "both: "+c.standard)
		experimental := crdFile(t, "kyverno.io", "Policy", "added: {minItems: 1}, both: "+c.experimental)
		generate(t, data, "1.0.0", "-experimental", experimental, standard)

		spec := validatedPolicy(t, data).Field("spec")
		if got := string(manifest.JSON(spec.Field("both").Constraints)); got != c.want {
			t.Errorf("%s or %s: got %s, want %s", c.standard, c.experimental, got, c.want)
		}
		if spec.Field("added").Constraints == nil {
			t.Error("an experimental field has lost its constraints")
		}
	}
}

func TestStatusIsNeverRequired(t *testing.T) {
	data := t.TempDir()
	crd := crdFile(t, "kyverno.io", "Policy", "")
	write(t, crd, strings.Replace(read(t, "", crd), "description: prose", "required: [status, spec]", 1))
	generate(t, data, "1.0.0", crd)
	if got := string(manifest.JSON(validatedPolicy(t, data).Constraints)); got != `{"required":["spec"]}` {
		t.Errorf("got %s", got)
	}
}
