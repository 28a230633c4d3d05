package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func parsed(t *testing.T, text string) manifest.Map {
	t.Helper()
	value, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestSettingsInEveryForm(t *testing.T) {
	inObject := func(document manifest.Map) Found {
		found, _ := SettingsIn(document)
		return found
	}
	inKustomization := func(document manifest.Map) Found {
		return SettingsInKustomization(document, func(name string) string {
			return map[string]string{
				"dir/a": "text", "all.env": "# note\na=1\n\nb=x=y\n",
				"patch.yaml": "{kind: ConfigMap, metadata: {name: argocd-cm}, data: {a: b}}",
			}[name]
		})
	}
	const diffEnv = "env: [{name: OTHER, value: x}, {name: ARGOCD_APPLICATION_CONTROLLER_SERVER_SIDE_DIFF, value: 'true'}]"
	for _, c := range []struct {
		name     string
		read     func(manifest.Map) Found
		document string
		// want has the version, if any, and then "CONFIGMAP KEY=VALUE FIELD" for each entry.
		want []string
	}{
		{"ConfigMap", inObject, "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {a/b: c, unset: null}}", []string{"cm a/b=c /data/a~1b"}},
		{"another ConfigMap", inObject, "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-rbac-cm}, data: {a: b}}", nil},
		{
			"operator", inObject, `
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
spec:
  version: v3.1.2
  extraConfig: {a: b}
  cmdParams: {c: d}
  controller: {` + diffEnv + `}
  kustomizeBuildOptions: --enable-helm
  resourceIgnoreDifferences:
    all: {jsonPointers: [/a]}
    resourceIdentifiers: [{kind: Service, customization: {jsonPointers: [/b]}}]
  resourceHealthChecks: [{group: argoproj.io, kind: Application, check: lua}]`,
			[]string{
				"v3.1.2", "cm a=b /spec/extraConfig/a", "cmd-params-cm c=d /spec/cmdParams/c", "cmd-params-cm controller.diff.server.side=true /spec/controller/env/1",
				"cm kustomize.buildOptions=--enable-helm /spec/kustomizeBuildOptions",
				`cm resource.customizations.ignoreDifferences.all={"jsonPointers":["/a"]} /spec/resourceIgnoreDifferences/all`,
				`cm resource.customizations.ignoreDifferences.Service={"jsonPointers":["/b"]} /spec/resourceIgnoreDifferences/resourceIdentifiers/0/customization`,
				"cm resource.customizations.health.argoproj.io_Application=lua /spec/resourceHealthChecks/0/check",
			},
		},
		{
			"chart values", SettingsInValues,
			"{global: {image: {tag: v2.14.1}}, configs: {cm: {create: true, annotations: {x: z}, a: false}, params: {b: {c: 1}}}, server: {config: {old: x}}}",
			[]string{"v2.14.1", "cm a=false /configs/cm/a", "cm old=x /server/config/old", "cmd-params-cm b.c=1 /configs/params/b/c"},
		},
		{
			"the controller's flag comes first", SettingsInValues,
			"{configs: {params: {controller.diff.server.side: false}}, controller: {extraArgs: [--other, --server-side-diff-enabled]}}",
			[]string{"cmd-params-cm controller.diff.server.side=true /controller/extraArgs/1", "cmd-params-cm controller.diff.server.side=false /configs/params/controller.diff.server.side"},
		},
		{
			"generator", inKustomization, `configMapGenerator: [{name: other, literals: [x=z]}, {name: argocd-cm, literals: ['k="v=1"', "q=a 'b'"], files: [dir/a, key=dir/a]}]`,
			[]string{
				"cm k=v=1 /configMapGenerator/1/literals/0", "cm q=a 'b' /configMapGenerator/1/literals/1",
				"cm a=text /configMapGenerator/1/files/0", "cm key=text /configMapGenerator/1/files/1",
			},
		},
		{
			"generator's env file", inKustomization, "configMapGenerator: [{name: argocd-cm, envs: [all.env]}]",
			[]string{"cm a=1 /configMapGenerator/0/envs/0", "cm b=x=y /configMapGenerator/0/envs/0"},
		},
		{
			"inline patches", inKustomization, `
patches:
  - patch: "{kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {a: b}}"
  - {target: {name: argocd-cm}, patch: "- {op: add, path: /data/c, value: d}"}
  - {target: {name: other}, patch: "- {op: add, path: /data/e, value: argocd-cm}"}`,
			[]string{"cmd-params-cm a=b /patches/0/patch/data/a", "cm c=d /patches/1/patch/0/value"},
		},
		{"patch file", inKustomization, "patches: [{target: {name: argocd-cm}, path: patch.yaml}]", []string{"cm a=b /patches/0/path/data/a"}},
		{
			"controller", func(document manifest.Map) Found { return SettingsInController(document) },
			"spec: {template: {spec: {containers: [{image: 'quay.io/argoproj/argocd:v3.0.6', " + diffEnv + "}]}}}",
			[]string{"v3.0.6", "cmd-params-cm controller.diff.server.side=true /spec/template/spec/containers/0/env/1"},
		},
	} {
		found := c.read(parsed(t, c.document))
		var got []string
		if found.Version != "" {
			got = append(got, found.Version)
		}
		for _, entry := range found.Entries {
			got = append(got, fmt.Sprintf("%s %s=%s %s", strings.TrimPrefix(entry.ConfigMap, "argocd-"), entry.Key, entry.Value, entry.Field))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func settingsOf(t *testing.T, version, data string) *Settings {
	t.Helper()
	settings := &Settings{Entries: SettingsInValues(parsed(t, "configs: {cm: {"+data+"}}")).Entries}
	var err error
	if settings.Version, err = ParseVersion(cmp.Or(version, Newest.String())); err != nil {
		t.Fatal(err)
	}
	settings.Prepare()
	return settings
}

func TestSettingsAndTheirDefaults(t *testing.T) {
	deployment := manifest.GroupKind{Group: "apps", Kind: "Deployment"}
	status := func(s *Settings) string {
		return fmt.Sprint(s.IgnoresStatus(deployment), s.IgnoresStatus(manifest.CRD), s.IgnoresPreserveUnknownFields())
	}
	tracking := func(s *Settings) string { return strings.TrimSpace(fmt.Sprintln(s.Tracking())) }
	excluded := func(s *Settings) string {
		var kinds []string
		for _, kind := range []manifest.GroupKind{{Kind: "Event"}, {Kind: "Endpoints"}, deployment} {
			if s.Excludes(kind, InCluster) {
				kinds = append(kinds, kind.Kind)
			}
		}
		return strings.Join(kinds, " ")
	}
	ignored := func(s *Settings) (all string) {
		for _, ignore := range s.Ignores() {
			if ignore.Matches(deployment, "ns", "web") {
				all += fmt.Sprint(ignore.Pointers, ignore.Managers)
			}
		}
		return all
	}
	health := func(s *Settings) string { return fmt.Sprint(s.HasHealthCheck(manifest.Application)) }
	const entry = ": '{jsonPointers: [/a], managedFieldsManagers: [m]}'"
	for _, c := range []struct {
		ask                 func(*Settings) string
		version, data, want string
	}{
		{status, "", "", "true true false"},
		{status, "2.14", "", "false true true"},
		{status, "2.14", "resource.compareoptions: 'ignoreResourceStatusField: all'", "true true false"},
		{status, "", "resource.compareoptions: 'ignoreResourceStatusField: off'", "false false false"},
		{tracking, "", "", "true"},
		{tracking, "2.14", "", "app.kubernetes.io/instance false"},
		{tracking, "", "application.resourceTrackingMethod: annotation+label, application.instanceLabelKey: k", "k true"},
		{excluded, "", "", "Event Endpoints"},
		{excluded, "2.14", "", "Event"},
		{excluded, "", "resource.exclusions: '[{apiGroups: [app*]}]'", "Event Deployment"},
		{excluded, "", `resource.exclusions: '[{kinds: ["*"], clusters: [https://other]}]'`, "Event"},
		{excluded, "2.14", "resource.inclusions: '[{kinds: [Endpoints]}]'", "Event Deployment"},
		{ignored, "", "resource.customizations.ignoreDifferences.apps_Deployment" + entry, "[/a] [m]"},
		{ignored, "", "resource.customizations.ignoreDifferences.all" + entry, "[/a] [m]"},
		{ignored, "", "resource.customizations.ignoreDifferences.apps_*" + entry, "[/a] []"},
		{ignored, "", "resource.customizations.ignoreDifferences.Deployment" + entry, ""},
		{ignored, "", `resource.customizations: "apps/Deployment: {ignoreDifferences` + entry + `}"`, "[/a] [m]"},
		{health, "", "", "false"},
		{health, "", ApplicationHealthKey + ": lua", "true"},
		{health, "", `resource.customizations: "argoproj.io/*: {health.lua: lua}"`, "true"},
	} {
		if got := c.ask(settingsOf(t, c.version, c.data)); got != c.want {
			t.Errorf("version %q with {%s}: got %q, want %q", c.version, c.data, got, c.want)
		}
	}
}

func TestVersions(t *testing.T) {
	for text, want := range map[string]string{"3.2": "3.2", "v3.2.1-rc1": "3.2", "1.8": "2.10", "9.0.0": Newest.String(), "3": "", "stable": ""} {
		if version, err := ParseVersion(text); (err != nil) != (want == "") || err == nil && version.Nearest().String() != want {
			t.Errorf("%q is nearest to %s (%v), want %q", text, version.Nearest(), err, want)
		}
	}
	for text, want := range map[string]string{
		"https://raw.githubusercontent.com/argoproj/argo-cd/v3.1.0/manifests/install.yaml": "v3.1.0",
		"github.com/argoproj/argo-cd//manifests/cluster-install?ref=v2.14.2":               "v2.14.2",
		"quay.io/argoproj/argo-rollouts:v1.8.0":                                            "",
	} {
		if got := VersionMentioned([]byte(text)); got != want {
			t.Errorf("%s mentions %q, want %q", text, got, want)
		}
	}
}
