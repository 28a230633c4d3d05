package apiserver

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// valid returns the objects that a real server accepts, in the order of their file.
func valid(t testing.TB) []manifest.Object {
	t.Helper()
	text, err := os.ReadFile("testdata/valid.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var objects []manifest.Object
	for _, document := range manifest.Split(text) {
		objects = append(objects, parse(t, string(document.Text)))
	}
	return objects
}

// sample returns the first valid object of "Kind" or "Kind/name", with edits: a map from pointers to values, in YAML.
// Null removes a value. P stands for the pointer of a pod template's spec.
func sample(t testing.TB, objects []manifest.Object, which, edits string) manifest.Object {
	t.Helper()
	object := objects[slices.IndexFunc(objects, func(o manifest.Object) bool {
		return o.Kind() == which || o.Kind()+"/"+o.Name() == which
	})]
	changes := parse(t, "{"+edits+"}")
	for _, pointer := range manifest.SortedKeys(changes) {
		if changes[pointer] == nil {
			object = manifest.Remove(object, expand(pointer))
		} else {
			object = manifest.Set(object, expand(pointer), changes[pointer])
		}
	}
	return object
}

func expand(text string) string { return strings.ReplaceAll(text, "P/", "/spec/template/spec/") }

const widgets = "CustomResourceDefinition/widgets.example.com"

func requestFor(t testing.TB, server *Server, objects []manifest.Object, object manifest.Object) Request {
	request := Request{Object: object}
	if object.Kind() == "Widget" {
		request.Schema = server.Schema(manifest.Maps(sample(t, objects, widgets, ""), "spec", "versions")[0])
	}
	return request
}

// summary writes each refusal as its field and reason, then its value, allowed values and condition if it has them.
func summary(verdict Verdict) string {
	var lines []string
	for _, refusal := range verdict.Refusals {
		line := refusal.Field + " " + string(refusal.Reason)
		if refusal.OfKey {
			line += " key"
		}
		if refusal.Value != nil {
			line += fmt.Sprintf(" %.20s", manifest.Text(refusal.Value))
		}
		if len(refusal.Allowed) > 0 && refusal.Reason != NotFound {
			line += fmt.Sprint(" ", refusal.Allowed)
		}
		if refusal.Condition.Kind != Always {
			line += fmt.Sprint(" ", refusal.Condition)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

type testCase struct{ name, object, edits, want string }

func runCases(t *testing.T, version string, cases []testCase) {
	t.Helper()
	objects := valid(t)
	server := New(version)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			verdict := server.Validate(requestFor(t, server, objects, sample(t, objects, c.object, c.edits)))
			if got := summary(verdict); got != expand(c.want) || verdict.Undecided != nil {
				t.Errorf("got  %s (%v)\nwant %s", got, verdict.Undecided, expand(c.want))
			}
		})
	}
}

var long = strings.Repeat("a", 64)

func TestValidObjectsAreAllowed(t *testing.T) {
	objects := valid(t)
	for _, version := range []string{"", "1.30", "1.37", "1.40"} {
		server := New(version)
		for _, object := range objects {
			if strategyOf(object) == nil && object.Kind() != "Widget" {
				t.Errorf("%s has no strategy", object.Kind())
			}
			if verdict := server.Validate(requestFor(t, server, objects, object)); len(verdict.Refusals) > 0 || verdict.Undecided != nil {
				t.Errorf("%s %s on %q: %+v", object.Kind(), object.Name(), version, verdict)
			}
		}
	}
}

func TestRefusalsPointAtWhatIsWritten(t *testing.T) {
	const schema = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
	runCases(t, "1.34", []testCase{
		{"enum", "Deployment", "P/containers/0/imagePullPolicy: always", "P/containers/0/imagePullPolicy unsupported always [Always IfNotPresent Never]"},
		{"enum in prose", "StatefulSet", "/spec/updateStrategy: {type: Rolling}", "/spec/updateStrategy/type invalid Rolling [RollingUpdate OnDelete]"},
		{"label value", "Deployment", "/metadata/labels/chart: a+b", "/metadata/labels/chart invalid a+b"},
		{"label key", "Deployment", "/spec/template/metadata/labels/a b: c", "/spec/template/metadata/labels/a b invalid key a b"},
		{"quantity as written", "Deployment", "P/containers/0/resources/requests/memory: 0.5Gi", "P/containers/0/resources/requests/memory invalid 0.5Gi"},
		{"path without an index", "Deployment", "P/containers/0/volumeMounts/1/subPath: /abs", "P/containers/0/volumeMounts/1/subPath invalid /abs"},
		{"toleration", "Deployment", "P/tolerations/0/value: a b", "P/tolerations/0/value invalid a b"},
		{"mount", "Deployment", "P/containers/0/volumeMounts/1/name: lost", "P/containers/0/volumeMounts/1/name not-found lost"},
		{"mount of a refused volume", "Deployment", "P/volumes/0/configMap/defaultMode: 999", "P/volumes/0/configMap/defaultMode invalid 999"},
		{"no selector", "Deployment", "/spec/selector: null", "/spec/selector required"},
		{"overflow", "Deployment", "/spec/replicas: 3000000000", "/spec/replicas wrong-type 3000000000"},
		{"volume after a claim", "StatefulSet", "P/volumes: [{name: a, hostPath: {path: ''}}]", "P/volumes/0/hostPath/path required "},
		{"default at fault", "Job", "P/restartPolicy: null, /spec/podFailurePolicy: null", "P/restartPolicy required [OnFailure Never]"},
		{"name as a label", "Job", "/metadata/name: " + long, "/metadata/name invalid " + long[:20]},
		{"generated name", "Deployment", "/metadata: {generateName: Web-}", "/metadata/generateName invalid Web-"},
		{"old account field", "ReplicaSet", "P/serviceAccount: A_B", "P/serviceAccount invalid A_B"},
		{"cluster IP", "Service/door", "/spec/clusterIP: None", "/spec/clusterIP invalid None"},
		{"node port", "Service/door", "/spec/ports/0/nodePort: 53", fmt.Sprint("/spec/ports/0/nodePort invalid 53 ", Condition{Kind: DefaultNodePorts})},
		{"storage", "PersistentVolumeClaim", "/spec/resources/requests/storage: 0", "/spec/resources/requests/storage invalid 0"},
		{"old autoscaler", "HorizontalPodAutoscaler/old", "/spec/targetCPUUtilizationPercentage: -1", "/spec/targetCPUUtilizationPercentage invalid -1"},
		{"pod security level", "Namespace", "/metadata/labels: {pod-security.kubernetes.io/warn: strict}", "/metadata/labels/pod-security.kubernetes.io~1warn unsupported strict [privileged baseline restricted]"},
		{"webhook service", "MutatingWebhookConfiguration", "/webhooks/0/clientConfig/service/name: null", "/webhooks/0/clientConfig/service/name required"},
		{"policy's CEL", "ValidatingAdmissionPolicy", "/spec/validations/0/expression: 1 +", "/spec/validations/0/expression invalid 1 +"},
		{"CRD's schema", widgets, schema + "/properties/code/type: null", schema + "/properties/code/type required"},
		{"CRD's label", widgets, "/metadata/labels: {a: b c}", "/metadata/labels/a invalid b c"},
		{"CRD's group", widgets, "/metadata/name: widgets.k8s.io, /spec/group: k8s.io", "/metadata/annotations/api-approved.kubernetes.io required"},
	})
}

func TestCustomResources(t *testing.T) {
	runCases(t, "1.34", []testCase{
		{"required", "Widget", "/spec/colour: null", "/spec/colour required"},
		{"enum", "Widget", "/spec/colour: red", "/spec/colour unsupported red [Red Green Blue]"},
		{"pattern", "Widget", "/spec/code: ABC", "/spec/code invalid ABC"},
		{"bound", "Widget", "/spec/size: 11", "/spec/size invalid 11"},
		{"key with dots", "Widget", "/spec/weights/example.com~1a: -1", "/spec/weights/example.com~1a invalid -1"},
		{"set", "Widget", "/spec/tags: [a, a]", "/spec/tags/1 duplicate a"},
		{"list map", "Widget", "/spec/ports/1/name: http", "/spec/ports/1 duplicate"},
		{"oneOf", "Widget", "/spec/source/path: here", "/spec/source invalid"},
		{"rule on a default", "Widget", "/spec/replicas: 6", "/spec invalid"},
		{"rule with a path", "Widget", "/spec/ports/1/port: 22", "/spec/ports/1/port forbidden 22"},
		{"scale", "Widget", "/spec/replicas: -1", "/spec/replicas invalid -1"},
		{"embedded", "Widget", "/spec/template/kind: null", "/spec/template/kind required"},
		{"name", "Widget", "/metadata/name: 'a:b'", "/metadata/name invalid a:b"},
		{"unknown field", "Widget", "/spec/shape: round", ""},
		{"no schema", "Widget", "/kind: Gadget, /metadata/labels/app: a b, /spec/size: 11", "/metadata/labels/app invalid a b"},
		{"no schema, name", "Widget", "/kind: Gadget, /metadata/name: 'a:b'", fmt.Sprint("/metadata/name invalid a:b ", Condition{Kind: DefinedByCRD})},
	})
}

func TestUnknownValues(t *testing.T) {
	runCases(t, "1.34", []testCase{
		{"itself", "Deployment", "/metadata/labels/team: <TEAM>, /spec/replicas: '${N}'", ""},
		{"key", "Secret/certs", "/data: {'${KEY}': YQ==, tls.key: YQ==}", ""},
		{"selected label", "Deployment", "/spec/template/metadata/labels/app: '${APP}'", ""},
		{"volume's name", "Deployment", "P/volumes/1/name: '${VOLUME}'", ""},
		{"volume's path", "Pod", "/spec/volumes/1/nfs/path: '${SHARE}'", ""},
		{"type of a Service", "Service/web", "/spec/type: '${TYPE}'", ""},
		{"number that another depends on", "NetworkPolicy", "/spec/egress/0/ports/0/port: <PORT>", ""},
		{"encrypted", "Secret/certs", "/data/tls.crt: 'ENC[AES256_GCM,data:x]'", ""},
		{"encoded", "Secret/registry", "/stringData: null, /data: {.dockerconfigjson: PHBhdGg6YSNiPg==}", ""},
		{"encrypted part", "Ingress", "/spec/rules/0/host: 'web.ENC[AES256_GCM,data:x]'", ""},
		{"under a rule", "Widget", "/spec/replicas: 6, /spec/size: <SIZE>", ""},
		{"beside a fault", "Deployment", "P/containers/0/args: [$HOME], P/containers/0/volumeMounts/1/name: lost", "P/containers/0/volumeMounts/1/name not-found lost"},
		{"whole list", "Deployment", "P/volumes: '${VOLUMES}', /metadata/labels/a: b c", "/metadata/labels/a invalid b c"},
		{"mistyped", "Deployment", "/spec/selector: web", "/spec/selector wrong-type web"},
	})
	random := sample(t, valid(t), "Deployment", "/metadata/name: Web-Xy")
	if got := summary(New("").Validate(Request{Object: random, Unknown: []string{"/metadata/name"}})); got != "" {
		t.Errorf("a listed value is refused: %s", got)
	}
}

func TestVersions(t *testing.T) {
	const (
		digit = "/metadata/name: 2048-game"
		zeros = "/spec/externalIPs/0: 010.0.0.1"
		mount = "P/containers/0/volumeMounts/0/name: lost"
		zone  = "/spec/trafficDistribution: PreferSameZone"
	)
	runCases(t, "v1.33.2+k3s1", []testCase{
		{"strict name", "Service/door", digit, "/metadata/name invalid 2048-game"},
		{"lax address", "Service/door", zeros, ""},
		{"lax StatefulSet", "StatefulSet", mount, ""},
		{"gated feature", "Service/door", zone, fmt.Sprint("/spec/trafficDistribution unsupported PreferSameZone [PreferClose] ", Condition{GateOff, 34})},
		{"lax format", "Widget", "/spec/ports/1/port: 3000000000", ""},
	})
	runCases(t, "1.37", []testCase{
		{"relaxed name", "Service/door", digit, ""},
		{"strict address", "Service/door", zeros, "/spec/externalIPs/0 invalid 010.0.0.1"},
		{"strict StatefulSet", "StatefulSet", mount, "P/containers/0/volumeMounts/0/name not-found lost"},
		{"feature", "Service/door", zone, ""},
		{"strict format", "Widget", "/spec/ports/1/port: 3000000000", "/spec/ports/1/port invalid 3000000000"},
	})
	runCases(t, "", []testCase{
		{"unknown version", "Service/door", digit, fmt.Sprint("/metadata/name invalid 2048-game ", Condition{OlderThan, 36})},
	})
	runCases(t, "1.39", []testCase{
		{"later version", "Service/door", "/spec/ports/0/protocol: QUIC", fmt.Sprint("/spec/ports/0/protocol unsupported QUIC [SCTP TCP UDP] ", Condition{NoNewValue, 37})},
	})
}

func TestSecretValuesStayOut(t *testing.T) {
	objects := valid(t)
	for _, edits := range []string{
		`/stringData/.dockerconfigjson: "Zhunter2"`,
		`/stringData: null, /data: {.dockerconfigjson: "Zhunter2!"}`,
		`/stringData/pin: 20481024`,
	} {
		verdict := New("").Validate(Request{Object: sample(t, objects, "Secret/registry", edits)})
		shown := fmt.Sprintf("%+v", verdict)
		if len(verdict.Refusals) != 1 || strings.Contains(shown, "Z") || strings.Contains(shown, "2048") {
			t.Errorf("%s: %s", edits, shown)
		}
	}
}

func TestBrokenDefinition(t *testing.T) {
	const spec = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
	objects := valid(t)
	server := New("")
	validate := func(crd manifest.Object, edits string) Verdict {
		schema := server.Schema(manifest.Maps(crd, "spec", "versions")[0])
		return server.Validate(Request{Object: sample(t, objects, "Widget", edits), Schema: schema})
	}

	crd := sample(t, objects, widgets, spec+"/x-kubernetes-validations/0/rule: self.nothing")
	if got := summary(server.Validate(Request{Object: crd})); !strings.HasPrefix(got, spec+"/x-kubernetes-validations/0/rule invalid") {
		t.Errorf("the CRD: %s", got)
	}
	if got := summary(validate(crd, "/spec/size: 11")); got != "/spec/size invalid 11" {
		t.Errorf("beside a rule that does not compile: %s", got)
	}

	verdict := validate(sample(t, objects, widgets, spec+"/required: 7"), "/metadata/labels/app: a b")
	if !errors.Is(verdict.Undecided, ErrBadSchema) || summary(verdict) != "/metadata/labels/app invalid a b" {
		t.Errorf("under a schema that does not decode: %+v", verdict)
	}
}

func TestCostLimit(t *testing.T) {
	schema := New("").Schema(parse(t, `
schema:
  openAPIV3Schema:
    type: object
    properties:
      items:
        type: array
        items: {type: integer}
        x-kubernetes-validations: [{rule: "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))"}]`))
	object := parse(t, `{apiVersion: example.com/v1, kind: List, metadata: {name: a}}`)
	object["items"] = slices.Repeat([]any{1}, 100)
	verdict := New("").Validate(Request{Object: object, Schema: schema})
	if len(verdict.Refusals) != 1 || !strings.Contains(verdict.Refusals[0].Detail, "cost") {
		t.Errorf("got %+v", verdict)
	}
}

func TestPanicIsUndecided(t *testing.T) {
	schema := &Schema{func() (*compiledSchema, error) { panic("in a library") }}
	verdict := New("").Validate(Request{Object: sample(t, valid(t), "Widget", ""), Schema: schema})
	if !errors.Is(verdict.Undecided, ErrInternal) {
		t.Errorf("got %+v", verdict)
	}
}

func TestEqualSchemasAreShared(t *testing.T) {
	const root = "/spec/versions/0/schema/openAPIV3Schema"
	objects := valid(t)
	server := New("")
	schema := func(edits string) *Schema {
		return server.Schema(manifest.Maps(sample(t, objects, widgets, edits), "spec", "versions")[0])
	}
	plain := schema("")
	if plain != schema(root+"/description: Other words.") || plain == schema(root+"/required: []") {
		t.Error("schemas are not told apart by what they demand")
	}
}

func BenchmarkValidate(b *testing.B) {
	objects := valid(b)
	for _, which := range []string{"Deployment", "Service", "ConfigMap", "Widget"} {
		server := New("1.34")
		request := requestFor(b, server, objects, sample(b, objects, which, ""))
		b.Run(which, func(b *testing.B) {
			for b.Loop() {
				server.Validate(request)
			}
		})
	}
}
