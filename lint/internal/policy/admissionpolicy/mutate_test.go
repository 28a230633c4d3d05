package admissionpolicy

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func jsonPatch(operations string) string {
	return `mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[` + operations + `]"}}]`
}

func applyConfiguration(expression string) string {
	return `mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "` + expression + `"}}]`
}

func mutate(t *testing.T, objects []policy.Object, text string) (policy.Object, *Mutation) {
	cluster := newServer()
	request := policytest.Create(t, text)
	request.Object = request.Defaulted(cluster.Default)
	mutation := new(Compiler).NewSet(objects).NewMutation(cluster)
	request.Object = mutation.Run(request)
	if mutation.Reinvokes() {
		request.Object = mutation.Run(request)
	}
	return request.Object, mutation
}

func TestMutations(t *testing.T) {
	const image = "/spec/containers/1/image"
	setImage := "JSONPatch{op: 'replace', path: '" + image + "', value: 'new'}"
	for name, c := range map[string]struct {
		spec, field string
		value       any
		verdict     string
	}{
		"JSON patch":        {jsonPatch(setImage), image, "new", ""},
		"failed test":       {jsonPatch("JSONPatch{op: 'test', path: '" + image + "', value: 'x'}, " + setImage), image, "bad", ""},
		"missing path":      {jsonPatch("JSONPatch{op: 'remove', path: '/spec/a/b'}"), image, "bad", "deny: JSON Patch…"},
		"failure ignored":   {"failurePolicy: Ignore, " + jsonPatch("JSONPatch{op: 'remove', path: '/spec/a/b'}"), image, "bad", ""},
		"no such field":     {"failurePolicy: Ignore, " + jsonPatch("JSONPatch{op: 'add', path: '/spec/colour', value: 'red'}"), "/spec/colour", nil, "deny: the patched object cannot hold /spec/colour"},
		"defaults follow":   {jsonPatch("JSONPatch{op: 'add', path: '/spec/containers/-', value: Object.spec.containers{name: 'd', image: 'd'}}"), "/spec/containers/3/imagePullPolicy", "Always", ""},
		"merged by name":    {applyConfiguration("Object{spec: Object.spec{containers: [Object.spec.containers{name: 'b', image: 'new'}]}}"), image, "new", ""},
		"for each":          {applyConfiguration("Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, image: 'mirror/' + c.image})}}"), image, "mirror/bad", ""},
		"atomic list":       {applyConfiguration("Object{spec: Object.spec{tolerations: [Object.spec.tolerations{key: 'k'}]}}"), "/spec/tolerations", nil, "deny: error applying patch: invalid ApplyConfiguration: may not mutate atomic…"},
		"unknown value":     {jsonPatch("JSONPatch{op: 'add', path: '" + image + "', value: object.metadata.labels.build}"), image, "bad", "unknown value"},
		"unknown in a map":  {applyConfiguration("Object{metadata: Object.metadata{annotations: object.metadata.labels}}"), "/metadata/annotations", nil, "unknown value"},
		"unknown condition": {`matchConditions: [{expression: "request.userInfo.username != 'admin'"}], ` + jsonPatch(setImage), image, "bad", "unknown user"},
	} {
		t.Run(name, func(t *testing.T) {
			result, mutation := mutate(t, pair(t, Mutating, "house", c.spec, ""), pod)
			policytest.Expect(t, mutation.Verdict, c.verdict)
			if got, _ := manifest.Lookup(result.Body, c.field); !manifest.Equal(got, c.value) {
				t.Errorf("%s is %v, want %v", c.field, got, c.value)
			}
		})
	}
}

func TestReinvocation(t *testing.T) {
	mirror := applyConfiguration("Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, image: 'mirror'})}}")
	inject := jsonPatch("JSONPatch{op: 'add', path: '/spec/containers/-', value: Object.spec.containers{name: 'proxy', image: 'proxy'}}")
	for reinvocation, want := range map[string]string{"Never": "proxy", "IfNeeded": "mirror"} {
		objects := append(pair(t, Mutating, "a", "reinvocationPolicy: "+reinvocation+", "+mirror, ""), pair(t, Mutating, "b", inject, "")...)
		result, _ := mutate(t, objects, pod)
		containers := manifest.Maps(result.Body, "spec", "containers")
		if len(containers) != 4 || containers[3]["image"] != want {
			t.Errorf("%s: got %v", reinvocation, containers)
		}
	}
}

func TestApplyConfigurationNeedsASchema(t *testing.T) {
	objects := pair(t, Mutating, "a", applyConfiguration("Object{spec: Object.spec{size: 2}}"), "")
	_, mutation := mutate(t, objects, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}")
	policytest.Expect(t, mutation.Verdict, "unknown schema Widget")
}
