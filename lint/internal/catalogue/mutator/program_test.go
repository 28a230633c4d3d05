package mutator

import (
	"fmt"
	"testing"
)

func TestReloaderGoesByItsValues(t *testing.T) {
	const (
		auto     = `{reloader.stakater.com/auto: "true"}`
		bySecret = "{secret.reloader.stakater.com/reload: db}"
	)
	entry := mutator(t, "reloader-env")
	for _, c := range []struct {
		values, kind, annotations string
		changes                   bool
	}{
		{"{}", "Deployment", auto, true},
		{"{}", "Deployment", `{reloader.stakater.com/auto: "false"}`, false},
		{"{}", "Deployment", "{}", false},
		{"{}", "Rollout", auto, false},
		{"{isArgoRollouts: true}", "Rollout", auto, true},
		{"{reloadStrategy: annotations}", "Deployment", auto, false},
		{"{reloadStrategy: env-vars}", "Deployment", auto, true},
		{"{autoReloadAll: true}", "Deployment", "{}", true},
		{"{autoReloadAll: true, ignoreSecrets: true}", "Deployment", "{}", false},
		{"{autoReloadAll: true}", "Deployment", `{reloader.stakater.com/auto: "false"}`, false},
		{"{ignoreSecrets: true}", "Deployment", bySecret, false},
		{"{ignoreConfigMaps: true}", "Deployment", bySecret, true},
		{"{watchGlobally: false}", "Deployment", auto, false},
		{"{watchGlobally: false, namespaces: [shop]}", "Deployment", auto, true},
		{"{watchGlobally: false, namespaces: 'a, b'}", "Deployment", auto, false},
		{"{ignoreNamespaces: 'a,shop'}", "Deployment", auto, false},
		{"{ignoreNamespaces: shopping}", "Deployment", auto, true},
		{"{custom_annotations: {auto: example.com/auto}}", "Deployment", auto, false},
		{"{custom_annotations: {secret_auto: example.com/auto}}", "Deployment", `{example.com/auto: "true"}`, true},
		{"{custom_annotations: {match: a}, webhookUrl: 'http://hook'}", "Deployment", auto, false},
	} {
		container := entry.Program.ContainerOf("reloader", "https://stakater.example.com", parse(t, "reloader: "+c.values), "tools")
		if container == nil {
			t.Fatalf("%s gives no container", c.values)
		}
		workload := parse(t, fmt.Sprintf(`{kind: %s, metadata: {annotations: %s},
			spec: {template: {spec: {containers: [{env: [], envFrom: [{secretRef: {name: db}}]}]}}}}`, c.kind, c.annotations))
		changed, _ := entry.Apply(workload, Setting{Namespace: "shop", Programs: []any{Instance(container, "tools")}})
		if (changed != nil) != c.changes {
			t.Errorf("with %s, a %s with %s changes: want %t", c.values, c.kind, c.annotations, c.changes)
		}
	}
}

func TestReloaderGoesByItsContainer(t *testing.T) {
	const ownNamespace = "env: [{name: KUBERNETES_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]"
	entry := mutator(t, "reloader-env")
	workload := parse(t, `{kind: Deployment, spec: {template: {
		metadata: {annotations: {reloader.stakater.com/auto: "true"}}, spec: {containers: [{env: []}]}}}}`)
	for _, c := range []struct {
		container, namespace string
		changes              bool
	}{
		{"{}", "tools", true},
		{ownNamespace, "tools", false},
		{ownNamespace, "shop", true},
		{"args: [--reload-strategy, annotations]", "tools", false},
		{"args: [--enable-ha, --reload-strategy=env-vars]", "tools", true},
	} {
		programs := []any{Instance(parse(t, c.container), c.namespace)}
		if changed, _ := entry.Apply(workload, Setting{Namespace: "shop", Programs: programs}); (changed != nil) != c.changes {
			t.Errorf("with %s in %s the workload changes: want %t", c.container, c.namespace, c.changes)
		}
	}
}

func TestProgramIsKnownByItsImage(t *testing.T) {
	program := mutator(t, "reloader-env").Program
	for image, want := range map[string]bool{
		"stakater/reloader": true, "mirror:5000/stakater/reloader:v1@sha256:0": true,
		"example/config-reloader:v1": false, "notstakater/reloader": false,
	} {
		if program.RunsIn(map[string]any{"image": image}) != want {
			t.Errorf("%s runs Reloader: want %t", image, want)
		}
	}
}
