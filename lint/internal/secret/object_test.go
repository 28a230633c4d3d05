package secret

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func parsed(t *testing.T, text string) manifest.Map {
	t.Helper()
	body, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestMaskDiffHidesSecretsAndNothingElse(t *testing.T) {
	var known Values
	known.AddObject(manifest.Object{"stringData": manifest.Map{"a": "known-hunter2"}})
	for _, text := range []string{
		"env: [{name: DB_PASSWORD, value: hunter2}, {name: MODE, value: shown}]",
		"a: 'postgres://shown:hunter2@db/shop'",
		"a: 'https://shown.example.com/a?sig=hunter2'",
		"args: [--mode=shown, --password=hunter2, --token, hunter2]",
		"args: [--token, --shown]",
		"auth: {apiKey: hunter2, existingSecret: shown}",
		"secrets: [{name: shown, a: hunter2}]",
		`values: "user: shown\ndb:\n  password: hunter2\n"`,
		`patch: "kind: Secret\nmetadata: {name: shown}\nstringData:\n  a: hunter2\n"`,
		"patch: [{op: add, path: /data/a, value: hunter2}, {path: /spec, value: shown}]",
		"extra: [{kind: Secret, metadata: {name: shown}, dta: {a: hunter2}}, {kind: Secret, data: {a: hunter2}}]",
		"valuesObject: {dsn: known-hunter2, mode: shown}",
	} {
		live, desired := MaskDiff(manifest.GroupKind{}, parsed(t, text), parsed(t, text), &known)
		got := string(manifest.JSON(live))
		if strings.Contains(got, planted) || !strings.Contains(got, "shown") || !manifest.Equal(live, desired) {
			t.Errorf("%s becomes %s and %s", text, got, manifest.JSON(desired))
		}
	}
}

func TestMaskDiffKeepsADifference(t *testing.T) {
	live, desired := MaskDiff(manifest.GroupKind{}, parsed(t, "{token: one, password: same}"), parsed(t, "{token: two, password: same}"), nil)
	got := string(manifest.JSON([]any{live, desired}))
	if want := `[{"password":"***","token":"*** (another value)"},{"password":"***","token":"***"}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"https://me:hunter2@host/a and https://hunter2@host": "https://host/a and https://host",
		"amqp://me:hunter2@host":                             "amqp://me:***@host",
		"ssh://git@host:22/a, oci://host:5000/a@sha256:1":    "ssh://git@host:22/a, oci://host:5000/a@sha256:1",
		"https://host/a?ref=main&token=hunter2":              "https://host/a?ref=main&token=***",
	} {
		if got := Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
