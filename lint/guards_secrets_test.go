package lint_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// filesBelow returns the content of each file below a folder, by its path.
func filesBelow(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	succeed(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = os.ReadFile(name)
		}
		return err
	}))
	return files
}

func TestNoSecretIsShownOrStored(t *testing.T) {
	const (
		planted  = "zq7Xhunter2Kw9"
		header   = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n"
		template = header + "data:\n  url: {{ .Values.db.dsn | b64enc }}\n"
		values   = "db: {dsn: PLAIN}\n"
	)
	chart := func(values, second string) fileSet {
		return fileSet{"app/Chart.yaml": chartYAML, "app/values.yaml": values, "app/templates/secret.yaml": template, "app/templates/second.yaml": second}
	}
	inline := func(block, second string) fileSet {
		files := chart("db: {dsn: none}", second)
		files["subject.yaml"] = subjectWith("helm: " + block)
		return files
	}
	ignoring := func(entry string) fileSet {
		return fileSet{"app/a.yaml": header + "stringData: {a: PLAIN}\n", "subject.yaml": fixture.Application("subject", "app") + "  ignoreDifferences: [" + entry + "]\n"}
	}
	project := "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: strict, namespace: argocd}\nspec: {destinations: [{server: '*', namespace: '*'}]}\n---\n"
	// PLAIN stands for the value, and BASE64 for its encoding. Each case has a finding or gap that could quote it.
	for name, files := range map[string]fileSet{
		"not base64":            {"app/a.yaml": header + "data:\n  a: PLAIN!\n"},
		"misspelt key":          {"app/a.yaml": header + "stringdta: {a: PLAIN}\n"},
		"not indented":          {"app/a.yaml": header + "data:\na: BASE64\n"},
		"syntax error":          {"app/a.yaml": header + "stringData:\n  a: PLAIN: b\n"},
		"taken for an alias":    {"app/a.yaml": header + "stringData:\n  a: *PLAIN\n"},
		"broken block":          {"app/a.yaml": header + "stringData:\n  a: |\n    one\n PLAIN\n"},
		"one line of JSON":      {"app/a.json": `{"apiVersion":"v1","data":{"a":"BASE64"},"kind":"Secret","metadata":{"name":"a"},"typ":"b"}`},
		"broken JSON":           {"app/a.json": "{\"kind\":\"Secret\",\n\"stringData\":{\n\"a\":PLAIN}}"},
		"twice in a list":       {"app/a.yaml": "apiVersion: v1\nkind: List\nitems:\n" + strings.Repeat("- {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: BASE64}}\n", 2)},
		"anchored elsewhere":    {"app/a.yaml": header + "x: &x PLAIN\nstringData: {a: *x}\n"},
		"jq error":              ignoring(`{kind: Secret, jqPathExpressions: [.data.a.b, 'error(.data.a)']}`),
		"literal":               {"app/kustomization.yaml": "secretGenerator:\n- name: a\n  literals:\n  - PLAIN\n"},
		"literals in flow":      {"app/kustomization.yaml": "secretGenerator: [{name: a, literals: [a=PLAIN, a=PLAIN]}]\n"},
		"literals as a string":  {"app/kustomization.yaml": "secretGenerator:\n- name: a\n  literals: a=PLAIN\n"},
		"env file":              {"app/kustomization.yaml": "secretGenerator: [{name: a, envs: [db.txt]}]\n", "app/db.txt": "A=PLAIN\xff\n"},
		"patch without target":  {"app/kustomization.yaml": "patches: [{path: a.yaml}]\n", "app/a.yaml": header + "stringData: {a: PLAIN}\n"},
		"inline patch":          {"app/kustomization.yaml": "resources: [a.yaml]\npatches:\n- target: {kind: Secret}\n  patch: |\n    - {op: add, path: /data/a, value: PLAIN!}\n", "app/a.yaml": header + "data: {}\n"},
		"resource without name": {"app/kustomization.yaml": "resources: [a.yaml]\n", "app/a.yaml": "apiVersion: v1\nkind: Secret\nstringData: {a: PLAIN}\n"},
		"template fails":        chart(values, `{{ fail (printf "bad %s %s" .Values.db.dsn (b64enc .Values.db.dsn)) }}`),
		"template type error":   chart(values, `{{ range .Values.db.dsn }}{{ end }}`),
		"template dumps values": chart("auth: {password: PLAIN}\ndb: {dsn: x}", `{{ fail (toJson .Values) }}`),
		"literal in template":   chart(values, header+"stringData:\n  a: {{ nothing \"PLAIN\" }}\n"),
		"broken values":         chart("db:\n  dsn: PLAIN: b\n", ""),
		"values of wrong type":  chart("PLAIN", ""),
		"line of values":        chart("{db: {dsn: PLAIN}, extra: {imutable: true, other: 1}}\n", configMap+"{{ toYaml .Values.extra }}\n"),
		"inline values":         inline("{valuesObject: {db: {dsn: PLAIN}}, skipCrd: true}", ""),
		"inline values fail":    inline("{valuesObject: {db: {dsn: PLAIN}}}", "{{ fail .Values.db.dsn }}"),
		"parameter":             inline("{parameters: [{name: db.dsn, value: PLAIN}]}", "{{ fail .Values.db.dsn }}"),
		"Jsonnet":               {"app/a.jsonnet": "{\n  kind: 'Secret',\n  stringData: {\n    a: 'PLAIN' - 1,\n  },\n}\n"},
		"generator parameter":   {"subject.yaml": strings.NewReplacer("spec:\n  gen", "spec:\n  goTemplate: true\n  gen", "{{a}}-{{b}}", "{{ fail .token }}").Replace(applicationSet("list: {elements: [{token: PLAIN}]}"))},
		"login in a URL":        {"subject.yaml": project + strings.NewReplacer("project: default", "project: strict", fixture.URL, "https://me:PLAIN@git.example.com/other.git").Replace(fixture.Application("subject", "app"))},
		"token in a URL":        {"app/kustomization.yaml": "resources: ['https://PLAIN@git.example.com/a/b.git//c', 'https://files.example.com/a.yaml?token=PLAIN']\n"},
	} {
		t.Run(name, func(t *testing.T) {
			encoded := base64.StdEncoding.EncodeToString([]byte(planted))
			repository := besideWitness(t, nil)
			for file, text := range files {
				repository.Put(t, file, strings.NewReplacer("PLAIN", planted, "BASE64", encoded).Replace(text))
			}
			config, log := repository.Config(t), &sync.Map{}
			config.CacheDir, config.Timing = t.TempDir(), func(stage string, _ time.Duration) { log.Store(stage, true) }
			result := runWitnessed(t, config)
			if isFullyChecked(result) && !slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return !slices.Contains(f.Applications, "witness") }) {
				t.Fatal("nothing is reported that could show the value")
			}
			written := filesBelow(t, config.CacheDir)
			for stage := range log.Range {
				written["log"] = fmt.Append(written["log"], stage)
			}
			for _, format := range report.Formats() {
				var text bytes.Buffer
				succeed(t, report.Write(&text, format, result, report.Options{Notes: true}))
				written[format] = text.Bytes()
			}
			// Libraries shorten what they quote, and print bytes as numbers.
			for _, form := range []string{planted[:7], encoded[:8], strings.Trim(fmt.Sprintf("%d", []byte(planted[:7])), "[]")} {
				for place, text := range written {
					if at := bytes.Index(text, []byte(form)); at >= 0 {
						t.Fatalf("%s has the value: %q", place, text[max(0, at-200):min(len(text), at+50)])
					}
				}
			}
		})
	}
}

func TestACommonWordAsASecretLeavesOurWordsWhole(t *testing.T) {
	result := runGoRules(t, fixture.Parse(t, `app web
-- web/Chart.yaml --
`+chartYAML+`
-- web/values.yaml --
password: value
size: large
-- web/values.schema.json --
{"properties": {"size": {"type": "integer"}}}
`).Config(t))
	if len(result.Findings) != 1 || !strings.Contains(result.Findings[0].Message, "the values break the schema") {
		t.Errorf("got %+v", result.Findings)
	}
}
