package lint_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

// contentsAcrossApplications lists files whose content changes the verdict on an Application that does not read them.
func contentsAcrossApplications() map[string][]string {
	crd := func(scope, field string) string {
		return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: ` + scope + `
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {` + field + `}}}}}
`
	}
	workload := func(name, image string) string {
		return strings.NewReplacer("NAME", name, "IMAGE", image).Replace(`apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  replicas: 2
  selector: {matchLabels: {app: NAME}}
  template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: main, image: "IMAGE"}]}}
`)
	}
	autoscaler := func(target string) string {
		return "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web, namespace: user}\n" +
			"spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: " + target + "}}\n"
	}
	settings := func(entry string) string {
		return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: {" + entry + "}\n"
	}
	const reloadedMetadata = `{name: reloaded, annotations: {reloader.stakater.com/auto: "true"}}`
	webhook := func(resource string) string {
		return "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingWebhookConfiguration\nmetadata: {name: m}\n" +
			"webhooks: [{rules: [{operations: [CREATE], apiGroups: [''], resources: [" + resource + "]}]}]\n"
	}
	const operator = "ghcr.io/external-secrets/external-secrets:"
	return map[string][]string{
		"roots/cluster.yaml": {fixture.Application("platform", "platform") + "---\n" + fixture.Application("user", "user", "ServerSideApply=true")},
		"user/widget.yaml":   {"apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {size: 1}\n"},
		"user/web.yaml":      {workload("web", "web:1")},
		"user/account.yaml":  {"apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a}\nimagePullSecrets: [{name: own}]\n"},
		"user/secret.yaml": {"apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: s}\n" +
			"spec: {secretStoreRef: {name: vault}, data: [{secretKey: a, remoteRef: {key: b}}]}\n"},
		"platform/crd.yaml":      {crd("Namespaced", "size: {type: integer}"), crd("Namespaced", "size: {type: string}"), crd("Cluster", "sise: {type: integer}")},
		"platform/scale.yaml":    {autoscaler("web"), autoscaler("other"), configMap + "---\n" + autoscaler("web")},
		"platform/operator.yaml": {workload("eso", operator+"v0.17.0"), workload("eso", operator+"v0.19.2"), workload("eso", operator+"v0.9.0")},
		"user/reloaded.yaml":     {strings.NewReplacer(`"a:1"`, "a, env: []", "{name: reloaded}", reloadedMetadata).Replace(workload("reloaded", "a:1"))},
		"platform/reloader.yaml": {
			workload("reloader", "stakater/reloader"),
			strings.Replace(workload("reloader", "stakater/reloader"), "name: main", "args: [--reload-strategy=annotations], name: main", 1),
		},
		"platform/console.yaml": {configMap, "apiVersion: console.openshift.io/v1\nkind: ConsoleLink\nmetadata: {name: c}\n"},
		"platform/argocd.yaml":  {settings(""), settings("resource.customizations.ignoreDifferences.all: 'jsonPointers: [/spec]'")},
		"policies/own.rego":     {policyThatSays("one"), policyThatSays("two")},
		"user/service.yaml":     {"apiVersion: v1\nkind: Service\nmetadata: {name: s}\nspec: {ports: [{name: a}]}\n"},
		"platform/webhook.yaml": {webhook("services"), webhook("pods")},
	}
}

// admissionContents lists files of policies, and of what they read, that judge another Application's objects.
func admissionContents() map[string][]string {
	object := func(apiVersion, kind, metadata, rest string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {" + metadata + "}, " + rest + "}\n"
	}
	namespace := func(labels string) string { return object("v1", "Namespace", "name: user, labels: {"+labels+"}", "") }
	inUser := func(kind, rest string) string { return object("v1", kind, "name: team, namespace: user", rest) }
	registration := func(kind, name, rest string) string {
		return object("admissionregistration.k8s.io/v1", kind, "name: "+name, rest)
	}
	rules := func(resource string) string {
		return "[{apiGroups: ['*'], apiVersions: [v1], operations: ['*'], resources: [" + resource + "]}]"
	}
	validating := func(expression string) string {
		return registration("ValidatingAdmissionPolicy", "cap", "spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, "+
			"matchConstraints: {resourceRules: "+rules("deployments")+"}, validations: [{expression: '"+expression+"'}]}")
	}
	binding := func(action string) string {
		return registration("ValidatingAdmissionPolicyBinding", "cap", "spec: {policyName: cap, validationActions: ["+action+"], "+
			"paramRef: {name: team, parameterNotFoundAction: Allow}, matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}}")
	}
	mutating := func(image string) string {
		patch := `[JSONPatch{op: "add", path: "/spec/template/spec/containers/0/image", value: "` + image + `"}]`
		return registration("MutatingAdmissionPolicy", "mirror", "spec: {reinvocationPolicy: Never, matchConstraints: {resourceRules: "+
			rules("deployments")+"}, mutations: [{patchType: JSONPatch, jsonPatch: {expression: '"+patch+"'}}]}") +
			"---\n" + registration("MutatingAdmissionPolicyBinding", "mirror", "spec: {policyName: mirror}")
	}
	webhook := func(resource string) string {
		return registration("MutatingWebhookConfiguration", "mesh", "webhooks: [{name: mesh.example.com, sideEffects: None, "+
			"admissionReviewVersions: [v1], clientConfig: {url: 'https://mesh.example.com'}, rules: "+rules(resource)+"}]")
	}
	const security = "pod-security.kubernetes.io/"
	others := contentsAcrossApplications()
	return map[string][]string{
		"roots/cluster.yaml":      others["roots/cluster.yaml"],
		"user/web.yaml":           others["user/web.yaml"],
		"platform/namespace.yaml": {namespace("tier: prod"), namespace("tier: dev"), namespace(security + "enforce: restricted")},
		"platform/limits.yaml": {
			inUser("LimitRange", "spec: {limits: [{type: Container, default: {cpu: 1}}]}"),
			inUser("LimitRange", "spec: {limits: [{type: Container, default: {cpu: 100m}}]}"),
			inUser("LimitRange", "spec: {limits: [{type: Pod, max: {memory: 1Gi}}]}"),
		},
		"platform/quota.yaml": {
			inUser("ResourceQuota", "spec: {hard: {cpu: 1}}"),
			inUser("ResourceQuota", "spec: {hard: {cpu: 9}}"),
			inUser("ResourceQuota", "spec: {hard: {memory: 1Gi}}"),
		},
		"platform/parameter.yaml":  {inUser("ConfigMap", "data: {max: '1'}"), inUser("ConfigMap", "data: {max: '5'}"), configMap},
		"platform/validating.yaml": {validating("object.spec.replicas <= int(params.data.max)"), validating("true"), validating("(")},
		"platform/binding.yaml":    {binding("Warn"), binding("Deny"), binding("Audit")},
		"platform/mutating.yaml":   {mutating("mirror/web:1"), mutating("web:1"), configMap},
		"platform/webhook.yaml":    {webhook("services"), webhook("pods"), webhook("deployments")},
	}
}

// kyvernoContents lists files of Kyverno's policies and settings that judge another Application's objects.
func kyvernoContents() map[string][]string {
	object := func(apiVersion, kind, metadata, rest string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {" + metadata + "}, " + rest + "}\n"
	}
	const onDeployments = "match: {any: [{resources: {kinds: [Deployment]}}]}"
	capped := func(action string) string {
		return object("kyverno.io/v1", "ClusterPolicy", "name: cap", "spec: {validationFailureAction: "+action+", rules: [{name: r, "+
			onDeployments+", context: [{name: team, configMap: {name: team, namespace: user}}], "+
			"validate: {pattern: {spec: {replicas: '<={{ team.data.max }}'}}}}]}")
	}
	mirror := func(namespace, image string) string {
		return object("kyverno.io/v1", "Policy", "name: mirror, namespace: "+namespace, "spec: {rules: [{name: r, "+onDeployments+
			", mutate: {patchStrategicMerge: {spec: {template: {spec: {containers: [{(name): '*', image: '"+image+"'}]}}}}}}]}")
	}
	exception := func(rule string) string {
		return object("kyverno.io/v2", "PolicyException", "name: web, namespace: ops",
			"spec: {exceptions: [{policyName: cap, ruleNames: ["+rule+"]}], "+onDeployments+"}")
	}
	settings := func(namespace string) string {
		return object("v1", "ConfigMap", "name: kyverno, namespace: ops", "data: {resourceFilters: '[*,"+namespace+",*]'}")
	}
	controller := func(replicas, exceptions string) string {
		return object("apps/v1", "Deployment", "name: kyverno, namespace: ops", "spec: {replicas: "+replicas+", "+
			"selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: kyverno, "+
			"image: example.com/kyverno, args: [--enablePolicyException="+exceptions+", --exceptionNamespace=ops]}]}}}")
	}
	others := admissionContents()
	return map[string][]string{
		"roots/cluster.yaml":       others["roots/cluster.yaml"],
		"user/web.yaml":            others["user/web.yaml"],
		"platform/parameter.yaml":  others["platform/parameter.yaml"],
		"platform/cap.yaml":        {capped("Enforce"), capped("Audit"), configMap},
		"platform/mirror.yaml":     {mirror("user", "mirror/web:1"), mirror("user", "web:1"), mirror("ops", "mirror/web:1")},
		"platform/exception.yaml":  {exception("other"), exception("r")},
		"platform/settings.yaml":   {settings("ops"), settings("user"), configMap},
		"platform/controller.yaml": {controller("1", "true"), controller("1", "false"), controller("0", "true")},
	}
}

// houseContents lists files that a policy reads beside its Application: data, the base revision, and a manifest's place.
func houseContents() map[string][]string {
	policy := func(parts string) string {
		return "# METADATA\n# title: Repeats its input.\n# custom:\n#   id: own\npackage policies.own\n\n" +
			`report contains {"object": o.id, "cause": text, "message": text} if {` +
			"\n\tsome o in array.concat([input.application.manifest], input.application.objects)" +
			"\n\ttext := json.marshal([" + parts + "])\n}\n"
	}
	const base = `input.application.compared, object.get(o, ["base", "body", "data"], null)`
	const settings = "version: 1\ndata: [data/team.yaml]\n"
	mapWith := func(value string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: " + value + "}}\n"
	}
	user := fixture.Application("user", "user")
	return map[string][]string{
		".synclint.yaml":    {settings, "version: 1\ndata: [data/other.yaml]\n", settings + "enforce: [own]\n"},
		"data/team.yaml":    {"team: a\n", "team: b\n", "team: a\nunread: 1\n"},
		"data/other.yaml":   {"team: c\n", "team: d\n"},
		"policies/own.rego": {policy("o.file, data.team, " + base), policy("o.file"), policy("data.team"), policy(base)},
		"roots/a.yaml":      {user, "# moved\n"},
		"roots/b.yaml":      {user, "# moved\n"},
		// go-git takes a file of the same size and time to be committed already.
		"user/map.yaml": {mapWith("one"), mapWith("four"), mapWith("three")},
	}
}

func policyThatSays(message string) string {
	return "# METADATA\n# title: Says something.\n# custom:\n#   id: own\npackage policies.own\n\n" +
		`report contains {"object": 0, "message": "` + message + `"} if input.application.name == "user"` + "\n"
}

func rulesIn(t testing.TB, files lint.Files) []*lint.Rule {
	t.Helper()
	var dirs []string
	if _, err := files.Read("policies/own.rego"); err == nil {
		dirs = []string{"policies"}
	}
	policies, err := rego.RulesIn(files, dirs)
	if err != nil {
		t.Fatal(err)
	}
	return append(policies, rules.All()...)
}

func shownOf(result *lint.Result, repository *lint.Repository) string {
	var shown strings.Builder
	shown.WriteString(asJSON(result))
	for _, application := range repository.Applications() {
		for _, object := range application.Objects {
			fmt.Fprintln(&shown, application.Name, object.Namespace, lint.InlineYAML(object.Body))
		}
	}
	return shown.String()
}

// editor changes a repository under a session, and keeps a twin on disk in which everything is saved.
type editor struct {
	*testing.T
	session      *lint.Session
	edited, twin *fixture.Repository
	// onDisk holds what is saved in the edited one.
	onDisk map[string]string
	// since is HEAD if the runs have a base revision, which commit then moves.
	since string
}

func (e *editor) save(name, content string) {
	replace(e.T, e.edited, name, content)
	replace(e.T, e.twin, name, content)
	e.onDisk[name] = content
	e.session.Revert(name)
	e.session.Changed(name)
}

func (e *editor) overlay(name, content string) {
	replace(e.T, e.twin, name, content)
	if content == "" {
		e.session.Hide(name)
	} else {
		e.session.Edit(name, []byte(content))
	}
}

func (e *editor) revert(name string) {
	replace(e.T, e.twin, name, e.onDisk[name])
	e.session.Revert(name)
}

// commit saves every unsaved edit, and makes the outcome the base revision.
func (e *editor) commit(names []string) {
	for _, name := range names {
		content, _ := lint.FilesIn(e.twin.Dir).Read(name) // A file that is gone has none.
		e.save(name, string(content))
	}
	e.edited.Commit(e.T)
	e.twin.Commit(e.T)
}

func (e *editor) warm() string {
	result, err := e.session.Run(e.Context(), rulesIn(e, e.session.Files()))
	if e.since != "" && err != nil {
		return err.Error() // A data file may be missing.
	}
	succeed(e.T, err)
	repository, err := e.session.Open(e.Context())
	succeed(e.T, err)
	return shownOf(result, repository)
}

func (e *editor) cold() string {
	config := e.twin.Config(e.T)
	config.Since = e.since
	result, err := lint.Run(e.Context(), config, rulesIn(e, lint.FilesIn(e.twin.Dir)))
	if e.since != "" && err != nil {
		return err.Error()
	}
	succeed(e.T, err)
	repository, err := lint.Open(e.Context(), config)
	succeed(e.T, err)
	return shownOf(result, repository)
}

func TestSessionEqualsColdRun(t *testing.T) {
	for seed, c := range []struct {
		contents              map[string][]string
		workers, cache, since bool
	}{
		{contents: contentsByFile()},
		{contents: contentsByFile(), workers: true, cache: true},
		{contents: contentsAcrossApplications()},
		{contents: contentsAcrossApplications(), cache: true},
		{contents: admissionContents()},
		{contents: kyvernoContents()},
		{contents: houseContents(), since: true},
		{contents: houseContents(), since: true, cache: true},
	} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			e := &editor{T: t, edited: fixture.Write(t, nil), twin: fixture.Write(t, nil), onDisk: map[string]string{}}
			config := e.edited.Config(t)
			if c.since {
				e.since, config.Since = "HEAD", "HEAD"
			}
			if c.workers {
				withWorkers(t, config)
			}
			if c.cache {
				config.CacheDir = t.TempDir()
			}
			var err error
			e.session, err = lint.NewSession(config)
			succeed(t, err)
			defer e.session.Close()
			e.editAtRandom(rand.New(rand.NewPCG(uint64(seed), 1)), c.contents)
		})
	}
}

func (e *editor) editAtRandom(random *rand.Rand, contents map[string][]string) {
	names := slices.Sorted(maps.Keys(contents))
	for _, name := range names {
		e.save(name, contents[name][0])
	}
	outcomes := map[string]bool{e.warm(): true}
	var history []string
	// spoilt holds, by step, a file that comes back two steps later, so that the rest still matter.
	spoilt := map[int]string{}
	for step, i := range slices.Concat(random.Perm(len(names)), random.Perm(len(names))) {
		if name := spoilt[step-2]; name != "" {
			e.save(name, contents[name][0])
		}
		if e.since != "" && step%5 == 0 {
			e.commit(names)
			history = append(history, "commit")
		}
		name := names[i]
		content := slices.Concat(contents[name][1:], []string{""})[random.IntN(len(contents[name]))]
		action := []string{"save", "save", "overlay", "overlay", "overlay", "revert"}[random.IntN(6)]
		switch {
		case action == "revert":
			e.revert(name)
		case action == "overlay" && !strings.HasPrefix(content, "->"):
			e.overlay(name, content)
		default:
			e.save(name, content)
		}
		if content == "" || strings.Contains(content, ": [,") {
			spoilt[step] = name
		}
		history = append(history, fmt.Sprintf("%s %s: %q", action, name, content))
		warm := e.warm()
		if cold := e.cold(); warm != cold {
			e.Fatalf("after\n%s\nsession: %s\ncold: %s", strings.Join(history, "\n"), warm, cold)
		}
		outcomes[warm] = true
	}
	if len(outcomes) < len(names) {
		e.Errorf("%d edits gave only %d outcomes", len(history), len(outcomes))
	}
}

// The random edits might each time also change the Application that is affected, and so hide a stale verdict.
func TestSessionFollowsEachChangeToACluster(t *testing.T) {
	t.Run("schemas and mutators", func(t *testing.T) { followEachChange(t, contentsAcrossApplications()) })
	t.Run("policies", func(t *testing.T) { followEachChange(t, admissionContents()) })
	t.Run("Kyverno", func(t *testing.T) { followEachChange(t, kyvernoContents()) })
	t.Run("what Rego reads", func(t *testing.T) { followEachChange(t, houseContents()) })
	t.Run("the first policy", func(t *testing.T) {
		contents := admissionContents()
		maps.DeleteFunc(contents, func(name string, _ []string) bool {
			return strings.HasPrefix(name, "platform/") && name != "platform/namespace.yaml"
		})
		followEachChange(t, contents)
	})
}

// A commit changes an object's base version and nothing else, which the random edits seldom do.
func TestSessionFollowsTheBaseRevision(t *testing.T) {
	e := &editor{T: t, edited: fixture.Write(t, nil), twin: fixture.Write(t, nil), onDisk: map[string]string{}, since: "HEAD"}
	config := e.edited.Config(t)
	config.Since = e.since
	var err error
	e.session, err = lint.NewSession(config)
	succeed(t, err)
	defer e.session.Close()
	contents := houseContents()
	for name, choices := range contents {
		e.save(name, choices[0])
	}
	e.commit(nil)
	for _, content := range contents["user/map.yaml"][1:] {
		e.save("user/map.yaml", content)
		before := e.warm()
		e.commit(nil)
		if warm, cold := e.warm(), e.cold(); warm != cold || warm == before {
			t.Errorf("after a commit of %q\nsession: %s\ncold: %s", content, warm, cold)
		}
	}
}

func followEachChange(t *testing.T, contents map[string][]string) {
	e := &editor{T: t, edited: fixture.Write(t, nil), twin: fixture.Write(t, nil), onDisk: map[string]string{}}
	var err error
	e.session, err = lint.NewSession(e.edited.Config(t))
	succeed(t, err)
	defer e.session.Close()
	for name, choices := range contents {
		e.save(name, choices[0])
	}
	first := e.warm()
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		for _, content := range contents[name][1:] {
			e.overlay(name, content)
			if warm, cold := e.warm(), e.cold(); warm != cold {
				t.Errorf("with %s as %q\nsession: %s\ncold: %s", name, content, warm, cold)
			}
			e.revert(name)
			if e.warm() != first {
				t.Errorf("taking back %s as %q did not bring the first outcome back", name, content)
			}
		}
	}
}
