package kyverno

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
	"github.com/synclint/synclint/lint/internal/schema/mergetype"
)

// cluster holds policies and what they read.
type cluster struct {
	objects      []policy.Object
	installation Installation
}

func newCluster(t testing.TB, texts ...string) *cluster {
	t.Helper()
	c := &cluster{}
	for _, text := range texts {
		object := policytest.Object(t, text)
		switch {
		case IsConfig(object.Body):
			c.installation.Config = &object
		case IsController(object.Body):
			c.installation.Controller = &object
		}
		c.objects = append(c.objects, object)
	}
	return c
}

func (c *cluster) Objects(kind manifest.GroupKind, namespace string) []policy.Object {
	var found []policy.Object
	for _, object := range c.objects {
		if object.Body.GroupKind() == kind && object.Body.Namespace() == namespace {
			found = append(found, object)
		}
	}
	return found
}

func (*cluster) Namespaced(manifest.GroupKind) bool                { return true }
func (*cluster) Default(object manifest.Object) manifest.Object    { return object }
func (*cluster) Stored(object manifest.Object) manifest.Object     { return object }
func (*cluster) Types(manifest.Object) managedfields.TypeConverter { return mergetype.BuiltIn() }

func (c *cluster) set() *Set {
	var policies []policy.Object
	for _, object := range c.objects {
		if IsKind(object.Body.GroupKind()) {
			policies = append(policies, object)
		}
	}
	return new(Compiler).NewSet(policies, c.installation)
}

func (c *cluster) validate(request policy.Request) policy.Verdict {
	return c.set().Validate(request, c)
}

// clusterPolicy takes the inside of its spec, as a YAML flow map.
func clusterPolicy(spec string) string {
	return "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {" + spec + "}}"
}

const onPods = "match: {any: [{resources: {kinds: [Pod]}}]}"

// podRule returns an enforced policy with one rule on pods, which has some more fields.
func podRule(fields string) string {
	return clusterPolicy("validationFailureAction: Enforce, rules: [{name: r, " + onPods + ", " + fields + "}]")
}

func validation(fields string) string { return podRule("validate: {message: m, " + fields + "}") }

func denyIf(key, operator, value string) string {
	return "deny: {conditions: {all: [{key: " + key + ", operator: " + operator + ", value: " + value + "}]}}"
}

const (
	twoContainers = "containers: [{name: a, image: 'a:1'}, {name: b, image: 'b:latest'}]"
	noLatest      = "pattern: {spec: {containers: [{image: '!*:latest'}]}}"
	deniedLatest  = "deny /spec/containers/1/image: m"
)

func deployment(t testing.TB, podSpec string) policy.Request {
	t.Helper()
	return policytest.Create(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: team}, "+
		"spec: {template: {metadata: {labels: {app: web}}, spec: {"+podSpec+"}}}}")
}

func celPolicyOf(kind, spec string) string {
	return "{apiVersion: policies.kyverno.io/v1, kind: " + kind + ", metadata: {name: p}, spec: {matchConstraints: {resourceRules: " +
		"[{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]}, " + spec + "}}"
}

func validatingPolicy(expression string) string {
	return celPolicyOf("ValidatingPolicy", `validations: [{message: m, expression: "`+expression+`"}]`)
}

func BenchmarkValidate(b *testing.B) {
	for name, text := range map[string]string{
		"pattern": validation(noLatest),
		"foreach": validation("foreach: [{list: request.object.spec.containers, " + denyIf("'{{ element.image }}'", "Equals", "'*:latest'") + "}]"),
		"CEL":     validatingPolicy("object.spec.containers.all(c, !c.image.endsWith(':latest'))"),
	} {
		b.Run(name, func(b *testing.B) {
			c := newCluster(b, text)
			set := c.set()
			request := deployment(b, strings.ReplaceAll(twoContainers, "latest", "2"))
			for b.Loop() {
				set.Validate(request, c)
			}
		})
	}
}
