package locate

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/render/output"
)

const (
	baseDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: # at base spec
  replicas: 1 # at base
  template: {spec: {containers: [{name: main, image: web}]}}
`
	builtDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: prod-web, namespace: prod, labels: {tier: front}, annotations: {team: a}}
spec:
  replicas: 3
  template: {spec: {containers: [{name: main, image: "mirror/web:2"}, {name: proxy}]}}
`
)

func TestWhatAKustomizationSets(t *testing.T) {
	const (
		replicas = "/spec/replicas"
		toThree  = "[{op: replace, path: /spec/replicas, value: 3}]"
		patch    = "kind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 3 # at file\n"
	)
	targeted := func(target string) string {
		return "patches:\n- target: " + target + "\n  patch: '" + toThree + "' # at it"
	}
	for name, c := range map[string]struct{ kustomization, pointer, mark string }{
		"replicas":          {"replicas:\n- {name: db, count: 3}\n- {name: web, count: 3} # at it", replicas, "it"},
		"namespace":         {"namePrefix: prod-\nnamespace: prod # at it", "/metadata/namespace", "it"},
		"commonLabels":      {"commonLabels:\n  tier: front # at it", "/metadata/labels/tier", "it"},
		"commonAnnotations": {"commonAnnotations:\n  team: a # at it", "/metadata/annotations/team", "it"},
		"the last labels":   {"labels:\n- pairs: {tier: back}\n- pairs: {tier: front} # at it", "/metadata/labels/tier", "it"},
		"images": {
			"images:\n- name: db\n- {name: web, newName: mirror/web} # at it", "/spec/template/spec/containers/0/image", "it",
		},
		"a patch file":           {"patches: [{path: patch.yaml}]", replicas, "file"},
		"patchesStrategicMerge":  {"patchesStrategicMerge: [patch.yaml]", replicas, "file"},
		"a missing patch file":   {"patches: [{path: gone.yaml}]", replicas, "base"},
		"a map that it enters":   {"patches: [{path: patch.yaml}]", "/spec/paused", "base spec"},
		"a target by old name":   {targeted("{kind: Deployment, name: web}"), replicas, "it"},
		"a target by pattern":    {targeted("{name: w.*}"), replicas, "it"},
		"a target by label":      {targeted("{labelSelector: tier=front}"), replicas, "it"},
		"another label":          {targeted("{labelSelector: tier=back}"), replicas, "base"},
		"another kind":           {targeted("{kind: StatefulSet}"), replicas, "base"},
		"a value that was reset": {strings.Replace(targeted("{name: web}"), "3", "2", 1), replicas, "base"},
		"an inline patch of another object": {
			"patches: [{patch: '{kind: Deployment, metadata: {name: db}, spec: {replicas: 3}}'}]", replicas, "base",
		},
		"an appended item": {
			"patches:\n- target: {name: web}\n  patch: |\n    - op: add\n      path: /spec/template/spec/containers/-\n" +
				"      value:\n        name: proxy # at it\n",
			"/spec/template/spec/containers/1/name", "it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTestRepository(t, map[string]string{
				"base/web.yaml":           baseDeployment,
				"prod/patch.yaml":         patch,
				"prod/kustomization.yaml": c.kustomization,
			})
			overlay := layerOf(output.Kustomization, "prod/kustomization.yaml", "base/web.yaml")
			r.expect(r.rendered(builtDeployment, output.Origin{Path: "base/web.yaml"}, overlay), c.pointer, c.mark)
		})
	}
}

func TestTheLastKustomizationThatCoversAnObjectWins(t *testing.T) {
	r := newTestRepository(t, map[string]string{
		"web.yaml":             baseDeployment,
		"a/kustomization.yaml": "namespace: prod",
		"b/kustomization.yaml": "namespace: prod # at b",
		"c/kustomization.yaml": "namespace: prod",
	})
	deployment := r.rendered(builtDeployment, output.Origin{Path: "web.yaml"},
		layerOf(output.Kustomization, "a/kustomization.yaml", "web.yaml"),
		layerOf(output.Kustomization, "b/kustomization.yaml", "web.yaml"),
		layerOf(output.Kustomization, "c/kustomization.yaml", "other.yaml"))
	r.expect(deployment, "/metadata/namespace", "b")
}
