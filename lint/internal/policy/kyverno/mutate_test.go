package kyverno

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func overlay(spec string) string {
	return podRule("mutate: {patchStrategicMerge: {spec: {" + spec + "}}}")
}

func mutatingPolicy(patchType, expression string) string {
	key := map[string]string{"JSONPatch": "jsonPatch", "ApplyConfiguration": "applyConfiguration"}[patchType]
	return celPolicyOf("MutatingPolicy", "mutations: [{patchType: "+patchType+", "+key+`: {expression: "`+expression+`"}}]`)
}

func expectAt(t *testing.T, object policy.Object, field, want string) {
	t.Helper()
	got, _ := manifest.Lookup(object.Body, field)
	if wanted := policytest.Object(t, "{"+want+"}").Body; !manifest.Equal(got, manifest.Map(wanted)) {
		t.Errorf("got %s, want {%s}", manifest.Inline(got), want)
	}
}

func TestMutate(t *testing.T) {
	const (
		two    = "containers: [{name: a, image: a}, {name: b, image: b}]"
		mirror = "mutate: {foreach: [{list: request.object.spec.containers, patchStrategicMerge: " +
			"{spec: {containers: [{name: '{{ element.name }}', image: 'm/{{ element.image }}'}]}}}]}"
	)
	jsonPatch := func(text string) string { return podRule("mutate: {patchesJson6902: '" + text + "'}") }
	for name, test := range map[string]struct{ policy, spec, want, verdict string }{
		"merge":            {overlay("a: {b: 1}, c: null"), "a: {d: 2}, c: 3", "a: {b: 1, d: 2}", ""},
		"add if absent":    {overlay("+(a): 1, +(b): 1"), "a: 2", "a: 2, b: 1", ""},
		"condition":        {overlay("(a): 'x*', b: 1"), "a: xy", "a: xy, b: 1", ""},
		"unmet condition":  {overlay("(a): 'x*', b: 1"), "a: z", "a: z", ""},
		"items that match": {overlay("containers: [{(image): b, tty: true}]"), two, "containers: [{name: b, image: b, tty: true}, {name: a, image: a}]", ""},
		"new item":         {overlay("containers: [{name: c}]"), "containers: [{name: a}]", "containers: [{name: c}, {name: a}]", ""},
		"list without key": {overlay("tolerations: [{key: b}]"), "tolerations: [{key: a}]", "tolerations: [{key: b}]", ""},
		"deleted item":     {overlay("containers: [{name: a, $patch: delete}]"), two, "containers: [{name: b, image: b}]", ""},
		"global":           {overlay("containers: [{<(image): b}], a: 1"), two, two + ", a: 1", ""},
		"unmet global":     {overlay("containers: [{<(image): c}], a: 1"), two, two, ""},
		"the value here":   {overlay("a: 'x{{ @ }}'"), "a: z", "a: xz", ""},
		"foreach":          {podRule(mirror), two, "containers: [{name: a, image: m/a}, {name: b, image: m/b}]", ""},

		"JSON patch":     {jsonPatch("[{op: add, path: /spec/a/b, value: {{ length(request.name) }}}, {op: remove, path: /spec/c}]"), "", "a: {b: 3}", ""},
		"failing patch":  {jsonPatch("[{op: replace, path: /spec/a/b, value: 1}]"), "", "", "deny: replace operation does not apply…"},
		"far index":      {jsonPatch("[{op: add, path: /spec/a/999999999999/b, value: 1}]"), "", "", "unknown budget"},
		"copied unknown": {jsonPatch("[{op: copy, from: /spec/a, path: /spec/b}]"), "a: UNKNOWN", "a: UNKNOWN", "unknown value"},

		"unknown value":     {overlay("a: '{{ request.userInfo.username }}'"), "", "", "unknown user"},
		"that is not added": {overlay("+(a): \"{{ random('[a-z]') }}\""), "a: 1", "a: 1", ""},
		"unknown condition": {overlay("(a): x, b: 1"), "a: UNKNOWN", "a: UNKNOWN", "unknown value"},
		"unknown match":     {strings.Replace(overlay("a: 1"), "[Pod]}", "[Pod]}, roles: [r]", 1), "", "", "unknown user"},
		"other objects":     {podRule("mutate: {targets: [{kind: Pod}], patchStrategicMerge: {spec: {a: 1}}}"), "", "", ""},

		"apply configuration": {mutatingPolicy("ApplyConfiguration", "Object{spec: Object.spec{hostname: object.metadata.name}}"), "", "hostname: web", ""},
		"JSON patch in CEL":   {mutatingPolicy("JSONPatch", "[JSONPatch{op: 'add', path: '/spec/hostname', value: 'h'}]"), "", "hostname: h", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, test.policy)
			mutation := c.set().Mutate(policytest.Pod(t, test.spec), c)
			policytest.Expect(t, mutation.Verdict, test.verdict)
			expectAt(t, mutation.Object, "/spec", test.want)
			if changed := test.spec != test.want; changed != (len(mutation.Changes) == 1) {
				t.Errorf("got %d changes", len(mutation.Changes))
			}
		})
	}
}

func TestAutogenOfMutations(t *testing.T) {
	for _, text := range []string{
		overlay("hostname: '{{ request.object.metadata.labels.app }}'"),
		mutatingPolicy("ApplyConfiguration", "Object{spec: Object.spec{hostname: object.metadata.labels.app}}"),
	} {
		c := newCluster(t, text)
		expectAt(t, c.set().Mutate(deployment(t, "subdomain: a"), c).Object, "/spec/template/spec", "subdomain: a, hostname: web")
	}
}

func TestAnErrorUndoesThePolicysChanges(t *testing.T) {
	rule := func(name, value string) string {
		return "{name: " + name + ", " + onPods + ", mutate: {patchStrategicMerge: {spec: {" + name + ": '" + value + "'}}}}"
	}
	c := newCluster(t, clusterPolicy("failurePolicy: Ignore, rules: ["+rule("a", "1")+", "+rule("b", "{{ nothing }}")+"]"))
	mutation := c.set().Mutate(policytest.Pod(t, ""), c)
	policytest.Expect(t, mutation.Verdict, "")
	expectAt(t, mutation.Object, "/spec", "")
}

func TestVerifyImages(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0", 64)
	for name, test := range map[string]struct{ fields, image, want, verdict string }{
		"adds a digest":  {"", "shop/web", "docker.io/shop/web:latest" + standInDigest, "unknown registry"},
		"has one":        {"", "shop/web" + digest, "shop/web" + digest, "unknown registry"},
		"another image":  {"", "other/web", "other/web", ""},
		"skipped":        {"skipImageReferences: ['*/web:*']", "shop/web", "shop/web", ""},
		"asks for one":   {"mutateDigest: false", "shop/web:1", "shop/web:1", "deny /spec/containers/0/image: missing digest for docker.io/shop/web:1"},
		"does not ask":   {"mutateDigest: false, verifyDigest: false", "shop/web:1", "shop/web:1", "unknown registry"},
		"refused to run": {"failureAction: Audit", "shop/web:1", "shop/web:1", "unknown definition"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, podRule("verifyImages: [{imageReferences: ['docker.io/shop/*'], "+test.fields+"}]"))
			request := policytest.Pod(t, "containers: [{name: a, image: '"+test.image+"'}]")
			mutation := c.set().Mutate(request, c)
			policytest.Expect(t, mutation.Verdict, "")
			expectAt(t, mutation.Object, "/spec/containers/0", "name: a, image: '"+test.want+"'")
			request.Object = mutation.Object
			policytest.Expect(t, c.validate(request), test.verdict)
		})
	}
}
