package rego

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

const service = `app web
-- web/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
    - port: 80
`

// header takes six lines, so that a policy's code begins on line 7.
func header(id, input string) string {
	return fmt.Sprintf("# METADATA\n# title: A test.\n# custom:\n#   id: %s\n#   input: %s\npackage p.%s\n", id,
		input, strings.ReplaceAll(id, "-", "_"))
}

func withPolicy(t testing.TB, archive, code string) *fixture.Repository {
	t.Helper()
	repository := fixture.Parse(t, archive)
	repository.Put(t, "p/mine.rego", header("mine", applicationInput)+code)
	return repository
}

func lintWith(t testing.TB, repository *fixture.Repository, cache string, limits limits) (*lint.Result, error) {
	t.Helper()
	rules, err := load(lint.FilesIn(repository.Dir), []string{"p"}, limits)
	if err != nil {
		return nil, err
	}
	config := repository.Config(t)
	config.CacheDir = cache
	return lint.Run(t.Context(), config, rules)
}

func findings(t testing.TB, repository *fixture.Repository, cache string) []lint.Finding {
	t.Helper()
	result, err := lintWith(t, repository, cache, defaultLimits)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

const showInput = `report contains {"object": input.application.manifest.id, "message": json.marshal(input)}`

// The input is a promise: keys may be added here, but none may change.
func TestInput(t *testing.T) {
	found := findings(t, withPolicy(t, service+"-- .synclint.yaml --\nversion: 1\nargocd: {version: \"3.2\"}\n", showInput), "")
	var got, want map[string]map[string]any
	if err := json.Unmarshal([]byte(found[0].Message), &got); err != nil {
		t.Fatal(err)
	}
	delete(got["application"]["manifest"].(map[string]any), "body")
	delete(got["application"]["cluster"].(map[string]any), "id")
	if err := json.Unmarshal([]byte(`{"application": {
		"name": "web", "kind": "Application", "parents": [], "children": [], "argocd_version": [3, 2], "coverage": "full",
		"cluster": {"name": "in-cluster", "server": "https://kubernetes.default.svc"},
		"automated": true, "self_heal": true, "server_side_diff": false,
		"manifest": {"id": 0, "group": "argoproj.io", "kind": "Application", "namespace": "argocd", "name": "web",
			"hook": false, "applied": true, "wave": 0},
		"objects": [{"id": 1, "group": "", "kind": "Service", "namespace": "web", "name": "web", "hook": false, "applied": true, "wave": 0,
			"body": {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
				"spec": {"ports": [{"port": 80}]}}}]}}`), &want); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestInputHasNoSecretsOrSchemas(t *testing.T) {
	repository := withPolicy(t, `app web
-- web/all.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: a
  annotations: {kubectl.kubernetes.io/last-applied-configuration: hidden}
data: {first: hidden}
stringData: {second: hidden}
---
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: b}
objects: [{kind: Secret, stringData: {third: hidden}}, {kind: Secret, data: hidden}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  versions: [{name: v7, schema: {openAPIV3Schema: {type: object, description: hidden}}}]
`, showInput)
	repository.Put(t, "p/fleet.rego", header("fleet", fleetInput)+`report contains {"object": 0, "message": json.marshal(input)}`)
	found := findings(t, repository, "")
	if len(found) != 2 {
		t.Fatalf("findings: %v", found)
	}
	for _, f := range found {
		if strings.Contains(f.Message, "hidden") {
			t.Errorf("%s sees too much: %s", f.Rule, f.Message)
		}
		for _, kept := range []string{`"first":"***"`, `"second":"***"`, `"third":"***"`, `"v7"`} {
			if !strings.Contains(f.Message, kept) {
				t.Errorf("%s does not see %s", f.Rule, kept)
			}
		}
	}
}

func TestResultBecomesAReport(t *testing.T) {
	repository := withPolicy(t, service, `report contains {
	"object": input.application.objects[0].id, "field": ["spec", "ports", 0, "port"], "message": "{apps} is wrong", "label": "here",
	"remedy": "mend it", "severity": "error", "effect": "sync-fails", "cause": "port",
	"related": [{"object": input.application.manifest.id, "field": "/spec/project", "message": "there"}],
}`)
	found := findings(t, repository, "")
	if len(found) != 1 || len(found[0].Related) != 1 {
		t.Fatalf("findings: %+v", found)
	}
	f := found[0]
	got := fmt.Sprintln(f.Location.Path, f.Location.Line, f.Fields, f.Message, f.Label, f.Remedy, f.Severity,
		f.Effect, f.Related[0].Path, f.Related[0].Line)
	if want := "web/service.yaml 6 [/spec/ports/0/port] web is wrong here mend it error sync-fails roots/web.yaml 5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEditsKeepTheirTypes(t *testing.T) {
	var found result
	if err := json.Unmarshal([]byte(`{"Body": {"object": 0, "unsafe": true,
		"edits": [{"action": "set", "field": ["a/b", 1], "value": {"n": [2, 2.5]}}]}}`), &found); err != nil {
		t.Fatal(err)
	}
	object := &lint.Object{}
	report := found.report([]subject{{object: object}})
	want := []lint.Edit{{Object: object, Field: "/a~1b/1", Action: lint.Set, Value: map[string]any{"n": []any{2, 2.5}}}}
	if !report.Unsafe || !reflect.DeepEqual(report.Edits, want) {
		t.Errorf("got %+v", report)
	}
}

func TestFleetRule(t *testing.T) {
	repository := fixture.Parse(t, `app a
app b
-- a/all.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: one}, data: {owner: ann}}
-- b/all.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: two}, data: {owner: bob}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: three}, data: {owner: ann}} # want warning[one-owner] "b shares ann with a"
-- p/fleet.rego --
`+header("one-owner", fleetInput)+`report contains {"object": y.id, "field": "/data/owner",
	"message": $"\{apps} shares {y.body.data.owner} with {a.name}"} if {
	some a in input.applications
	some b in input.applications
	a.name < b.name
	some x in a.objects
	some y in b.objects
	x.body.data.owner == y.body.data.owner
}
`)
	if mismatches := repository.Mismatches(&lint.Result{Findings: findings(t, repository, "")}); len(mismatches) > 0 {
		t.Error(mismatches)
	}
}

func TestRefusedWhenLoaded(t *testing.T) {
	mine, quiet := header("mine", applicationInput), "report contains 1 if false\n"
	cases := map[string]string{
		mine + "report contains {":                                  "p/a.rego:7: ",
		mine + "report contains x if true":                          "p/a.rego:7: var x is unsafe",
		mine + "reports contains 1":                                 "p/a.rego:1: rule mine has no report",
		mine + "report := 1":                                        "p/a.rego:7: report must be a set",
		"package a\n" + quiet:                                       "p/a.rego:2: a package with report needs METADATA",
		header("ttl-job", applicationInput) + quiet:                 "p/a.rego:1: the id ttl-job belongs to a built-in rule",
		header("Mine", applicationInput) + quiet:                    "kebab case",
		header("mine", "application/v2") + quiet:                    "input must be one of application/v1, fleet/v1",
		strings.Replace(mine, "input:", "severty:", 1) + quiet:      `did you mean "severity"?`,
		strings.Replace(mine, "input:", "effect:", 1) + quiet:       "effect must be one of",
		strings.Replace(mine, "title:", "description:", 1) + quiet:  "needs a title",
		strings.Replace(mine, "A test.", "[", 1) + quiet:            "p/a.rego:",
		mine + quiet + "#" + strings.Repeat("x", maxFileSize):       "p/a.rego is larger than the limit of 1 MiB",
		mine + quiet + "f := 1\nx if f with count as rand.intn":     "p/a.rego:9: ",
		mine + "report contains data.synclint.lib.name({}) if true": "undefined function",
	}
	// These are only compiled, never called.
	for _, call := range []string{
		`http.send({})`, `net.lookup_ip_addr("")`, `opa.runtime()`, `time.now_ns()`, `time.date([0, "Local"])`, `rand.intn("", 2)`,
		`uuid.rfc4122("")`, `json.match_schema({}, {})`, `crypto.x509.parse_and_verify_certificates("")`, `bits.lsh(1, 1)`,
	} {
		name, _, _ := strings.Cut(call, "(")
		cases[mine+"report contains "+call] = "p/a.rego:7: " + name + " is not available"
	}
	for text, want := range cases {
		_, err := Rules(fixture.Write(t, map[string]string{"p/a.rego": text}).Dir, []string{"p"})
		wantError(t, err, want)
	}
	repository := fixture.Write(t, map[string]string{
		"p/a.rego": mine + quiet, "q/b.rego": strings.Replace(mine, "p.mine", "q", 1) + quiet, "empty/README": "",
	})
	for dir, want := range map[string]string{
		"q": "q/b.rego:1: the id mine belongs to p/a.rego:1", "empty": "empty holds no .rego file", "gone": "policies: gone: ",
	} {
		_, err := Rules(repository.Dir, []string{"p", dir})
		wantError(t, err, want)
	}
	if _, err := Rules(repository.Dir, []string{"p", "./p/"}); err != nil {
		t.Errorf("a folder that is named twice: %v", err)
	}
}

func TestNoLinkLeadsOutside(t *testing.T) {
	outside := fixture.Write(t, map[string]string{"a.rego": "package a\n"})
	for link, target := range map[string]string{"p/a.rego": "a.rego", "p/more": ""} {
		repository := withPolicy(t, service, showInput)
		if err := os.Symlink(filepath.Join(outside.Dir, target), filepath.Join(repository.Dir, link)); err != nil {
			t.Skip(err)
		}
		_, err := Rules(repository.Dir, []string{"p"})
		wantError(t, err, link+": it leads outside")
	}
}

func TestFailureAtRunTime(t *testing.T) {
	for code, want := range map[string]string{
		"report contains to_number(input.application.name)": "" +
			"p/mine.rego:7: the policy failed for Application web: to_number",
		"x := input.application.name\nx := 2\nreport contains x": "" +
			"p/mine.rego:8: the policy failed for Application web: rule data.p.mine.x produced conflicting",
		"report contains synclint.closest(input.application.manifest.body, [])": "" +
			"p/mine.rego:7: the policy failed for Application web: synclint.closest",
		`report contains "text"`: "" +
			"rule mine gave a bad result for Application web: it is a string",
		`report contains {"object": 2, "message": "m"}`:                            "must be the id",
		`report contains {"object": input.application.objects[0], "message": "m"}`: "must be the id",
		`report contains {"object": 1}`:                                            `no "message"`,
		`report contains {"object": 1, "mesage": "m"}`:                             `did you mean "message"?`,
		`report contains {"object": 1, "message": 1}`:                              "message cannot be of type number",
		`report contains {"object": 1, "message": "m", "field": "spec.ports"}`:     "field must be a list",
		`report contains {"object": 1, "message": "m", "severity": "fatal"}`:       "severity must be one of",
		`report contains {"object": 1, "message": "m", "related": [{}]}`:           "related: ",
		`report contains {"object": 1, "message": "m", "edits": [{"action": ""}]}`: "action must be one of",
	} {
		_, err := lintWith(t, withPolicy(t, service, code), t.TempDir(), defaultLimits)
		wantError(t, err, want)
	}
}

const endless = `numbers_to_try := numbers.range(1, 1000)
report contains 1 if {
	some a in numbers_to_try
	some b in numbers_to_try
	some c in numbers_to_try
	some d in numbers_to_try
	a + b + c + d < 0
}`

func TestLimits(t *testing.T) {
	repository := withPolicy(t, service, endless)
	repository.Put(t, "p/before.rego", header("before", applicationInput)+showInput)
	repository.Put(t, "p/then.rego", header("then", applicationInput)+showInput)
	_, err := lintWith(t, repository, "", limits{application: time.Second, memory: 1 << 40})
	wantError(t, err, "p/mine.rego:1: for Application web, rule mine ran past the time limit of 1s")

	repository = withPolicy(t, service, "report contains count(numbers.range(1, 100000000))")
	_, err = lintWith(t, repository, "", limits{application: time.Hour, memory: 16 << 20})
	wantError(t, err, "rule mine needed more than the memory limit of 16 MiB")
}

func TestRuleThatIsOffIsNotEvaluated(t *testing.T) {
	if found := findings(t, withPolicy(t, service+"-- .synclint.yaml --\nversion: 1\nrules: {mine: \"off\"}\n",
		endless), ""); len(found) > 0 {
		t.Error(found)
	}
}

func TestWarmRunEqualsCold(t *testing.T) {
	const set = `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: set}, spec: {
generators: [{git: {repoURL: "` + fixture.URL + `", revision: main, directories: [{path: "envs/*"}]}}],
template: {metadata: {name: "{{path.basename}}"}, spec: {project: default,
   source: {repoURL: "` + fixture.URL + `", path: "{{path}}"}, destination: {name: in-cluster}}}}}`
	repository, cache := withPolicy(t, service, showInput), t.TempDir()
	repository.Put(t, "roots/set.yaml", set)
	var previous []lint.Finding
	for _, change := range [][2]string{
		{"web/more.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"},
		{"web/more.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}"},
		{"envs/dev/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"},
		{"roots/web.yaml", fixture.Application("web", "web", "prunelast=true")},
		{".synclint.yaml", "version: 1\nargocd: {version: \"3.0\"}\n"},
		{".synclint.yaml", "version: 1\nrules: {mine: \"off\"}\n"},
		{".synclint.yaml", "version: 1\nrules: {invalid-sync-option: \"off\"}\n"},
		{"p/mine.rego", header("mine", applicationInput) + strings.Replace(showInput, "(input)", "(data.helper.x)", 1)},
		{"p/helper.rego", "package helper\nx := 1\n"},
	} {
		repository.Put(t, change[0], change[1])
		texts := func(cache string) string {
			previous = findings(t, repository, cache)
			data, _ := json.Marshal(previous)
			return string(data)
		}
		before, _ := json.Marshal(previous)
		cold := texts("")
		if cold == string(before) {
			t.Errorf("the change to %s shows nothing", change[0])
		}
		if filling, warm := texts(cache), texts(cache); filling != cold || warm != cold {
			t.Errorf("after the change to %s a warm run differs from a cold one", change[0])
		}
	}
}

// A function that fails ends the run, so the built-in policies must check the type of all that they read.
func TestBuiltInPoliciesTakeAnyValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []string{
		`null`, `1`, `1.5`, `true`, `""`, `","`, `"="`, `"é\n("`, `[]`, `[1, null, {}, "x"]`, `{}`, `{"a": 1}`,
		`"Prune=true"`, `"presync"`,
		`"IncludeMutationWebhook=true"`, `"CreateNamespace=true"`, `"ServerSideDiff=true,Force=true"`,
		`["ServerSideDiff=true", "IgnoreExtraneous"]`,
	}
	keys := []string{"hook", "hook-weight", "sync-wave", "sync-options", "compare-options", "hook-delete-policy", "syncwave", "", "a/b"}
	or := func(usual string) string {
		if random.IntN(5) > 0 && usual != "" {
			return usual
		}
		return values[random.IntN(len(values))]
	}
	marks := func() string {
		var entries []string
		for _, i := range random.Perm(len(keys))[:3] {
			entries = append(entries, fmt.Sprintf(`"argocd.argoproj.io/%s": %s`, keys[i], or("")))
		}
		return or("{" + strings.Join(entries, ", ") + "}")
	}
	files := map[string]string{}
	for i := range 150 {
		metadata := func(name string) string {
			return fmt.Sprintf(`{"name": %s, "generateName": %s, "annotations": %s, "labels": %s}`, name, or(""), marks(), marks())
		}
		files[fmt.Sprintf("roots/%d.yaml", i)] = fmt.Sprintf(`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
			"metadata": %s, "spec": {
"source": {"repoURL": %q, "path": "a%d"}, "destination": {"name": "in-cluster"}, "syncPolicy": %s}}`,
			metadata(fmt.Sprintf(`"a%d"`, i)), fixture.URL, i, or(`{"syncOptions": `+or("")+`}`))
		files[fmt.Sprintf("a%d/job.yaml", i)] = fmt.Sprintf(`{"apiVersion": "batch/v1", "kind": "Job", "metadata": %s, "spec": %s}`,
			metadata(or(`"job"`)), or(`{"ttlSecondsAfterFinished": `+or("")+`, "template": {"metadata": {"annotations": `+marks()+`}}}`))
	}
	rules, err := Rules("", nil)
	if err != nil {
		t.Fatal(err)
	}
	found := fixture.Write(t, files).Lint(t, rules).Findings
	for _, rule := range rules {
		if !slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Rule == rule.ID }) {
			t.Errorf("%s never fired", rule.ID)
		}
	}
	for _, f := range found {
		if strings.Contains(f.Message+f.Label+f.Remedy, "<undefined>") {
			t.Errorf("%s: %s: %s", f.Rule, f.Message, f.Remedy)
		}
	}
}
