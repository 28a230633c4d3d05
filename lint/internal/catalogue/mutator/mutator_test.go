package mutator

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func parse(t *testing.T, text string) manifest.Map {
	t.Helper()
	var value manifest.Map
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	normal, _ := manifest.Normalize(value).(manifest.Map)
	return normal
}

func mutator(t *testing.T, id string) *Mutator {
	t.Helper()
	all := BuiltIn().Mutators
	i := slices.IndexFunc(all, func(m Mutator) bool { return m.ID == id })
	if i < 0 {
		t.Fatalf("no mutator %s", id)
	}
	return &all[i]
}

func TestFunctions(t *testing.T) {
	for _, c := range []struct{ change, object, want string }{
		{`fill(.a; 1) | fill(.b; 1) | fill(.c.d; 1)`, `{a: false, b: null}`, `{a: false, b: 1, c: {d: 1}}`},
		{`dropzero(.a, .b, .c[], .d.e)`, `{a: "", b: 1, c: [0, 0, 2, {}]}`, `{b: 1, c: [2]}`},
		{`rewrite(.a, .b, .c; . + 1)`, `{a: 1, b: null}`, `{a: 2, b: null}`},
		{`quantities(.r, .none)`, `{r: {limits: {cpu: 1, memory: 2.5Gi}, requests: {cpu: 0.5, memory: "${SIZE}"}}}`, `{r: {limits: {cpu: "1", memory: 2560Mi}, requests: {cpu: 500m, memory: "${SIZE}"}}}`},
		{`.[] |= quantity`, `{a: 1000m, huge: "1e999999999"}`, `{a: "1", huge: "1e999999999"}`},
		{`.[] |= amount`, `{a: 2Ki, b: 250m, c: many}`, `{a: 2048, b: 0.25, c: null}`},
		{`.[] |= duration`, `{a: 90m, b: 1d, c: 5}`, `{a: 1h30m0s, b: 1d, c: 5}`},
		{`podspec.a = 1`, `{spec: {jobTemplate: {spec: {template: {spec: {}}}}}}`, `{spec: {jobTemplate: {spec: {template: {spec: {a: 1}}}}}}`},
		{`placeholder("a", "b", "c", "d") = "x"`, `{a: null, b: Cg==, c: real}`, `{a: x, b: x, c: real}`},
	} {
		m := Mutator{Change: c.change}
		if got, _ := m.Apply(parse(t, c.object), Setting{}); !manifest.Equal(manifest.Map(got), parse(t, c.want)) {
			t.Errorf("%s gives %s, want %s", c.change, manifest.JSON(got), c.want)
		}
	}
}

func TestApplyGivesNothing(t *testing.T) {
	for why, m := range map[string]Mutator{
		"no output":       {Change: `select(.b)`},
		"no change":       {Change: `.a = 1`},
		"two outputs":     {Change: `.a = (2, 3)`},
		"not an object":   {Change: `.a`},
		"run-time error":  {Change: `.a[] = 2`},
		"does not parse":  {Change: `.a = `},
		"nothing to find": {Change: `.a = 2`, Mentions: []string{"z"}},
	} {
		if got, _ := m.Apply(parse(t, `{a: 1}`), Setting{}); got != nil {
			t.Errorf("%s: got %s", why, manifest.JSON(got))
		}
	}
}

func TestReplicas(t *testing.T) {
	const hpa, scaled = `{spec: {minReplicas: 2, maxReplicas: 5}}`, `{spec: {minReplicaCount: 2, maxReplicaCount: 5}}`
	for _, c := range []struct {
		id, trigger, spec string
		changes, certain  bool
	}{
		{"hpa-replicas", hpa, `{replicas: 1}`, true, true},
		{"hpa-replicas", hpa, `{replicas: null}`, true, true},
		{"hpa-replicas", hpa, `{replicas: 3}`, true, false},
		{"hpa-replicas", hpa, `{replicas: 0}`, false, false},
		{"hpa-replicas", hpa, `{}`, false, false},
		{"hpa-replicas", `{spec: {minReplicas: 2, maxReplicas: 2}}`, `{replicas: 2}`, false, false},
		{"keda-replicas", scaled, `{replicas: 0}`, true, true},
		{"keda-replicas", scaled, `{replicas: 5}`, true, false},
		{"keda-replicas", `{spec: {}}`, `{replicas: 0}`, true, false},
		{"keda-replicas", `{spec: {minReplicaCount: 2, maxReplicaCount: 2}}`, `{replicas: 2}`, false, false},
		{"keda-replicas", `{metadata: {annotations: {autoscaling.keda.sh/paused-replicas: "1"}}, spec: {}}`, `{replicas: 1}`, false, false},
		{"keda-replicas", `{metadata: {annotations: {autoscaling.keda.sh/paused-replicas: "1"}}, spec: {}}`, `{replicas: 2}`, true, true},
	} {
		got, certain := mutator(t, c.id).Apply(parse(t, "spec: "+c.spec), Setting{Trigger: parse(t, c.trigger)})
		if (got != nil) != c.changes || certain != c.certain {
			t.Errorf("%s of %s with %s: got %s, certain %v", c.id, c.spec, c.trigger, manifest.JSON(got), certain)
		}
	}
}

// Users copy these values into their manifests, so the fixtures' "it differs" is not enough.
func TestWrittenValues(t *testing.T) {
	for _, c := range []struct{ id, spec, want string }{
		{"tekton-defaults", `{params: [{}, {default: []}, {properties: {}}, {type: array}], finally: [{taskRef: {}}, {taskRef: {resolver: git}}, {}]}`,
			`{params: [{type: string}, {default: [], type: array}, {properties: {}, type: object}, {type: array}], finally: [{taskRef: {kind: Task}}, {taskRef: {resolver: git}}, {}]}`},
		{"knative-defaults", `{traffic: [{percent: 100}, {revisionName: a}]}`,
			`{traffic: [{percent: 100, latestRevision: true}, {revisionName: a, latestRevision: false, percent: 0}]}`},
		{"kargo-defaults", `{subscriptions: [{image: {strictSemvers: false}}]}`,
			`{subscriptions: [{image: {strictSemvers: false, discoveryLimit: 20, imageSelectionStrategy: SemVer}}]}`},
		{"autopilot-requests", `{containers: [{resources: {requests: {cpu: 10m, memory: 16Mi}}}, {resources: {requests: {cpu: 10m, memory: 16Mi}}}]}`,
			`{containers: [{resources: {requests: {cpu: 40m, memory: 36Mi}}}, {resources: {requests: {cpu: 10m, memory: 16Mi}}}]}`},
		{"autopilot-requests", `{containers: [{resources: {requests: {cpu: 1, memory: 128Mi}}}]}`, `{containers: [{resources: {requests: {cpu: 1, memory: 1Gi}}}]}`},
	} {
		got, _ := mutator(t, c.id).Apply(parse(t, "spec: "+c.spec), Setting{})
		if !manifest.Equal(got["spec"], parse(t, c.want)) {
			t.Errorf("%s gives %s, want %s", c.id, manifest.JSON(got["spec"]), c.want)
		}
	}
}

func TestTargets(t *testing.T) {
	for _, c := range []struct {
		id, spec string
		want     []Target
	}{
		{"keda-replicas", `{scaleTargetRef: {name: a}}`, []Target{{"Deployment", "own", "a"}}},
		{"rollouts-istio-weights", `{strategy: {canary: {trafficRouting: {istio: {virtualServices: [{name: a}, {name: b.other}]}}}}}`,
			[]Target{{"VirtualService", "own", "a"}, {"VirtualService", "other", "b"}}},
		{"rollouts-gateway-weights", `{strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoutes: [{name: a}], namespace: other}}}}}}`,
			[]Target{{"HTTPRoute", "other", "a"}}},
		{"certgen-failure-policy", `{template: {spec: {containers: [{args: [--webhook-name=a, --patch-mutating=false]}]}}}`,
			[]Target{{"ValidatingWebhookConfiguration", "", "a"}}},
		{"rollouts-service-selector", `{strategy: {canary: {}}}`, nil},
	} {
		if got := mutator(t, c.id).Targets(parse(t, "metadata: {namespace: own}\nspec: "+c.spec)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.id, got, c.want)
		}
	}
}

func TestNoEntryChangesAnEmptyObject(t *testing.T) {
	for _, m := range BuiltIn().Mutators {
		if m.Trigger != nil {
			continue
		}
		if got, _ := m.Apply(parse(t, `{metadata: {name: a}, spec: {}}`), Setting{}); got != nil {
			t.Errorf("%s gives %s", m.ID, manifest.JSON(got))
		}
	}
}

func TestValidate(t *testing.T) {
	for want, entry := range map[string]interface{ Validate() error }{
		"change:":                  Mutator{Change: `.a =`},
		"ignore:":                  Mutator{Change: `.`, Ignore: `podspec.a`},
		"trigger.targets:":         Mutator{Change: `.`, Trigger: &Trigger{Targets: `nothing`}},
		"not a semver range":       Mutator{Change: `.`, Product: "a", Versions: "old"},
		"versions needs a product": Mutator{Change: `.`, Versions: "<2"},
		"objects:":                 Hazard{Objects: `$trigger`},
	} {
		if err := entry.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
