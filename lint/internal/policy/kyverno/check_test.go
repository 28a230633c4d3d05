package kyverno

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestCheck(t *testing.T) {
	const condition = "/spec/rules/0/validate/deny/conditions/all/0"
	for text, want := range map[string]string{
		validation(denyIf("'{{ a.{{ b }} }}'", "anyin", "[a]")): "",
		validation(denyIf("'{{ a[ }}'", "Equals", "a")):         condition + "/key true",
		validation(denyIf("a", "Is", "a")):                      condition + "/operator true",
		validation(denyIf("a", "UNKNOWN", "a")):                 "",
		validation("cel: {expressions: [{expression: '('}]}"):   "/spec/rules/0/validate/cel/expressions/0/expression false",
		validatingPolicy("("):                                   "/spec/validations/0/expression true",
		validatingPolicy("newer(object)"):                       "/spec/validations/0/expression false",

		podRule("verifyImages: [{}]"):                                          "",
		podRule("verifyImages: [{failureAction: Audit}]"):                      "/spec/rules/0/verifyImages/0/mutateDigest true",
		podRule("verifyImages: [{failureAction: Audit, mutateDigest: false}]"): "",
		clusterPolicy("rules: [{name: a}, {name: a}]"):                         "/spec/rules/1/name true",
	} {
		var got []string
		for _, fault := range Check(policytest.Object(t, text)) {
			got = append(got, fmt.Sprint(fault.Fields[0], " ", fault.Mode == policy.Enforce))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	for text, want := range map[string]int{"{{ request.name }}": 0, "{{ f('${1}$2') }}": 0, "${REGISTRY}/*": 1, "<path:a#b>": 1} {
		object := manifest.Object{"apiVersion": "kyverno.io/v1", "kind": "Policy", "spec": manifest.Map{"a": text}}
		if got := Placeholders(object, []string{"/spec/a"}); len(got) != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestOthersRunBesideABrokenPolicy(t *testing.T) {
	broken := strings.Replace(validation(denyIf("'{{ a[ }}'", "Equals", "a")), "name: p", "name: broken", 1)
	policytest.Expect(t, newCluster(t, broken, validation(noLatest)).validate(policytest.Pod(t, twoContainers)), deniedLatest+"\nunknown definition")
}

// FuzzPolicy asks that no policy panics or changes its input, and that each gives the same verdict twice.
func FuzzPolicy(f *testing.F) {
	for _, text := range []string{
		validation(noLatest),
		validation("anyPattern: [{metadata: {labels: {'=(a*)': '1-5|>2Gi'}}}, {spec: {^(containers): [{<(name): '$(./../a)', a: b}]}}]"),
		validation("foreach: [{list: 'request.object.spec.[containers][]', " + denyIf("'{{ images.*.*.tag[] }}'", "AllNotIn", "'[\"a\"]'") + "}]"),
		validation("podSecurity: {level: restricted, version: v1.30, exclude: [{controlName: Seccomp, images: ['*']}]}"),
		overlay("containers: [{(image): '*', +(tty): true, ports: [{containerPort: 1}]}], a: '{{- request.name }}'"),
		podRule("context: [{name: v, variable: {value: [1], jmesPath: 'sum(@)'}}], mutate: {patchesJson6902: '[{op: add, path: /a, value: {{v}}}]'}"),
		podRule("verifyImages: [{imageReferences: ['*']}]"),
		validatingPolicy("object.spec.containers.all(c, isImage(c.image))"),
		mutatingPolicy("ApplyConfiguration", "Object{metadata: Object.metadata{labels: {'a': 'b'}}}"),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		body, err := manifest.ParseMap([]byte(text))
		if err != nil || !IsKind(manifest.Object(body).GroupKind()) {
			return
		}
		c := &cluster{objects: []policy.Object{{Body: body}}}
		Check(c.objects[0])
		set := c.set()
		const spec = "hostname: UNKNOWN, " + twoContainers
		for _, request := range []policy.Request{policytest.Pod(t, spec), deployment(t, spec)} {
			before := manifest.Clone(manifest.Map(request.Body))
			run := func() string {
				mutation := set.Mutate(request, c)
				return policytest.Show(mutation.Verdict) + policytest.Show(set.Validate(request, c)) + manifest.Inline(manifest.Map(mutation.Object.Body))
			}
			if first, second := run(), run(); first != second {
				t.Errorf("first %s\nthen %s", first, second)
			}
			if !manifest.Equal(before, manifest.Map(request.Body)) {
				t.Error("the request was changed in place")
			}
		}
	})
}
