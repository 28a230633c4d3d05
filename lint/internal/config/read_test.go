package config

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/synclint/synclint/lint/internal/manifest"
)

const whole = `version: 1
root: yes
argocd: {version: 3.10, cm: {}}
kubernetesVersion: 1.30
rules: {ttl-job: off}
variables: {DAY: 2026-01-02, PORTS: {80: http}, N: 1.0, LIST: [a, null]}
clusters:
  - &first {name: a, server: "https://a"}
  - {name: b, <<: *first}
`

func TestRead(t *testing.T) {
	want := &Config{
		Version: 1, Root: true, ArgoCD: ArgoCD{Version: "3.10", CM: map[string]string{}}, KubernetesVersion: "1.30", Rules: map[string]Level{"ttl-job": Off},
		Variables: manifest.Map{"DAY": "2026-01-02", "PORTS": manifest.Map{"80": "http"}, "N": 1, "LIST": []any{"a", nil}},
		Clusters:  []Cluster{{Name: "a", Server: "https://a"}, {Name: "b", Server: "https://a"}},
	}
	for form, data := range map[string][]byte{
		"plain": []byte(whole), "between separators": []byte("---\n" + whole + "---\n"),
		"from Windows": manifest.UTF16LE.Encode([]byte(strings.ReplaceAll(whole, "\n", "\r\n"))),
	} {
		if got, err := Read("c", data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", form, got, err)
		}
	}
	for _, text := range []string{"", "# nothing yet\n", "---\n"} {
		if got, err := Read("c", []byte(text)); err != nil || !reflect.DeepEqual(got, &Config{Version: Version}) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

var faults = map[string]string{
	"exclude: []":                           `c:1:1: "version" is missing`,
	"version:":                              `c:1:9: version is empty; write version: 1`,
	"version: 2\nnew: key":                  `c:1:10: version 2 is not a format that this synclint reads; it reads version 1`,
	"version:\u00a01\n# pasted\nroot: true": `c:1:1: the file must be a map`,
	"- version: 1":                          `c:1:1: the file must be a map`,
	"version: 1\nexclud: []":                `c:2:1: unknown key "exclud"; did you mean "exclude"?`,
	"version: 1\nroots: [{path: a, valuefiles: 1}]":        `c:2:19: unknown key "roots[0].valuefiles"; did you mean "valueFiles"?`,
	"version: 1\nrepository: {elsewhere: 1}":               `c:2:14: unknown key "repository.elsewhere"; the keys here are urls, revisions`,
	"version: 1\nroot: true\nroot: false":                  `c:3:1: "root" is given twice`,
	"version: 1\nrules: {a: off, a: note}":                 `c:2:17: "rules.a" is given twice`,
	"version: 1\nvariables: {a: 1, a: 2}":                  `c:2:19: "variables.a" is given twice`,
	"version: 1\nrules: {a: warnin}":                       `c:2:12: rules.a must be one of error, warning, note, off; did you mean "warning"?`,
	"version: 1\nexclude: a\nroot: maybe":                  "c:2:10: exclude must be a list\nc:3:7: root must be true or false",
	"version: 1\nroots: [{path: }]":                        `c:2:9: "roots[0].path" is missing`,
	"version: 1\nignore:\n-\n":                             `c:3:2: ignore[0] is empty`,
	"version: 1\nignore: [{reason: x}]":                    `c:2:10: ignore[0]: give at least one of rule, path, application and resource`,
	"version: 1\nignore: [{rule: a, expires: 2027-02-30}]": `c:2:10: ignore[0]: expires must be a date such as 2027-03-31, not "2027-02-30"`,
	"version: 1\nenforce: [a]\nrules: {a: off}":            `c:1:1: the rule a is under enforce, so rules cannot turn it off`,
	"version: 1\nsources: [{url: a}]":                      `c:2:11: sources[0]: give either folder or mirror`,
	"version: 1\nexclude: ['[']":                           `c:1:1: "[" is not a valid glob`,
	"version: 1\n\troot: true":                             `c:2: found a tab character that violates indentation`,
	"version: 1\n---\nroot: true":                          `c:2: the configuration must be one YAML document`,
}

func TestFaultsHaveAPlaceAndACure(t *testing.T) {
	for text, want := range faults {
		if _, err := Read("c", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestGlobOfManyAlternativesIsRefused(t *testing.T) {
	for groups, want := range map[int]bool{9: false, 10: true} {
		_, err := Read("c", []byte("version: 1\nignore: [{path: '"+strings.Repeat("{*,*}", groups)+"'}]"))
		if refused := err != nil && strings.Contains(err.Error(), "limit of 1000 alternatives"); refused != want {
			t.Errorf("%d groups: %v", groups, err)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	var document any
	compiler := jsonschema.NewCompiler()
	if err := json.Unmarshal(JSONSchema(), &document); err != nil || compiler.AddResource("schema.json", document) != nil {
		t.Fatal("the schema is not JSON", err)
	}
	schema := compiler.MustCompile("schema.json")
	for _, text := range []string{
		`{"version": 1, "roots": [{"path": "a", "values": {"b": [1]}}], "rules": {"a": "off"}}`, `{"version": 1, "kubernetesVersion": 1.33}`,
		`{}`, `{"version": 2}`, `{"version": 1, "rots": []}`, `{"version": 1, "roots": [{}]}`, `{"version": 1, "platform": "other"}`,
	} {
		value, _ := manifest.FromJSON([]byte(text))
		if _, err := Read("c", []byte(text)); (err == nil) != (schema.Validate(value) == nil) {
			t.Errorf("%s: the reader says %v, the schema %v", text, err, schema.Validate(value))
		}
	}
}

func TestMatchesPath(t *testing.T) {
	for pattern, want := range map[string]bool{"a": true, "/a/": true, "a/*": true, "**/c.yaml": true, "*/b": true, "b": false, "a/b/c": false, "*.yaml": false} {
		if MatchesPath(pattern, "a/b/c.yaml") != want {
			t.Errorf("%q: want %t", pattern, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(whole)
	f.Add("version: 1\ncatalogue: {mutators: [{id: a}], hazards: [{id: a}], products: [{name: a, charts: [{name: b}]}]}")
	for text := range faults {
		f.Add(text)
	}
	place := regexp.MustCompile(`^c:[1-9]\d*:`)
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Read("c", []byte(text))
		if err != nil {
			if !place.MatchString(err.Error()) {
				t.Fatalf("no place in %q", err)
			}
			return
		}
		if _, err := manifest.Object(config.Variables).MarshalBinary(); err != nil || config.Version != Version {
			t.Fatalf("accepted %+v: %v", config, err)
		}
	})
}
