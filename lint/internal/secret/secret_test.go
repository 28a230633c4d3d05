package secret

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

const planted = "hunter2"

var files = []struct{ name, text, want string }{
	{"a.yaml", "kind: Secret\nmetadata: {name: db}\ndata:\n  a: hunter2\n\n# b: hunter2\n  c: |\n    x: hunter2\ntype: Opaque",
		"kind: Secret\nmetadata: {name: db}\ndata:\n  a: ***\n\n***\n  c: |\n    ***\ntype: Opaque"},
	{"a.yaml", "data:\n  a: shown\nkind: ConfigMap\n---\ndata: {a: hunter2}\nkind: 'Secret' # last", "data:\n  a: shown\nkind: ConfigMap\n---\ndata: ***\nkind: 'Secret' # last"},
	{"a.yaml", "kind: Secret\ndta: {a: hunter2}\nb: hunter2\n-----BEGIN\nhunter2==", "kind: Secret\ndta: ***\nb: ***\n***\n***"},
	{"a.yaml", "kind: Secret\r\ndata:\r\n  a: hunter2\r\n", "kind: Secret\ndata:\n  a: ***\n"},
	{"a.yaml", "kind: List\nitems:\n- data:\n    a: hunter2\n  kind: Secret", "kind: List\nitems:\n- data:\n    a: ***\n  kind: Secret"},
	{"a.json", `{"data":{"a":"hunter2"},"kind":"Secret"}`, `{"data":***`},
	{"a.json", "{\n \"kind\": \"Secret\",\n \"data\": {\n  \"a\": \"hunter2\"\n }\n}", "{\n \"kind\": \"Secret\",\n \"data\": {\n  \"a\": ***\n }\n}"},
	{"a.json", "{\"kind\": \"Secret\", \"data\": {\n\"a\": \"hunter2\"\n},\n\"type\": \"a\"}", "{\"kind\": \"Secret\", \"data\": {\n\"a\": ***\n},\n\"type\": \"a\"}"},
	{"a.yaml", "{kind: Secret, token: hunter2, data: {}}", "{kind: Secret, token: ***"},
	{"kustomization.yaml", "secretGenerator:\n- name: db\n  literals:\n  - a=hunter2\n  - hunter2\n- name: other", "secretGenerator:\n- name: db\n  literals:\n  - a=***\n  - ***\n- name: other"},
	{"patch.yaml", "- op: add\n  path: /data/a\n  value: hunter2\n- path: /spec\n  value: shown", "- op: add\n  path: /data/a\n  value: ***\n- path: /spec\n  value: shown"},
	{"values.yaml", "db:\n  adminPassword:\n    hunter2\n  existingSecret: shown\n  bypass: shown", "db:\n  adminPassword:\n    ***\n  existingSecret: shown\n  bypass: shown"},
	{"values.yaml", "- token: one\n    hunter2\n  user: shown", "- token: ***\n    ***\n  user: shown"},
	{"values.yaml", "secrets:\n  a: hunter2\n  on: false\nb: shown", "secrets:\n  a: ***\n  on: false\nb: shown"},
	{"values.yaml", "- name: DB_PASS\n  value: hunter2\n- value: shown\n- value: hunter2\n  name: api.key\n- {value: hunter2, name: TOKEN}",
		"- name: DB_PASS\n  value: ***\n- value: shown\n- value: ***\n  name: api.key\n- {value: ***"},
	{"values.yaml", "a: postgres://app:hunter2@db\nb: https://hunter2@host\nc: ssh://git@host", "a: postgres://app:***\nb: https://***\nc: ssh://git@host"},
	{"a.yaml", "- secret:\n    name: shown\n    a: hunter2", "- secret:\n    name: shown\n    a: ***"},
	{"templates/a.yaml", "kind: Secret\ndata:\n  {{ $k }}: {{ $v }}\n  name: hunter2", "kind: Secret\ndata:\n  {{ $k }}: {{ $v }}\n  name: ***"},
	{"a.yaml", "a: https://host/a?ref=b&sig=hunter2", "a: https://host/a?ref=b&sig=***"},
	{"app/db.env", "A=hunter2\nhunter2", "A=***\n***"},
	{"templates/a.yaml", "kind: Secret\ndata:\n{{- if .Values.a }}\n  a: {{ .Values.a }}\n  b: {{ \"hunter2\" }}\n  c: {{ .x }}hunter2{{ .y }}",
		"kind: Secret\ndata:\n{{- if .Values.a }}\n  a: {{ .Values.a }}\n  b: ***\n  c: ***"},
}

func maskAll(name, text string) string {
	lines := manifest.Lines([]byte(text))
	masked := make([]string, len(lines))
	for i := range lines {
		masked[i] = NewLines(name, lines).At(i + 1)
	}
	return strings.Join(masked, "\n")
}

func TestLines(t *testing.T) {
	for _, c := range files {
		if got := maskAll(c.name, c.text); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestLongSecretIsMaskedToItsEnd(t *testing.T) {
	for _, text := range []string{"data:\n" + strings.Repeat("  a: hunter2\n", 300) + "kind: Secret", "a: b\nprivateKey: |\n" + strings.Repeat("  hunter2\n", 300)} {
		if got := maskAll("a.txt", text); strings.Count(got, Mask) != 300 {
			t.Errorf("%d of 300 lines are masked", strings.Count(got, Mask))
		}
	}
}

func TestValuesThatDoNotParseAreAllMasked(t *testing.T) {
	if got := maskAll("values.yaml", "dsn: hunter2: x"); got != "dsn: ***" {
		t.Error(got)
	}
}

func TestRedact(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(planted))
	template := File{"templates/s.yaml", []byte("kind: Secret\nmetadata: {name: {{ .Values.label }}}\ndata:\n  a: {{ .Values.db.dsn | b64enc }}")}
	for name, collect := range map[string]func(*Values){
		"data": func(v *Values) {
			v.AddFiles(File{"a.yaml", []byte("kind: Secret\ndata:\n  a: " + encoded + " # note")})
		},
		"flow":         func(v *Values) { v.AddFiles(File{"a.yaml", []byte("kind: Secret\nstringData: {b: x, a: 'hunter2'")}) },
		"escapes":      func(v *Values) { v.AddFiles(File{"a.yaml", []byte(`token: "hunter\x32"`)}) },
		"a reference":  func(v *Values) { v.AddFiles(File{"a.yaml", []byte("secret:\n  name: shown\n  value: hunter2")}) },
		"chart values": func(v *Values) { v.AddFiles(File{"values.yaml", []byte("label: shown\ndb: {dsn: hunter2}")}, template) },
		"parameter": func(v *Values) {
			v.AddFiles(template)
			v.AddMap(manifest.Map{"parameters": []any{manifest.Map{"name": "db.dsn", "value": planted}, manifest.Map{"name": "label", "value": "shown"}}})
		},
		"env file": func(v *Values) {
			v.AddFiles(File{"a/kustomization.yaml", []byte("secretGenerator: [{envs: [db]}]")}, File{"a/db", []byte("name=hunter2")}, File{"db", []byte("A=shown")})
		},
		"inline values": func(v *Values) { v.AddMap(manifest.Map{"values": "password: hunter2"}) },
		"URL":           func(v *Values) { v.AddMap(manifest.Map{"url": "amqp://shown:hunter2@host"}) },
		"object":        func(v *Values) { v.AddObject(manifest.Object{"data": manifest.Map{"a": encoded}}) },
	} {
		var values Values
		collect(&values)
		if got := values.Redact("shown hunter2 " + encoded + " `hunte...` [104 117 110 116]"); got != "shown *** *** *** ***" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestASchemaHoldsNoSecret(t *testing.T) {
	var values Values
	values.AddFiles(File{"crd.yaml", []byte("secret:\n  properties:\n    a: {type: string}")})
	if got := values.Redact("not a string"); got != "not a string" {
		t.Error(got)
	}
}

func FuzzMask(f *testing.F) {
	for _, c := range files {
		f.Add(c.name, c.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		lines := manifest.Lines([]byte(text))
		for i, line := range lines {
			if masked := NewLines(name, lines).At(i + 1); !strings.HasPrefix(line, strings.TrimRight(masked, "*")) {
				t.Fatalf("%q became %q", line, masked)
			}
		}
		var values Values
		values.AddFiles(File{name, []byte(text + "\n---\nkind: Secret\ndata:\n  a: " + planted)})
		if got := values.Redact(planted); strings.Contains(got, planted) {
			t.Fatal(got)
		}
	})
}
