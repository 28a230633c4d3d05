package live_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func deployment(spec, containers string) string {
	return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {" + spec +
		" selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [" + containers + "]}}}}\n"
}

func configMap(data string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {" + data + "}}\n"
}

func widget(spec string) string {
	return "{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {" + spec + "}}\n"
}

func route(rule string) string {
	return "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, spec: {rules: [" + rule + "]}}\n"
}

const (
	main         = `{name: main, image: "web:1"}`
	ownsReplicas = "f:spec: {f:replicas: {}}"
	ownsImage    = `f:spec: {f:template: {f:spec: {f:containers: {'k:{"name":"main"}': {f:image: {}}}}}}`
	autoscaler   = "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, " +
		"spec: {minReplicas: 3, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}\n"
	bareRule      = "{backendRefs: [{name: web, port: 80}]}"
	defaultedRule = `spec: {rules: [{backendRefs: [{name: web, port: 80, group: "", kind: Service, weight: 1}], ` +
		"matches: [{path: {type: PathPrefix, value: /}}]}]}"
	trustsTuner = "spec: {ignoreDifferences: [{group: apps, kind: Deployment, managedFieldsManagers: [tuner]}]}"
)

// history is how one object came to be as it is.
type history struct {
	app string
	// git is what the repository has. applied is what it had at the last sync, if that was something else.
	git, applied string
	// ownedByArgoCD is set for a server-side apply.
	ownedByArgoCD string
	// The manager then merged a patch. Without one, that happened as the sync wrote.
	manager, patch, owned string
	// want has a line for each difference: its fields, managers and cause. advice is in the remedy.
	want, advice string
}

var histories = map[string]history{
	"an edit by hand": {
		git: deployment("replicas: 2,", main), manager: "kubectl scale", patch: "spec: {replicas: 4}", owned: ownsReplicas,
		want: "[/spec/replicas] [kubectl] someone changed it with kubectl", advice: "sync web to undo it",
	},
	"an autoscaler in the repository": {
		git: deployment("replicas: 2,", main) + autoscaler, applied: deployment("replicas: 2,", main),
		manager: "kube-controller-manager scale", patch: "spec: {replicas: 4}", owned: ownsReplicas,
		want:   "[/spec/replicas] [kube-controller-manager] a HorizontalPodAutoscaler sets the replicas",
		advice: "RespectIgnoreDifferences=true",
	},
	"an edit by hand where an autoscaler was predicted": {
		git: deployment("replicas: 2,", main) + autoscaler, applied: deployment("replicas: 2,", main),
		manager: "kubectl-edit", patch: "spec: {replicas: 4}", owned: ownsReplicas,
		want: "[/spec/replicas] [kubectl-edit] someone changed it with kubectl",
	},
	"an autoscaler from elsewhere": {
		git: deployment("replicas: 2,", main), manager: "keda scale", patch: "spec: {replicas: 0}", owned: ownsReplicas,
		want: "[/spec/replicas] [keda] KEDA sets the replicas", advice: "delete replicas",
	},
	"another deployer": {
		git: configMap("a: b"), manager: "helm", patch: "data: {a: c}", owned: "f:data: {f:a: {}}",
		want: "[/data/a] [helm] Helm deploys this object too",
	},
	"an unknown controller, behind a sidecar": {
		git: deployment("", main), manager: "tuner", owned: ownsImage,
		patch:  `spec: {template: {spec: {containers: [{name: proxy, image: p}, {name: main, image: "web:2"}]}}}`,
		want:   "[/spec/template/spec/containers/1/image] [tuner] unexplained",
		advice: `'.spec.template.spec.containers[]? | select(.name == "main") | .image'`,
	},
	"an unknown controller in a Secret": {
		git:     "{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {tls.crt: none}}",
		manager: "rotator", patch: "{stringData: null, data: {tls.crt: b3RoZXI=}}", owned: "f:data: {f:tls.crt: {}}",
		want: "[/data/tls.crt] [rotator] unexplained", advice: `'.data."tls.crt"'`,
	},
	"a Secret that is edited by hand": {
		git:     "{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {a: bm9uZQ==}}",
		manager: "kubectl-edit", patch: "data: {a: b3RoZXI=}", owned: "f:data: {f:a: {}}",
		want: "[/data/a] [kubectl-edit] someone changed it with kubectl", advice: "give the Secret's source the live value",
	},
	"an unknown webhook": {
		git: deployment("", main), patch: `spec: {template: {spec: {containers: [{name: main, image: "mirror/web:1"}]}}}`,
		manager: "argocd-controller", owned: ownsImage,
		want: "[/spec/template/spec/containers/0/image] [argocd-controller] unexplained", advice: "commit the live value",
	},
	"the first variable is removed, and another changed": {
		git:     deployment("", "{name: main, image: w, env: [{name: A, value: a}, {name: B, value: b}, {name: C, value: c}]}"),
		manager: "tuner",
		patch:   "spec: {template: {spec: {containers: [{name: main, image: w, env: [{name: B, value: b}, {name: C, value: x}]}]}}}",
		owned:   `f:spec: {f:template: {f:spec: {f:containers: {'k:{"name":"main"}': {f:env: {'k:{"name":"C"}': {f:value: {}}}}}}}}`,
		want: "[/spec/template/spec/containers/0/env/1/value] [tuner] unexplained\n" +
			"[/spec/template/spec/containers/0/env/2] [] unexplained",
		advice: `.env[]? | select(.name == "`,
	},
	"an item is put first in an atomic list": {
		git:     widget("ports: [{port: 80}, {port: 81}]"),
		manager: "tuner", patch: "spec: {ports: [{port: 79}, {port: 80}, {port: 81}]}", owned: "f:spec: {f:ports: {}}",
		want: "[/spec/ports/0] [tuner] unexplained", advice: "'.spec.ports[]? | select(.port == 79)'",
	},
	"a nameless item is put first": {
		git:     widget("args: [b, c]"),
		manager: "tuner", patch: "spec: {args: [a, b, c]}", owned: "f:spec: {f:args: {}}",
		want: "[/spec/args] [tuner] unexplained", advice: "'.spec.args'",
	},
	"two writers": {
		git: configMap("a: new, b: b"), applied: configMap("a: old, b: b"),
		manager: "tuner", patch: "data: {b: c}", owned: "f:data: {f:b: {}}",
		want: "[/data/a] [] Git has changed since the last sync\n[/data/b] [tuner] unexplained",
	},
	"a field that left Git": {
		git: configMap("a: a"), applied: configMap("a: a, b: b"),
		want: "[/data/b] [] Git has changed since the last sync", advice: "sync web",
	},
	"a field that left Git at its default": {git: deployment("", main), applied: deployment("replicas: 1,", main)},
	"a field that left Git under server-side apply": {
		app: applyMode, git: configMap("a: a"), applied: configMap("a: a, b: b"), ownedByArgoCD: "f:data: {f:a: {}, f:b: {}}",
		want: "[/data/b] [argocd-controller] unexplained", advice: "sync web",
	},
	"a field that left Git, and that another applies too": {
		app: applyMode, git: configMap("a: a"), applied: configMap("a: a, b: b"), ownedByArgoCD: "f:data: {f:a: {}, f:b: {}}",
		manager: "tuner", owned: "f:data: {f:b: {}}",
	},
	"the last key of a map is removed": {
		git: configMap("a: a"), manager: "kubectl-edit", patch: "data: null", owned: "f:metadata: {}",
		want: "[/data] [] unexplained", advice: "delete it from the manifest",
	},
	"a field that the API server dropped": {
		app: applyMode, git: widget("a: 1, b: 1"), ownedByArgoCD: "f:spec: {f:a: {}, f:b: {}}", patch: "spec: {b: null}",
		want: "[/spec/b] [] unexplained", advice: "delete it from the manifest; or",
	},
	"a field that a dry run drops too": {
		app: diffMode, git: widget("a: 1, b: 1"), ownedByArgoCD: "f:spec: {f:a: {}, f:b: {}}", patch: "spec: {b: null}",
	},
	"a field that is new under server-side diff": {
		app: diffMode, git: widget("a: 1, b: 1"), applied: widget("a: 1"), ownedByArgoCD: "f:spec: {f:a: {}}",
		want: "[/spec/b] [] unexplained", advice: "sync web",
	},
	"a blank that a dry run keeps filled": {
		app: diffMode, git: `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: ""}}`,
		ownedByArgoCD: "f:spec: {f:clusterIP: {}}", patch: "spec: {clusterIP: 10.96.0.7}",
	},
	"a field that Git leaves out": {git: configMap("a: a"), manager: "tuner", patch: "data: {b: b}", owned: "f:data: {f:b: {}}"},
	"a quantity in another spelling": {
		git:   deployment("", "{name: main, image: w, resources: {limits: {cpu: 0.5}}}"),
		patch: "spec: {template: {spec: {containers: [{name: main, image: w, resources: {limits: {cpu: 500m}}}]}}}",
	},
	"base64 over several lines": {
		git: `{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {a: "b3Ro\nZXI=\n"}}`, patch: "data: {a: b3RoZXI=}",
	},
	"a value that a plugin fills in": {
		git:   `{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {a: "<path:kv/web#a>"}}`,
		patch: "{stringData: null, data: {a: b3RoZXI=}}",
	},
	"a trusted manager": {
		app: trustsTuner, git: deployment("replicas: 2,", main), manager: "tuner", patch: "spec: {replicas: 4}", owned: ownsReplicas,
	},
	"another than the trusted manager": {
		app: trustsTuner, git: deployment("replicas: 2,", main), manager: "other", patch: "spec: {replicas: 4}", owned: ownsReplicas,
		want: "[/spec/replicas] [other] unexplained",
	},
	"a CRD's defaults by default": {git: route(bareRule), patch: defaultedRule},
	"a CRD's defaults under server-side apply": {
		app: applyMode, git: route(bareRule), ownedByArgoCD: "f:spec: {f:rules: {}}", patch: defaultedRule,
		want: "[/spec/rules/0/backendRefs/0/group /spec/rules/0/backendRefs/0/kind /spec/rules/0/backendRefs/0/weight " +
			"/spec/rules/0/matches] [argocd-controller] the API server adds defaults",
	},
	"a CRD's defaults under server-side diff": {
		app: diffMode, git: route(bareRule), ownedByArgoCD: "f:spec: {f:rules: {}}", patch: defaultedRule,
	},
	"an unknown CRD's defaults under server-side diff": {
		app: diffMode, git: widget("ports: [{port: 80}]"), ownedByArgoCD: "f:spec: {f:ports: {}}",
		patch: "spec: {ports: [{port: 80, weight: 1}]}",
	},
	"an unknown CRD's keyed list": {
		app: applyMode, git: widget("ports: [{port: 80}]"), ownedByArgoCD: `f:spec: {f:ports: {'k:{"port":80}': {.: {}, f:port: {}}}}`,
		manager: "tuner", patch: "spec: {ports: [{port: 80}, {port: 81}]}", owned: `f:spec: {f:ports: {'k:{"port":81}': {.: {}, f:port: {}}}}`,
	},
	"an unknown CRD's atomic list": {
		app: applyMode, git: widget("ports: [{port: 80}]"), ownedByArgoCD: "f:kind: {}",
		manager: "tuner", patch: "spec: {ports: [{port: 80}, {port: 81}]}", owned: "f:spec: {f:ports: {}}",
		want: "[/spec/ports/1] [tuner] unexplained", advice: "'.spec.ports[]? | select(.port == 81)'",
	},
	"a finalizer beside Git's": {
		app: applyMode, git: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: web, finalizers: [a]}}",
		ownedByArgoCD: `f:metadata: {f:finalizers: {'v:"a"': {}}}`,
		manager:       "tuner", patch: "metadata: {finalizers: [a, b]}", owned: `f:metadata: {f:finalizers: {'v:"b"': {}}}`,
	},
}

func TestCausesAndTheirRemedies(t *testing.T) {
	for name, h := range histories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repository := fixture.Write(t, map[string]string{"app.yaml": application(t, "web", "web", h.app), "web/all.yaml": h.git})
			object := synced(t, "web", cmp.Or(h.applied, h.git), h.ownedByArgoCD)
			object = written(t, object, h.manager, h.patch, h.owned)
			again := func() *lint.LiveDiff { return compare(t, repository, [][]manifest.Map{{object}}) }
			found := again()
			var lines []string
			for _, d := range found.Differences {
				lines = append(lines, fmt.Sprint(d.Fields, d.Managers, " "+d.Cause))
				if !strings.Contains(d.Remedy, h.advice) {
					t.Errorf("the remedy lacks %q:\n%s", h.advice, d.Remedy)
				}
				if strings.Contains(d.Remedy, "ignoreDifferences") == strings.HasPrefix(d.Cause, "Git has changed") {
					t.Errorf("for the cause %q the remedy is:\n%s", d.Cause, d.Remedy)
				}
			}
			if got := strings.Join(lines, "\n"); got != h.want || found.Compared != 1 {
				t.Errorf("got:\n%s\nwant:\n%s\n%+v", got, h.want, found)
			}
			checkPastes(t, repository, "app.yaml", again)
		})
	}
}

func TestWithoutManagedFieldsTheFlagIsNamed(t *testing.T) {
	git := deployment("replicas: 2,", main)
	repository := fixture.Write(t, map[string]string{"app.yaml": application(t, "web", "web", trustsTuner), "web/all.yaml": git})
	object := written(t, synced(t, "web", git, ""), "", "{metadata: {managedFields: null}, spec: {replicas: 4}}", "")
	found := compare(t, repository, [][]manifest.Map{{object}})
	if len(found.Differences) != 1 || len(found.Notes) != 1 {
		t.Fatalf("got %+v", found)
	}
	d := found.Differences[0]
	if d.Cause != "unexplained" || len(d.Doubts) != 1 || !strings.Contains(found.Notes[0], "--show-managed-fields") {
		t.Errorf("got %+v", found)
	}
}

func TestALongTextIsShownWhereItDiffers(t *testing.T) {
	text := func(level string) string {
		return strings.Repeat(`a = 1\n`, 50) + "level = " + level + strings.Repeat(`\nz = 1`, 50)
	}
	git := configMap(`ini: "` + text("info") + `"`)
	repository := fixture.Write(t, map[string]string{"app.yaml": application(t, "web", "web", ""), "web/all.yaml": git})
	object := written(t, synced(t, "web", git, ""), "", `data: {ini: "`+text("debug")+`"}`, "")
	values := compare(t, repository, [][]manifest.Map{{object}}).Differences[0].Values[0]
	if !strings.HasPrefix(values.Live, `"…level = debug`) || !strings.HasPrefix(values.Desired, `"…level = info`) || len(values.Live) > 110 {
		t.Errorf("got %+v", values)
	}
}

func TestThousandsOfFieldsAreNamedByTheirParent(t *testing.T) {
	var git, live strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&git, "k%d: a, ", i)
		fmt.Fprintf(&live, "k%d: b, ", i)
	}
	files := map[string]string{"app.yaml": application(t, "web", "web", ""), "web/all.yaml": configMap(git.String())}
	object := written(t, synced(t, "web", files["web/all.yaml"], ""), "", "data: {"+live.String()+"}", "")
	if got := outline(compare(t, fixture.Write(t, files), [][]manifest.Map{{object}})); got != "web ConfigMap/web [/data]" {
		t.Errorf("got %.200s", got)
	}
}

func TestAnObjectThatCannotBeMergedHidesNoOther(t *testing.T) {
	git := deployment("", main)
	files := map[string]string{"app.yaml": application(t, "web", "web", ""), "web/a.yaml": git, "web/b.yaml": configMap("a: a")}
	repository := fixture.Write(t, files)
	for _, containers := range []string{"[{image: nameless}]", "[{name: {a: b}}, {name: {a: c}}]"} {
		objects := []manifest.Map{
			written(t, synced(t, "web", git, ""), "", "spec: {template: {spec: {containers: "+containers+"}}}", ""),
			written(t, synced(t, "web", configMap("a: a"), ""), "", "data: {a: b}", ""),
		}
		const want = "web ConfigMap/web [/data/a]\nunmergeable Deployment/web in 0.json"
		if got := outline(compare(t, repository, [][]manifest.Map{objects})); got != want {
			t.Errorf("%s gives:\n%s", containers, got)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, count := range []int{100, 1000} {
		var git []string
		var objects []manifest.Map
		for i := range count {
			text := strings.Replace(deployment("replicas: 2,", main), "name: web", fmt.Sprint("name: web-", i), 1)
			git = append(git, text)
			objects = append(objects, written(b, synced(b, "web", text, ""), "tuner", "spec: {replicas: 4}", ownsReplicas))
		}
		files := map[string]string{"app.yaml": application(b, "web", "web", ""), "web/all.yaml": strings.Join(git, "---\n")}
		repository := fixture.Write(b, files)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if found := compare(b, repository, [][]manifest.Map{objects}); len(found.Differences) != count {
					b.Fatalf("%d differences", len(found.Differences))
				}
			}
		})
	}
}
