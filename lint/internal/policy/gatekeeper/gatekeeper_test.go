package gatekeeper

import (
	"fmt"
	"slices"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/foreign"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

type cluster []policy.Object

func (cluster) Mutators() []foreign.Mutator { return nil }

func (c cluster) Inventory(kinds []manifest.GroupKind) *Inventory {
	isOther := func(object policy.Object) bool { return !slices.Contains(kinds, object.Body.GroupKind()) }
	return NewInventory(slices.DeleteFunc(slices.Clone(c), isOther))
}

func templateWith(target string) string {
	return `{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: rule}, spec: {
  crd: {spec: {names: {kind: Rule}, validation: {openAPIV3Schema: {properties: {most: {type: integer, default: 2}}}}}},
  targets: [{` + target + "}]}}"
}

// denying returns a template that objects when a body holds. The body has the object as o.
func denying(body string) string {
	return templateWith(fmt.Sprintf("rego: %q", "package p\nviolation[{\"msg\": \"no\"}] {\no := input.review.object\n"+body+"\n}"))
}

func constraintWith(spec string) string {
	return "{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Rule, metadata: {name: one}, spec: {" + spec + "}}"
}

func judge(t *testing.T, request policy.Request, texts ...string) policy.Verdict {
	t.Helper()
	var objects cluster
	for _, text := range texts {
		objects = append(objects, policytest.Object(t, text))
	}
	return new(Compiler).NewSet(objects).Validate(request, objects)
}

func TestRego(t *testing.T) {
	pod := policytest.Pod(t, "hostPID: true, hostIPC: UNKNOWN, priority: 3, containers: [{name: a, image: UNKNOWN}]")
	pod.Object = pod.WithAssigned("/spec/affinity")
	for body, want := range map[string]string{
		"o.spec.hostPID":                                                   "deny /spec/hostPID: no",
		"o.spec.hostNetwork":                                               "",
		"not o.spec.containers[0].resources":                               "deny /spec/containers/0/resources: no",
		"o.spec.priority > input.parameters.most":                          "deny /spec/priority: no",
		"image := o.spec.containers[_].image\no.spec.hostPID":              "deny /spec/hostPID: no",
		"o.spec.hostIPC":                                                   "unknown value",
		"not o.spec.affinity":                                              "unknown assigned spec.affinity",
		"not o.spec.affinity.nodeAffinity":                                 "unknown assigned spec.affinity",
		`object.get(o, ["spec", "affinity", "x"], 0) == 0`:                 "unknown assigned spec.affinity",
		`c := o.spec.containers[_]; not startswith(c.image, "ours/")`:      "unknown value",
		`not o.spec.containers[0].image == "a"`:                            "unknown value",
		`images := {c.image | c := o.spec.containers[_]}; not images["a"]`: "unknown value",
		`sprintf("%v", [o.spec.containers[0].image]) != "a"`:               "unknown value",
		`not input.review.userInfo.username == "admin"`:                    "unknown user",
		`http.send({"method": "get", "url": "unused"})`:                    "unknown call http.send",
		`external_data({"provider": "p"})`:                                 "unknown call external_data",
		"time.now_ns() > 0":                                                "unknown clock",
		"opa.runtime().env":                                                "unknown feature opa.runtime",
		"count(numbers.range(1, 1000000000)) > 0":                          "unknown budget",
		`s := sprintf("%99999d", [1]); replace(s, " ", s)`:                 "unknown budget",
	} {
		t.Run(body, func(t *testing.T) {
			policytest.Expect(t, judge(t, pod, denying(body), constraintWith("parameters: {}")), want)
		})
	}
}

func TestEngines(t *testing.T) {
	v1 := `code: [{engine: Rego, source: {version: v1, libs: ["package lib.x\nhas(o) if o.spec.hostPID"],
  rego: "package p\nimport data.lib.x\nviolation contains {\"msg\": \"no\"} if x.has(input.review.object)"}}]`
	cel := `code: [{engine: K8sNativeValidation, source: {validations: [
  {expression: "!variables.anyObject.spec.hostPID", messageExpression: "'most ' + string(variables.params.most)"}]}}]`
	for target, want := range map[string]string{v1: "deny /spec/hostPID: no", cel: "deny /spec/hostPID: most 2"} {
		texts := []string{templateWith(target), constraintWith("parameters: {}")}
		policytest.Expect(t, judge(t, policytest.Pod(t, "hostPID: true"), texts...), want)
		policytest.Expect(t, judge(t, policytest.Pod(t, "hostPID: false"), texts...), "")
		policytest.Expect(t, judge(t, policytest.Pod(t, "hostPID: UNKNOWN"), texts...), "unknown value")
	}
}

func TestMatchAndAction(t *testing.T) {
	const scoped = "enforcementAction: scoped, scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: %s}]}]"
	for spec, want := range map[string]string{
		"match: {kinds: [{apiGroups: [''], kinds: [Pod]}]}":   "deny…",
		"match: {kinds: [{apiGroups: [apps], kinds: ['*']}]}": "",
		"match: {scope: Cluster}":                             "",
		"match: {namespaces: ['te*'], name: '*eb'}":           "deny…",
		"match: {namespaces: [te]}":                           "",
		"match: {excludedNamespaces: ['*am']}":                "",
		"match: {labelSelector: {matchLabels: {a: b}}}":       "",
		"match: {namespaceSelector: {matchLabels: {a: b}}}":   "",
		"match: {source: Generated}":                          "",
		"match: {namespaces: [UNKNOWN]}":                      "unknown definition",
		"enforcementAction: warn":                             "warn…",
		"enforcementAction: dryrun":                           "audit…",
		fmt.Sprintf(scoped, "validation.gatekeeper.sh"):       "deny…",
		fmt.Sprintf(scoped, "audit.gatekeeper.sh"):            "audit…",
		fmt.Sprintf(scoped, "gator.gatekeeper.sh"):            "",
	} {
		t.Run(spec, func(t *testing.T) {
			policytest.Expect(t, judge(t, policytest.Pod(t, ""), denying("true"), constraintWith(spec)), want)
		})
	}
}

func configWith(spec string) string {
	return "{apiVersion: config.gatekeeper.sh/v1alpha1, kind: Config, metadata: {name: config, namespace: g}, spec: {" + spec + "}}"
}

func TestExemptNamespaces(t *testing.T) {
	pod := policytest.Pod(t, "")
	for process, want := range map[string]string{"webhook": "", "audit": "deny…"} {
		config := configWith("match: [{excludedNamespaces: ['t*'], processes: [" + process + "]}]")
		policytest.Expect(t, judge(t, pod, denying("true"), constraintWith(""), config), want)
	}
	pod.Namespace = policytest.Namespace(t, ignoreLabel+": x")
	policytest.Expect(t, judge(t, pod, denying("true"), constraintWith("")), "")
}

func TestOnlyAClashInTheInventoryIsEvidence(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: team}, spec: {hostname: a}}"
	request := policytest.Create(t, fmt.Sprintf(pod, "web"))
	synced := configWith("sync: {syncOnly: [{version: v1, kind: Pod}]}")
	clash := denying("data.inventory.namespace[_].v1.Pod[_].spec.hostname == o.spec.hostname")
	absence := denying("not data.inventory.namespace.team.v1.Pod.db")
	other := fmt.Sprintf(pod, "other")
	policytest.Expect(t, judge(t, request, clash, constraintWith(""), synced, other), "deny…")
	policytest.Expect(t, judge(t, request, clash, constraintWith(""), other), "unknown inventory")
	policytest.Expect(t, judge(t, request, clash, constraintWith(""), synced, fmt.Sprintf(pod, "web")), "unknown inventory")
	policytest.Expect(t, judge(t, request, absence, constraintWith(""), synced, other), "unknown inventory")
}

func TestNoMessageQuotesASecret(t *testing.T) {
	secret := policytest.Create(t, "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: team}, data: {key: aHVzaA==}}")
	template := templateWith(fmt.Sprintf("rego: %q", `package p
violation[{"msg": sprintf("has %v", [input.review.object.data])}] { true }`))
	policytest.Expect(t, judge(t, secret, template, constraintWith("")), `deny: has {"key": "(unknown)"}`)
}

func TestBrokenTemplates(t *testing.T) {
	for body, want := range map[string]string{
		"o.spec[":   "deny /spec/targets/0/rego: line …",
		"nosuch(o)": "deny /spec/targets/0/rego: line 4 of its Rego: undefined function nosuch",
	} {
		texts := []string{denying(body), constraintWith("match: {scope: Namespaced}")}
		policytest.Expect(t, judge(t, policytest.Create(t, texts[0]), texts...), want)
		policytest.Expect(t, judge(t, policytest.Pod(t, ""), texts...), "unknown definition")
	}
}

// FuzzConstraint asks that no template or constraint panics, and that each gives the same verdict twice.
func FuzzConstraint(f *testing.F) {
	f.Add(`c := o.spec.containers[_]; not startswith(c.image, input.parameters.prefix)`, "parameters: {prefix: a}")
	f.Add(`data.inventory.namespace[_][_].Pod[name]; name != o.metadata.name`, "match: {kinds: [{apiGroups: ['*'], kinds: [Pod]}]}")
	f.Add(`count({k | o.spec[k]}) > input.parameters.most`, "match: {labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}")
	f.Add(`not o.spec.hostIPC`, "enforcementAction: scoped, scopedEnforcementActions: [{action: warn, enforcementPoints: [{name: '*'}]}]")
	f.Fuzz(func(t *testing.T, body, spec string) {
		texts := []string{denying(body), constraintWith(spec)}
		for _, text := range texts {
			if _, err := manifest.ParseMap([]byte(text)); err != nil {
				return
			}
		}
		pod := policytest.Pod(t, "hostPID: true, hostIPC: UNKNOWN, containers: [{name: a, image: web}]")
		if first, second := policytest.Show(judge(t, pod, texts...)), policytest.Show(judge(t, pod, texts...)); first != second {
			t.Errorf("first %s\nthen %s", first, second)
		}
	})
}
