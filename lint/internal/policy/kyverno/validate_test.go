package kyverno

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestValidate(t *testing.T) {
	const (
		images     = "'{{ request.object.spec.containers[].image }}'"
		eachImage  = "foreach: [{list: request.object.spec.containers, "
		privileged = "containers: [{name: a, image: a, securityContext: {privileged: true}}]"
	)
	baseline := func(exclusion string) string {
		return validation("podSecurity: {level: baseline, exclude: [" + exclusion + "]}")
	}
	withContext := func(entry, key string) string {
		return podRule("context: [" + entry + "], validate: {message: m, " + denyIf("'{{ "+key+" }}'", "Equals", "b") + "}")
	}
	for name, test := range map[string]struct{ policy, spec, want string }{
		"pattern":             {validation(noLatest), twoContainers, deniedLatest},
		"pattern that holds":  {validation(noLatest), "containers: [{image: 'a:1'}]", ""},
		"unknown value":       {validation(noLatest), "containers: [{image: UNKNOWN}]", "unknown value"},
		"beside an unknown":   {validation(noLatest), "containers: [{image: UNKNOWN}, {image: 'b:latest'}]", deniedLatest},
		"unknown pattern":     {validation("pattern: {spec: {X(a): UNKNOWN}}"), "", "unknown definition"},
		"in another rule":     {strings.Replace(validation(noLatest), "rules: [", "rules: [{name: UNKNOWN}, ", 1), twoContainers, deniedLatest},
		"lacking field":       {validation("pattern: {spec: {os: {name: linux}}}"), "", "deny /spec/os/name: m"},
		"one of anyPattern":   {validation("anyPattern: [{spec: {a: 1}}, {spec: {b: 1}}]"), "b: 1", ""},
		"none of anyPattern":  {validation("anyPattern: [{spec: {a: 1}}, {spec: {b: 1}}]"), "b: 2", "deny /spec/b: m"},
		"variable in pattern": {validation("pattern: {spec: {hostname: '{{ request.namespace }}-*'}}"), "hostname: x-1", "deny /spec/hostname: m"},
		"reference":           {validation("pattern: {spec: {a: '$(<=./../b)', b: '5'}}"), "a: 6, b: 5", "deny /spec/a: m"},

		"deny":              {validation(denyIf(images, "AnyIn", "['*:latest']")), twoContainers, deniedLatest},
		"deny that is idle": {validation(denyIf(images, "AnyIn", "['*:old']")), twoContainers, ""},
		"deny always":       {validation("deny: {}"), "", "deny: m"},
		"default":           {validation(denyIf("\"{{ request.object.spec.os || 'none' }}\"", "Equals", "none")), "", "deny /spec/os: m"},
		"missing key":       {validation(denyIf("'{{ request.object.spec.os }}'", "Equals", "a")), "", "deny: failed to resolve…"},
		"images":            {validation(denyIf("'{{ images.containers.a.registry }}'", "Equals", "docker.io")), twoContainers, "deny: m"},
		"nested variable":   {validation(denyIf("'{{ request.object.spec.{{ request.namespace }} }}'", "Equals", "1")), "team: 1", "deny…"},
		"escaped variable":  {validation(denyIf(`'\{{ a }}'`, "Equals", `'?? a ??'`)), "", "deny: m"},
		"message":           {podRule("validate: {message: '{{ request.name }} by {{ serviceAccountName }}', deny: {}}"), "", "deny: web by {{ serviceAccountName }}"},

		"foreach":                {validation(eachImage + "pattern: {image: '!*:latest'}}]"), twoContainers, deniedLatest},
		"foreach with deny":      {validation(eachImage + denyIf("'{{ element.image }}'", "Equals", "'*:latest'") + "}]"), twoContainers, deniedLatest},
		"foreach of nothing":     {validation(eachImage + "deny: {}}]"), "", ""},
		"foreach with a default": {validation("foreach: [{list: 'request.object.spec.volumes || []', deny: {}}]"), "", ""},
		"foreach, skipping": {
			validation(eachImage + "preconditions: [{key: '{{ elementIndex }}', operator: Equals, value: 0}], pattern: {image: '!*:latest'}}]"),
			twoContainers, "",
		},

		"variable":         {withContext("{name: v, variable: {jmesPath: 'request.object.spec.containers[1].name'}}", "v"), twoContainers, "deny /spec/containers/1/name: m"},
		"its default":      {withContext("{name: v, variable: {jmesPath: request.nothing, default: b}}", "v"), "", "deny: m"},
		"ConfigMap":        {withContext("{name: v, configMap: {name: names, namespace: team}}", "v.data.bad"), "", "deny: m"},
		"unseen ConfigMap": {withContext("{name: v, configMap: {name: other}}", "v.data.bad"), "", "unknown parameter ConfigMap default/other"},
		"API call":         {withContext("{name: v, apiCall: {urlPath: /api}}", "v.items[0]"), "", "unknown call the Kubernetes API"},
		"unused API call":  {withContext("{name: v, apiCall: {urlPath: /api}}", "request.name"), "", ""},
		"registry":         {withContext("{name: v, imageRegistry: {reference: a}}", "v.configData"), "", "unknown registry"},
		"user":             {withContext("", "request.userInfo.username"), "", "unknown user"},
		"clock":            {withContext("", "time_now_utc()"), "", "unknown clock"},

		"precondition":         {podRule("preconditions: [{key: a, operator: Equals, value: b}], validate: {deny: {}}"), "", ""},
		"unknown precondition": {podRule("preconditions: [{key: '{{ request.roles }}', operator: AnyIn, value: [a]}], validate: {deny: {}}"), "", "unknown user"},
		"that does not matter": {podRule("preconditions: [{key: '{{ request.roles }}', operator: AnyIn, value: [a]}], validate: {pattern: {spec: {a: 1}}}"), "a: 1", ""},

		"podSecurity":        {baseline(""), privileged, `deny /spec/containers/0/securityContext/privileged: violates PodSecurity "baseline:latest": privileged…`},
		"excluded image":     {baseline("{controlName: Privileged Containers, images: [a]}"), privileged, ""},
		"another image":      {baseline("{controlName: Privileged Containers, images: [b]}"), privileged, "deny…"},
		"excluded pod field": {baseline("{controlName: Host Namespaces}"), "hostPID: true, containers: [{name: a}]", ""},
		"restrictedField":    {baseline("{controlName: Host Namespaces, restrictedField: spec.hostPID, values: ['true']}"), "hostPID: true", "unknown feature…"},

		"validate.cel":  {validation(`cel: {expressions: [{expression: "object.spec.containers.all(c, c.image != 'b:latest')"}]}`), twoContainers, deniedLatest},
		"its condition": {podRule("celPreconditions: [{name: c, expression: 'false'}], validate: {cel: {expressions: [{expression: 'false'}]}}"), "", ""},
		"its parameter": {
			validation(`cel: {paramKind: {apiVersion: v1, kind: ConfigMap}, paramRef: {name: names}, expressions: [{expression: "params.data.bad != 'b'"}]}`),
			"", "deny: m",
		},
		"signed manifests": {validation("manifests: {attestors: []}"), "", "unknown feature validate.manifests"},

		"ValidatingPolicy": {validatingPolicy("object.spec.containers.all(c, image('lib/' + c.image).identifier() != 'latest')"), twoContainers, deniedLatest},
		"its error":        {validatingPolicy("object.spec.os.name == 'linux'"), "", "deny /spec/os: expression…"},
		"orValue":          {validatingPolicy("object.spec.a.orValue(1) + object.spec.?b.orValue(1) == 3"), "a: 2", ""},
		"resource.Get":     {validatingPolicy("resource.Get('v1', 'configmaps', 'team', 'names').data.bad != 'b'"), "", "deny: m"},
		"resource.List":    {validatingPolicy("size(resource.List('v1', 'pods', 'team').items) < 3"), "", "unknown call the Kubernetes API"},
		"http":             {validatingPolicy("http.Get('https://example.com').ok == true"), "", "unknown call HTTP"},
		"image data":       {validatingPolicy("image.GetMetadata('a').os == 'linux'"), "", "unknown registry"},
		"time.now":         {validatingPolicy("time.now() > timestamp('2020-01-01T00:00:00Z')"), "", "unknown clock"},
		"random":           {validatingPolicy("random('[a]') == 'a'"), "", "unknown value"},
		"unknown or true":  {validatingPolicy("request.userInfo.username == 'a' || true"), "", ""},
		"libraries":        {validatingPolicy("json.unmarshal('[1]')[0] == 1.0 && base64.encode(b'a') == 'YQ==' && ['a', 'b'].join('-').replace('-', '') == 'ab'"), "", ""},
		"does not compile": {validatingPolicy("objects.spec.a"), "", "unknown definition"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, test.policy, "{apiVersion: v1, kind: ConfigMap, metadata: {name: names, namespace: team}, data: {bad: b}}")
			policytest.Expect(t, c.validate(policytest.Pod(t, test.spec)), test.want)
		})
	}
}

func TestMatch(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: team, labels: {app: web}, annotations: {a/b: c}}}"
	const denied = "deny: m"
	for selection, want := range map[string]string{
		"match: {resources: {kinds: [v1/Pod]}}":                                            denied,
		"match: {resources: {kinds: ['*']}}":                                               denied,
		"match: {resources: {kinds: [Pod/exec, apps/v1/Pod, Service]}}":                    "",
		"match: {all: [{resources: {kinds: [Pod]}}, {resources: {names: ['w?b']}}]}":       denied,
		"match: {all: [{resources: {kinds: [Pod]}}, {resources: {names: [db]}}]}":          "",
		"match: {resources: {kinds: [Pod], operations: [UPDATE]}}":                         "",
		"match: {resources: {kinds: [Pod], annotations: {'a/*': '?'}}}":                    denied,
		"match: {resources: {kinds: [Pod], selector: {matchLabels: {app: 'w*'}}}}":         denied,
		"match: {resources: {kinds: [Pod], selector: {matchLabels: {app: db}}}}":           "",
		"match: {resources: {kinds: [Pod], namespaceSelector: {matchLabels: {tier: a}}}}":  "",
		"match: {resources: {kinds: [Pod]}, clusterRoles: [admin]}":                        "unknown user",
		onPods + ", exclude: {any: [{resources: {namespaces: ['te*']}}]}":                  "",
		onPods + ", exclude: {all: [{resources: {names: [web]}}, {resources: {name: x}}]}": denied,
		onPods + ", exclude: {any: [{subjects: [{kind: User, name: a}]}]}":                 "unknown user",
	} {
		c := newCluster(t, clusterPolicy("validationFailureAction: Enforce, rules: [{name: r, "+selection+", validate: {message: m, deny: {}}}]"))
		t.Run(selection, func(t *testing.T) { policytest.Expect(t, c.validate(policytest.Create(t, pod)), want) })
	}
}

func TestPolicyActsOnlyInItsNamespace(t *testing.T) {
	for namespace, want := range map[string]string{"team": deniedLatest, "other": ""} {
		text := strings.Replace(validation(noLatest), "ClusterPolicy, metadata: {", "Policy, metadata: {namespace: "+namespace+", ", 1)
		policytest.Expect(t, newCluster(t, text).validate(policytest.Pod(t, twoContainers)), want)
	}
}

func TestGeneratedNames(t *testing.T) {
	request := policytest.Create(t, "{apiVersion: v1, kind: Pod, metadata: {name: web-0, generateName: web-, namespace: team}}")
	request.Object = request.WithAssigned("/metadata/name")
	for name, want := range map[string]string{"web*": "deny: m", "db-*": "", "web": "", "web-0": "unknown assigned metadata.name", "*-0": "unknown assigned metadata.name"} {
		rule := "{name: r, match: {resources: {kinds: [Pod], names: ['" + name + "']}}, validate: {failureAction: Enforce, message: m, deny: {}}}"
		t.Run(name, func(t *testing.T) {
			policytest.Expect(t, newCluster(t, clusterPolicy("rules: ["+rule+"]")).validate(request), want)
		})
	}
}

func TestAutogen(t *testing.T) {
	const denied = "deny /spec/template/spec/containers/1/image: m"
	annotated := func(kinds string) string {
		return strings.Replace(validation(noLatest), "name: p", "name: p, annotations: {pod-policies.kyverno.io/autogen-controllers: '"+kinds+"'}", 1)
	}
	withRule := func(rule string) string {
		return strings.Replace(validation(noLatest), "rules: [", "rules: ["+rule+", ", 1)
	}
	const expression = "object.spec.containers.all(c, c.image != 'b:latest')"
	for name, test := range map[string]struct{ policy, want string }{
		"pattern":            {validation(noLatest), denied},
		"query":              {validation(denyIf("'{{ request.object.spec.containers[].image }}'", "AnyIn", "['b:*']")), denied},
		"CEL":                {validation(`cel: {expressions: [{expression: "` + expression + `"}]}`), denied},
		"ValidatingPolicy":   {validatingPolicy("object.metadata.namespace == 'team' && " + expression), denied},
		"chosen":             {annotated("Job,Deployment"), denied},
		"not chosen":         {annotated("none"), ""},
		"not chosen, in CEL": {strings.Replace(validatingPolicy(expression), "validations", "autogen: {podControllers: {controllers: [jobs]}}, validations", 1), ""},
		"a rule by name":     {withRule("{name: o, match: {resources: {kinds: [Secret], name: a}}, validate: {deny: {}}}"), ""},
		"a JSON patch":       {withRule("{name: o, match: {resources: {kinds: [Secret]}}, mutate: {patchesJson6902: '[]'}}"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			policytest.Expect(t, newCluster(t, test.policy).validate(deployment(t, twoContainers)), test.want)
		})
	}
	cronJob := policytest.Create(t, "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a, namespace: team}, "+
		"spec: {jobTemplate: {spec: {template: {spec: {"+twoContainers+"}}}}}}")
	policytest.Expect(t, newCluster(t, validation(noLatest)).validate(cronJob), "deny /spec/jobTemplate/spec/template/spec/containers/1/image: m")
}

func TestModes(t *testing.T) {
	rule := func(validate string) string {
		return "rules: [{name: r, " + onPods + ", validate: {message: m, " + validate + "}}]"
	}
	const enforce, always = "validationFailureAction: Enforce, ", "deny: {}"
	failing := denyIf("'{{ nothing }}'", "Equals", "a")
	for spec, want := range map[string]string{
		rule(always):                                    "audit: m",
		"emitWarning: true, " + rule(always):            "warn: m",
		enforce + rule(always):                          "deny: m",
		enforce + "admission: false, " + rule(always):   "audit: m",
		enforce + rule("failureAction: Audit, "+always): "audit: m",
		enforce + "validationFailureActionOverrides: [{action: Audit, namespaces: ['t*']}], " + rule(always): "audit: m",
		enforce + "validationFailureActionOverrides: [{action: Audit, namespaces: [ops]}], " + rule(always):  "deny: m",
		rule("failureActionOverrides: [{action: Enforce, namespaces: [team]}, {action: Audit}], " + always):  "deny: m",
		enforce + rule(failing):                             "deny: failed to resolve nothing…",
		enforce + "failurePolicy: Ignore, " + rule(failing): "",
	} {
		t.Run(spec, func(t *testing.T) {
			policytest.Expect(t, newCluster(t, clusterPolicy(spec)).validate(policytest.Pod(t, "")), want)
		})
	}
}

func TestOverrideByAnUnseenNamespace(t *testing.T) {
	request := policytest.Pod(t, "")
	request.Namespace = policy.UnseenNamespace("team")
	text := validation("failureActionOverrides: [{action: Audit, namespaceSelector: {matchLabels: {a: b}}}], deny: {}")
	policytest.Expect(t, newCluster(t, text).validate(request), "audit: m\nunknown namespace team")
}

func TestApplyOne(t *testing.T) {
	rules := "rules: [{name: a, " + onPods + ", validate: {pattern: {kind: Pod}}}, {name: b, " + onPods + ", validate: {message: m, deny: {}}}]"
	policytest.Expect(t, newCluster(t, clusterPolicy(rules)).validate(policytest.Pod(t, "")), "audit: m")
	policytest.Expect(t, newCluster(t, clusterPolicy("applyRules: One, "+rules)).validate(policytest.Pod(t, "")), "")
}

func TestExistingViolations(t *testing.T) {
	for _, test := range []struct{ setting, stored, want string }{
		{"", twoContainers, ""},
		{"", "containers: [{image: 'a:1'}]", deniedLatest},
		{"", "containers: [{image: UNKNOWN}]", "unknown value"},
		{"allowExistingViolations: false, ", twoContainers, deniedLatest},
	} {
		request := policytest.Pod(t, twoContainers)
		request.Old = new(policytest.Pod(t, test.stored).Object)
		policytest.Expect(t, newCluster(t, validation(test.setting+noLatest)).validate(request), test.want)
	}
}

func controllerWith(args string) string {
	return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: kyverno}, spec: {template: {spec: {containers: " +
		"[{name: kyverno, image: 'reg.kyverno.io/kyverno/kyverno:v1.17.1', args: [" + args + "]}]}}}}"
}

func TestExceptions(t *testing.T) {
	const on = "--enablePolicyException=true, "
	classic := func(rule string) string {
		return "{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: x, namespace: team}, " +
			"spec: {exceptions: [{policyName: p, ruleNames: [" + rule + "]}], " + onPods + "}}"
	}
	inCEL := func(spec string) string {
		return "{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: x, namespace: team}, " +
			"spec: {policyRefs: [{name: p, kind: ValidatingPolicy}], " + spec + "}}"
	}
	everywhere := controllerWith(on + "'--exceptionNamespace=*'")
	allowsImages := validatingPolicy("object.spec.containers.all(c, c.image == 'a:1' || c.image in exceptions.allowedImages)")
	for name, test := range map[string]struct {
		objects []string
		want    string
	}{
		"on":             {[]string{validation(noLatest), classic("r"), everywhere}, ""},
		"another rule":   {[]string{validation(noLatest), classic("autogen-r"), everywhere}, deniedLatest},
		"off":            {[]string{validation(noLatest), classic("r"), controllerWith("--enablePolicyException=false")}, deniedLatest},
		"elsewhere":      {[]string{validation(noLatest), classic("r"), controllerWith(on + "--exceptionNamespace=ops")}, deniedLatest},
		"unseen setting": {[]string{validation(noLatest), classic("r")}, "unknown setting features.policyExceptions"},
		"CEL":            {[]string{allowsImages, inCEL("matchConditions: [{expression: 'true'}]"), everywhere}, ""},
		"CEL, not met":   {[]string{allowsImages, inCEL("matchConditions: [{expression: 'false'}]"), everywhere}, deniedLatest},
		"its images":     {[]string{allowsImages, inCEL("images: ['b:latest']"), everywhere}, ""},
		"other images":   {[]string{allowsImages, inCEL("images: [c]"), everywhere}, deniedLatest},
	} {
		t.Run(name, func(t *testing.T) {
			policytest.Expect(t, newCluster(t, test.objects...).validate(policytest.Pod(t, twoContainers)), test.want)
		})
	}
}

func TestSettings(t *testing.T) {
	const notTeam = `{"namespaceSelector": {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["team"]}]}}`
	for data, want := range map[string]string{
		"resourceFilters: '[*/*,kube-system,*]'":                        deniedLatest,
		"resourceFilters: '[Event,*,*] [Pod,te*,*]'":                    "",
		"resourceFilters: UNKNOWN":                                      "unknown value",
		"webhooks: '" + notTeam + "'":                                   "",
		"webhooks: '[" + notTeam + "]'":                                 "",
		"webhooks: '{}', excludeGroups: 'system:nodes'":                 deniedLatest,
		"webhooks: '{}', excludeUsernames: admin":                       "unknown user",
		`webhooks: '{}', matchConditions: '[{"expression": "1 == 2"}]'`: "",
	} {
		c := newCluster(t, validation(noLatest), "{apiVersion: v1, kind: ConfigMap, metadata: {name: kyverno}, data: {"+data+"}}")
		t.Run(data, func(t *testing.T) { policytest.Expect(t, c.validate(policytest.Pod(t, twoContainers)), want) })
	}
	c := newCluster(t, validation(noLatest))
	c.installation.Namespace = "team"
	policytest.Expect(t, c.validate(policytest.Pod(t, twoContainers)), "")
}

func TestSecretValuesAreNeverShown(t *testing.T) {
	secret := policytest.Create(t, "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: team}, data: {key: aHVudGVyMg==}}")
	for validate, want := range map[string]string{
		"message: '{{ request.object }} {{ request.object.data.key }}', deny: {}":      "audit: {{ request.object }} {{ request.object.data.key }}",
		denyIf("'{{ to_boolean(request.object.data.key) }}'", "Equals", "true"):        "unknown secret",
		"message: m, " + denyIf("'{{ keys(request.object.data) }}'", "AnyIn", "[key]"): "audit /data: m",
	} {
		c := newCluster(t, clusterPolicy("rules: [{name: r, match: {resources: {kinds: [Secret]}}, validate: {"+validate+"}}]"))
		policytest.Expect(t, c.validate(secret), want)
	}
}

func TestCostlyPoliciesAreUnknown(t *testing.T) {
	loop := "deny: {conditions: [{key: a, operator: Equals, value: b}]}"
	for range 12 {
		loop = "foreach: [{list: '`[1,2,3,4,5,6,7,8,9]`', " + loop + "}]"
	}
	squared := "'abcdefgh'"
	for range 8 {
		squared = "cel.bind(s, " + squared + ", s.replace('', s))"
	}
	for name, text := range map[string]string{
		"nested loops":       validation(loop),
		"endless variable":   validation(denyIf("'a{{ request.object.spec.self }}'", "Equals", "a")),
		"doubling":           validation(denyIf("'{{ request.name"+strings.Repeat(" | [@, @]", 80)+" }}'", "Equals", "a")),
		"growing text":       validatingPolicy(squared + " == ''"),
		"variable of itself": celPolicyOf("ValidatingPolicy", "variables: [{name: a, expression: variables.a}], validations: [{expression: variables.a}]"),
	} {
		t.Run(name, func(t *testing.T) {
			policytest.Expect(t, newCluster(t, text).validate(policytest.Pod(t, "self: '{{ request.object.spec.self }}'")), "unknown …")
		})
	}
}
