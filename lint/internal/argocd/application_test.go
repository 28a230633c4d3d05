package argocd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func TestValidate(t *testing.T) {
	const to, from = "destination: {name: a}, ", "source: {repoURL: r, path: p}"
	for spec, want := range map[string]string{
		to + from: "",
		from:      "/spec/destination",
		"destination: {name: a, server: b}, " + from: "/spec/destination/name",
		to:                                      "/spec",
		to + "source: {path: p}":                "/spec/source",
		to + "source: {repoURL: r, ref: a}":     "/spec/source",
		to + "sources: [{repoURL: r, ref: a}]":  "",
		to + "source: {repoURL: r, chart: c}":   "/spec/source/chart",
		to + "source: {repoURL: 'oci://h/a/b'}": "/spec/source",
	} {
		var fields []string
		for _, fault := range (Application{parsed(t, "spec: {"+spec+"}")}).Validate() {
			fields = append(fields, fault.Field)
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%s: faults at %q, want %q", spec, got, want)
		}
	}
}

func TestRewrites(t *testing.T) {
	for _, c := range []struct {
		minor int
		// want has each field below spec, with "sync:" before it if only a sync rewrites it.
		spec, want string
	}{
		{5, "source: {directory: {recurse: false, jsonnet: {}}}", "/source/directory"},
		{5, "source: {directory: {recurse: true, jsonnet: {}}}", "sync:/source/directory/jsonnet"},
		{3, "source: {directory: {recurse: true}}", "sync:/source/directory/jsonnet"},
		{5, "source: {directory: {recurse: true}}", ""},
		{5, "sources: [{directory: {recurse: false}}]", "sync:/sources/0/directory/recurse"},
		{5, "source: {helm: {valuesObject: {}}}", ""},
		{5, "source: {helm: {parameters: [{name: a, forceString: false}]}}", "sync:/source/helm/parameters/0/forceString"},
		{5, "source: {kustomize: {forceCommonLabels: true}}", "/source/kustomize"},
		{5, "project: '', syncPolicy: {syncOptions: []}", "/project /syncPolicy"},
		{3, "syncPolicy: {automated: {prune: false}}", "sync:/syncPolicy/automated/prune"},
		{4, "syncPolicy: {automated: {prune: false}}", ""},
	} {
		var fields []string
		for _, rewrite := range Rewrites(parsed(t, "spec: {"+c.spec+"}"), Version{3, c.minor}) {
			fields = append(fields, map[bool]string{true: "sync:"}[rewrite.OnSync]+strings.TrimPrefix(rewrite.Field, "/spec"))
		}
		if got := strings.Join(fields, " "); got != c.want {
			t.Errorf("3.%d, %s: got %q, want %q", c.minor, c.spec, got, c.want)
		}
	}
}

func TestTiming(t *testing.T) {
	for annotations, want := range map[string]string{
		WaveAnnotation + ": '-2'":                                     "{false [Sync] -2}",
		WaveAnnotation + ": late, helm.sh/hook-weight: '3'":           "{false [Sync] 3}",
		WaveAnnotation + ": '1', helm.sh/hook-weight: '3'":            "{false [Sync] 1}",
		HookAnnotation + ": 'PostSync, PreSync'":                      "{true [PreSync PostSync] 0}",
		HookAnnotation + ": presync":                                  "{true [] 0}",
		HookAnnotation + ": PostSync, helm.sh/hook: pre-install":      "{true [PostSync] 0}",
		HookAnnotation + ": Skip, helm.sh/hook: pre-install":          "{true [] 0}",
		HelmHookAnnotation + ": 'pre-install,pre-upgrade,pre-delete'": "{true [PreSync PreDelete] 0}",
		HelmHookAnnotation + ": test":                                 "{true [] 0}",
		HelmHookAnnotation + ": crd-install":                          "{false [Sync] 0}",
	} {
		timing := TimingOf(parsed(t, "metadata: {annotations: {"+annotations+"}}"))
		if got := fmt.Sprintf("{%t %v %d}", timing.Hook, timing.Phases, timing.Wave); got != want {
			t.Errorf("%s: got %s, want %s", annotations, got, want)
		}
	}
}

func TestProjects(t *testing.T) {
	source := func(url string) func(Project) bool { return func(p Project) bool { return p.AllowsSource(url) } }
	web := func(p Project) bool { return p.AllowsDestination(Destination{InCluster, InClusterName, "web"}) }
	role := func(namespaced bool) func(Project) bool {
		return func(p Project) bool {
			return p.RefusesKind(manifest.GroupKind{Group: "g", Kind: "Role"}, "a", namespaced) == ""
		}
	}
	team := func(p Project) bool { return p.AllowsApplicationsIn("team-1") }
	for _, c := range []struct {
		spec   string
		allows func(Project) bool
		want   bool
	}{
		{"sourceRepos: ['https://h/org/*']", source("HTTPS://h/org/a.git"), true},
		{"sourceRepos: ['https://h/*']", source("https://h/org/a"), false},
		{"sourceRepos: ['git@h:org/a']", source("ssh://git@h/org/a.git"), true},
		{"sourceRepos: ['git@h:org/a']", source("https://h/org/a"), false},
		{"sourceRepos: ['*', '!https://h/**']", source("https://h/org/a"), false},
		{"destinations: [{server: '*', namespace: 'w*'}]", web, true},
		{"destinations: [{name: other, namespace: '*'}]", web, false},
		{"destinations: [{server: '*', namespace: '*'}, {server: '*', namespace: '!web'}]", web, false},
		{"", role(true), true},
		{"", role(false), false},
		{"clusterResourceWhitelist: [{group: '*', kind: '*'}]", role(false), true},
		{"namespaceResourceBlacklist: [{group: g, kind: 'R*'}]", role(true), false},
		{"sourceNamespaces: ['/^team-[0-9]$/']", team, true},
		{"sourceNamespaces: [team]", team, false},
	} {
		if got := c.allows(Project{parsed(t, "spec: {"+c.spec+"}")}); got != c.want {
			t.Errorf("{%s}: got %t, want %t", c.spec, got, c.want)
		}
	}
}
