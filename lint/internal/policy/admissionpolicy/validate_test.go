package admissionpolicy

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

type server struct {
	*apiserver.Server
	objects []policy.Object
}

func newServer(objects ...policy.Object) server { return server{apiserver.New(""), objects} }

func (s server) Namespaced(kind manifest.GroupKind) bool { return kind.Group == "" }

func (s server) Stored(object manifest.Object) manifest.Object { return s.Default(object) }

func (s server) Types(object manifest.Object) managedfields.TypeConverter {
	if object.GroupKind().Group == "example.com" {
		return nil
	}
	return applyconfigurations.NewTypeConverter(scheme.Scheme)
}

func (s server) Objects(kind manifest.GroupKind, namespace string) []policy.Object {
	var found []policy.Object
	for _, object := range s.objects {
		if object.Body.GroupKind() == kind && object.Body.Namespace() == namespace {
			found = append(found, object)
		}
	}
	return found
}

const everything = "{resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}]}"

// pair returns a policy for everything and its binding. Their specs are written as the inside of a YAML flow map.
func pair(t testing.TB, kind manifest.GroupKind, name, spec, binding string) []policy.Object {
	head := "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: " + name + "}, kind: " + kind.Kind
	if !strings.Contains(binding, "validationActions") {
		binding = "validationActions: [Deny], " + binding
	}
	return []policy.Object{
		policytest.Object(t, head+", spec: {matchConstraints: "+everything+", "+spec+"}}"),
		policytest.Object(t, head+"Binding, spec: {policyName: "+name+", "+binding+"}}"),
	}
}

func validating(t testing.TB, spec, binding string) *Set {
	return new(Compiler).NewSet(pair(t, Validating, "house", spec, binding))
}

func rule(expression string) string {
	return `validations: [{message: refused, expression: "` + expression + `"}]`
}

const pod = `{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: team, labels: {app: web, build: UNKNOWN}},
	spec: {containers: [{name: a, image: good, args: [x, UNKNOWN]}, {name: b, image: bad}, {name: c, image: good}]}}`

func TestExpressions(t *testing.T) {
	const build = "object.metadata.labels.build"
	for expression, want := range map[string]string{
		"object.metadata.name == 'web' && request.operation == 'CREATE' && oldObject == null": "",
		"request.namespace == namespaceObject.metadata.name && request.kind.kind == 'Pod'":    "",
		"object.spec.containers.all(c, c.image == 'good')":                                    "deny /spec/containers/1/image: refused",
		"!object.spec.containers.exists(c, c.image == 'bad')":                                 "deny /spec/containers/1/image: refused",
		"size(object.spec.containers.filter(c, c.image == 'bad')) == 0":                       "deny /spec/containers: refused",
		"'owner' in object.metadata.labels":                                                   "deny /metadata/labels/owner: refused",
		"object.?spec.?hostPID.orValue(false) == true":                                        "deny /spec/hostPID: refused",
		"quantity('1Gi').isLessThan(quantity('1Mi'))":                                         "deny: refused",
		"object.spec.hostPID == false":                                                        "deny /spec/hostPID: expression 'object.spec.hostPID == false' resulted in error: no such key: hostPID",

		"'build' in object.metadata.labels":                            "",
		"object.metadata.labels != null":                               "",
		build + " == 'x'":                                              "unknown value",
		build + " in ['x', 'y']":                                       "unknown value",
		"object.metadata.?labels.?build.orValue('') == 'x'":            "unknown value",
		build + " == 'x' || true":                                      "",
		build + " == 'x' && object.metadata.name == 'db'":              "deny /metadata/name: refused",
		"object.metadata.labels.all(k, v, v.size() < 4)":               "unknown value",
		"object.metadata.labels == {'app': 'web', 'build': '1'}":       "unknown value",
		"'y' in object.spec.containers[0].args":                        "unknown value",
		"request.userInfo.username == 'admin'":                         "unknown user",
		"request.userInfo.groups.exists(g, g == 'admins')":             "unknown user",
		"authorizer.group('').resource('pods').check('get').allowed()": "unknown authorizer",
		"authorizer.requestResource.check('get').allowed() || true":    "",
	} {
		t.Run(expression, func(t *testing.T) {
			policytest.Expect(t, validating(t, rule(expression), "").Validate(policytest.Create(t, pod), newServer()), want)
		})
	}
}

func TestPolicies(t *testing.T) {
	const (
		takesConfigMap = "paramKind: {apiVersion: v1, kind: ConfigMap}, "
		onlyPods       = "apiGroups: [''], operations: [CREATE], resources: [pods]"
	)
	never := rule("false")
	atMost := takesConfigMap + rule("size(object.spec.containers) <= int(params.data.max)")
	ten := "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"
	costly := "true"
	for _, name := range strings.Split("abcdefg", "") {
		costly = ten + ".all(" + name + ", " + costly + ")"
	}
	cluster := newServer(
		policytest.Object(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: low, namespace: team, labels: {cap: 'yes'}}, data: {max: '1'}}"),
		policytest.Object(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: high, namespace: ops}, data: {max: '9'}}"),
		policytest.Object(t, "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: team}, data: {key: aHVudGVyMg==}}"),
	)
	for name, c := range map[string]struct{ spec, binding, want string }{
		"warn":              {never, "validationActions: [Audit, Warn]", "warn: refused"},
		"audit":             {never, "validationActions: [Audit]", "audit: refused"},
		"no message":        {"validations: [{expression: '1 > 2'}]", "", "deny: failed expression: 1 > 2"},
		"computed message":  {`validations: [{expression: 'false', messageExpression: "'not ' + string(object.metadata.name)"}]`, "", "deny: not web"},
		"failed message":    {`validations: [{expression: 'false', message: plain, messageExpression: "string(object.nothing)"}]`, "", "deny: plain"},
		"every validation":  {"validations: [{expression: 'false', message: one}, {expression: 'false', message: two}]", "", "deny: one\ndeny: two"},
		"error ignored":     {"failurePolicy: Ignore, " + rule("object.nothing == 1"), "", ""},
		"over the limit":    {rule(costly), "", "deny: expression '" + costly + "' resulted in error: operation cancelled: actual cost limit exceeded"},
		"variables":         {"variables: [{name: all, expression: object.spec.containers}, {name: unused, expression: object.nothing}], " + rule("variables.all.all(c, c.image != 'bad')"), "", "deny /spec/containers/1/image: refused"},
		"unknown variable":  {"variables: [{name: who, expression: request.userInfo.username}], " + rule("variables.who == 'me'"), "", "unknown user"},
		"condition false":   {"matchConditions: [{expression: 'object.nothing == 1'}, {expression: 'false'}], " + never, "", ""},
		"condition true":    {"matchConditions: [{expression: 'true'}], " + never, "", "deny: refused"},
		"condition fails":   {"matchConditions: [{expression: 'object.nothing == 1'}], " + rule("true"), "", "deny /nothing: expression…"},
		"condition unknown": {`matchConditions: [{expression: "request.userInfo.username != 'admin'"}], ` + never, "", "unknown user"},
		"unknown but met":   {`matchConditions: [{expression: "request.userInfo.username != 'admin'"}], ` + rule("true"), "", ""},

		"object selector":   {never, "matchResources: {objectSelector: {matchLabels: {app: db}}}", ""},
		"unknown label":     {never, "matchResources: {objectSelector: {matchLabels: {build: '1'}}}", "unknown value"},
		"namespace by name": {never, "matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: team}}}", "deny: refused"},
		"other namespace":   {never, "matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}", ""},
		"excluded by name":  {never, "matchResources: {excludeResourceRules: [{apiVersions: [v1], resourceNames: [web], " + onlyPods + "}]}", ""},
		"only updates":      {never, "matchResources: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods]}]}", ""},
		"a subresource":     {never, "matchResources: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: [pods/exec]}]}", ""},
		"cluster scope":     {never, "matchResources: {resourceRules: [{apiVersions: [v1], scope: Cluster, " + onlyPods + "}]}", ""},
		"other version":     {never, "matchResources: {resourceRules: [{apiVersions: [v2], " + onlyPods + "}]}", "unknown conversion v2"},
		"exact version":     {never, "matchResources: {matchPolicy: Exact, resourceRules: [{apiVersions: [v2], " + onlyPods + "}]}", ""},

		"parameter beside it":    {atMost, "paramRef: {name: low}", "deny /spec/containers: refused"},
		"parameter elsewhere":    {atMost, "paramRef: {name: high, namespace: ops}", ""},
		"parameter by selector":  {atMost, "paramRef: {selector: {matchLabels: {cap: 'yes'}}}", "deny /spec/containers: refused"},
		"parameter not shown":    {atMost, "paramRef: {name: gone, parameterNotFoundAction: Allow}", "unknown parameter ConfigMap team/gone"},
		"parameter not needed":   {takesConfigMap + rule("true"), "paramRef: {name: gone, parameterNotFoundAction: Allow}", ""},
		"parameter demanded":     {takesConfigMap + rule("true"), "paramRef: {name: gone, parameterNotFoundAction: Deny}", "unknown parameter ConfigMap team/gone"},
		"no reference":           {takesConfigMap + rule("params == null"), "", ""},
		"a Secret is not quoted": {`paramKind: {apiVersion: v1, kind: Secret}, validations: [{expression: 'false', message: plain, messageExpression: "'%s'.format([params])"}]`, "paramRef: {name: key}", "deny: plain"},
		"a Secret is unknown":    {"paramKind: {apiVersion: v1, kind: Secret}, " + rule("int(params.data.key) > 0"), "paramRef: {name: key}", "unknown secret"},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := validating(t, c.spec, c.binding).Validate(policytest.Create(t, pod), cluster)
			policytest.Expect(t, verdict, c.want)
		})
	}
}

func TestUnseenNamespace(t *testing.T) {
	request := policytest.Create(t, pod)
	request.Namespace = policy.UnseenNamespace("team")
	for _, c := range []struct{ spec, binding, want string }{
		{rule("false"), "matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}", "unknown namespace team"},
		{rule("true"), "matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}", ""},
		{rule("false"), "matchResources: {namespaceSelector: {matchLabels: {tier: prod, kubernetes.io/metadata.name: ops}}}", ""},
		{rule("'tier' in namespaceObject.metadata.labels"), "", "unknown namespace team"},
		{rule("namespaceObject.metadata.name == 'ops'"), "", "deny: refused"},
	} {
		policytest.Expect(t, validating(t, c.spec, c.binding).Validate(request, newServer()), c.want)
	}
}

func TestUpdate(t *testing.T) {
	request := policytest.Pod(t, "nodeName: b")
	request.Old = new(policytest.Pod(t, "nodeName: a").Object)
	set := validating(t, rule("request.operation != 'UPDATE' || object.spec.nodeName == oldObject.spec.nodeName"), "")
	policytest.Expect(t, set.Validate(request, newServer()), "deny /spec/nodeName: refused")
}

func TestABrokenPolicyHidesNoOther(t *testing.T) {
	objects := append(pair(t, Validating, "a", rule("object.("), ""), pair(t, Validating, "b", rule("false"), "")...)
	verdict := new(Compiler).NewSet(objects).Validate(policytest.Create(t, pod), newServer())
	policytest.Expect(t, verdict, "deny: refused\nunknown definition")
}

func TestOnlyWhatMatchesIsCompiledAndOnce(t *testing.T) {
	unmatched := validating(t, rule("object.("), "matchResources: {objectSelector: {matchLabels: {app: db}}}")
	policytest.Expect(t, unmatched.Validate(policytest.Create(t, pod), newServer()), "")
	var compiler Compiler
	first, _ := compiler.NewSet(pair(t, Validating, "a", rule("true"), "")).validating[0].compiled()
	second, _ := compiler.NewSet(pair(t, Validating, "a", rule("true"), "")).validating[0].compiled()
	if first == nil || first != second {
		t.Error("it was compiled for each cluster")
	}
}

func TestAPolicyWithoutABindingDoesNothing(t *testing.T) {
	set := new(Compiler).NewSet(pair(t, Validating, "a", rule("false"), "")[:1])
	policytest.Expect(t, set.Validate(policytest.Create(t, pod), newServer()), "")
}

func BenchmarkValidate(b *testing.B) {
	set := validating(b, rule("object.spec.containers.all(c, c.image != '')"), "")
	request := policytest.Create(b, pod)
	cluster := newServer()
	for b.Loop() {
		set.Validate(request, cluster)
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		if _, err := validating(b, rule("object.spec.containers.all(c, c.image != '')"), "").validating[0].compiled(); err != nil {
			b.Fatal(err)
		}
	}
}
