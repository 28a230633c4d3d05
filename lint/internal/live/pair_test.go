package live_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/manifest"
)

const (
	unmarked = "metadata: {annotations: null}"
	mark     = "/metadata/annotations/argocd.argoproj.io~1tracking-id"
)

func named(name, text string) string { return strings.Replace(text, "name: web", "name: "+name, 1) }

// twoClusters has one namespace on two clusters. Both have the ConfigMaps web, with other data, and same.
func twoClusters(t *testing.T, prod, staging string) *fixture.Repository {
	t.Helper()
	on := func(cluster string) string {
		return "spec: {destination: {server: 'https://" + cluster + ".example.com'}}"
	}
	same := "---\n" + named("same", configMap("a: a"))
	return fixture.Write(t, map[string]string{
		".synclint.yaml":    "{version: 1, installations: [{name: p, paths: [prod.yaml]}, {name: s, paths: [staging.yaml]}]}",
		"prod.yaml":         application(t, prod, "prod", on("prod")),
		"staging.yaml":      application(t, staging, "staging", on("staging")),
		"prod/all.yaml":     configMap("a: prod") + same + "---\n" + named("prod-only", configMap("a: a")),
		"staging/all.yaml":  configMap("a: staging") + same,
		"staging/hook.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {argocd.argoproj.io/hook: Sync}}}",
	})
}

func TestWhoseAnExportedObjectIs(t *testing.T) {
	edited := func(object manifest.Map) manifest.Map {
		return written(t, object, "kubectl-edit", "data: {a: edited}", "f:data: {f:a: {}}")
	}
	with := func(object manifest.Map, patch string) manifest.Map { return written(t, object, "", patch, "") }
	prod, staging := synced(t, "prod", configMap("a: prod"), ""), synced(t, "staging", configMap("a: staging"), "")
	prodOnly := named("prod-only", configMap("a: a"))
	leftover := synced(t, "prod", named("old", configMap("")), "")
	for name, c := range map[string]struct {
		files [][]manifest.Map
		apps  []string
		want  string
	}{
		"by its mark":             {files: [][]manifest.Map{{prod, edited(staging)}}, want: "staging ConfigMap/web [/data/a]"},
		"the later of two copies": {files: [][]manifest.Map{{edited(prod)}, {prod}}},
		"not of the selected one": {
			files: [][]manifest.Map{{staging}}, apps: []string{"prod"}, want: "not-selected ConfigMap/web in 0.json",
		},
		"no mark": {files: [][]manifest.Map{{edited(with(prod, unmarked))}}, want: "ambiguous ConfigMap/web in 0.json"},
		"no mark, but a filter": {
			files: [][]manifest.Map{{edited(with(prod, unmarked))}}, apps: []string{"prod"}, want: "prod ConfigMap/web [/data/a]",
		},
		"no mark, but a neighbour with one": {
			files: [][]manifest.Map{{edited(with(prod, unmarked)), synced(t, "prod", prodOnly, "")}, {staging}},
			want:  "prod ConfigMap/web [/data/a]",
		},
		"a label for a mark": {
			files: [][]manifest.Map{{edited(with(with(prod, unmarked), "metadata: {labels: {app.kubernetes.io/instance: staging}}"))}},
			want:  "staging ConfigMap/web [/data/a]",
		},
		"another Application's mark": {
			files: [][]manifest.Map{{synced(t, "other", prodOnly, "")}}, want: "prod ConfigMap/prod-only [" + mark + "]",
		},
		"left Git": {files: [][]manifest.Map{{leftover}}, want: "prod ConfigMap/old []"},
		"left Git on one cluster": {
			files: [][]manifest.Map{{synced(t, "staging", prodOnly, "")}}, want: "staging ConfigMap/prod-only []",
		},
		"left Git, and is ignored": {
			files: [][]manifest.Map{{with(leftover, "metadata: {annotations: {argocd.argoproj.io/compare-options: IgnoreExtraneous}}")}},
			want:  "not-compared-by-argocd ConfigMap/old in 0.json",
		},
		"has an owner": {
			files: [][]manifest.Map{{with(leftover, "metadata: {ownerReferences: [{name: x}]}")}},
			want:  "not-rendered ConfigMap/old in 0.json",
		},
		"a copied mark": {files: [][]manifest.Map{{with(prod, "metadata: {name: copy}")}}, want: "not-rendered ConfigMap/copy in 0.json"},
		"a hook": {
			files: [][]manifest.Map{{synced(t, "staging", named("hook", configMap("a: b")), "")}},
			want:  "not-compared-by-argocd ConfigMap/hook in 0.json",
		},
		"another version": {files: [][]manifest.Map{{with(prod, "apiVersion: v2")}}, want: "other-api-version ConfigMap/web in 0.json"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(compare(t, twoClusters(t, "prod", "staging"), c.files, c.apps...)); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestApplicationsOfOneNameAreToldApart(t *testing.T) {
	repository := twoClusters(t, "web", "web")
	edited := written(t, synced(t, "web", configMap("a: staging"), ""), "kubectl-edit", "data: {a: prod}", "f:data: {f:a: {}}")
	unrecorded := written(t, synced(t, "web", configMap("a: staging"), "f:kind: {}"), "kubectl-edit", "data: {a: b}", "f:data: {f:a: {}}")
	same := written(t, synced(t, "web", named("same", configMap("a: a")), ""), "", "data: {a: b}", "")
	for name, c := range map[string]struct {
		files [][]manifest.Map
		want  string
	}{
		"by what was applied":          {[][]manifest.Map{{edited}}, "staging/all.yaml"},
		"by the exported Application":  {[][]manifest.Map{{unrecorded}, {parse(t, repository.Files["staging.yaml"])}}, "staging/all.yaml"},
		"not at all":                   {[][]manifest.Map{{unrecorded}}, "ambiguous"},
		"not where it does not matter": {[][]manifest.Map{{same}}, "prod/all.yaml"},
	} {
		found := compare(t, repository, c.files)
		var got []string
		for _, d := range found.Differences {
			got = append(got, d.Location.Path)
		}
		for _, skipped := range found.Skipped {
			got = append(got, skipped.Kind)
		}
		if !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestWhatHasLeftAnIncompleteApplicationIsNotKnown(t *testing.T) {
	chart := "spec: {source: {repoURL: 'https://charts.example.com', chart: web, targetRevision: 1.0.0, path: ''}}"
	repository := fixture.Write(t, map[string]string{"app.yaml": application(t, "web", "web", chart)})
	found := compare(t, repository, [][]manifest.Map{{synced(t, "web", configMap("a: a"), "")}})
	if got := outline(found); got != "gap ConfigMap/web in 0.json" || len(found.Applications) != 1 {
		t.Errorf("got %s", got)
	}
}

func TestWhatToExport(t *testing.T) {
	files := map[string]string{
		"app.yaml":   application(t, "web", "web", ""),
		"web/a.yaml": configMap("a: a") + "---\n" + deployment("", main),
		"web/b.yaml": "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'web; reader'}}",
	}
	repository := fixture.Write(t, files)
	exported := func(resources string) manifest.Map {
		return written(t, parse(t, files["app.yaml"]), "", "status: {sync: {revision: abc123}, resources: ["+resources+"]}", "")
	}
	const (
		flags       = " -o yaml --show-managed-fields"
		clusterWide = "kubectl get 'ClusterRole.v1.rbac.authorization.k8s.io/web; reader'" + flags + "\n"
		settings    = "{version: v1, kind: ConfigMap, namespace: shop, name: web, status: "
		workload    = "{group: apps, version: v1, kind: Deployment, namespace: shop, name: web, status: "
	)
	untouched := synced(t, "web", configMap("a: a"), "")
	for name, c := range map[string]struct {
		objects                  []manifest.Map
		commands, outline, notes string
	}{
		"the rest": {objects: []manifest.Map{untouched}, commands: clusterWide + "kubectl get -n shop Deployment.v1.apps/web" + flags},
		"all": {
			objects:  []manifest.Map{exported("")},
			commands: clusterWide + "kubectl get -n shop ConfigMap/web Deployment.v1.apps/web" + flags,
		},
		"what is OutOfSync": {
			objects:  []manifest.Map{exported(settings + "Synced}, " + workload + "OutOfSync}")},
			commands: "kubectl get -n shop Deployment.v1.apps/web" + flags,
		},
		"not what is missing": {
			objects: []manifest.Map{exported(workload + "OutOfSync, health: {status: Missing}}")},
			outline: "web Deployment/web []",
		},
		"Argo CD sees more": {
			objects: []manifest.Map{exported(settings + "OutOfSync}"), untouched},
			notes:   "says OutOfSync for ConfigMap/web, where no difference was found. It compared revision abc123",
		},
		"Argo CD sees less": {
			objects:  []manifest.Map{exported(settings + "Synced}, " + workload + "OutOfSync}"), synced(t, "web", configMap("a: b"), "")},
			commands: "kubectl get -n shop Deployment.v1.apps/web" + flags,
			outline:  "web ConfigMap/web [/data/a]",
			notes:    "says Synced for ConfigMap/web",
		},
	} {
		found := compare(t, repository, [][]manifest.Map{c.objects})
		var commands []string
		for _, missing := range found.Missing {
			commands = append(commands, missing.Commands...)
		}
		hasNotes := strings.Contains(fmt.Sprint(found.Notes), c.notes) && (c.notes != "" || len(found.Notes) == 0)
		if strings.Join(commands, "\n") != c.commands || outline(found) != c.outline || !hasNotes {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestAnExportInTheWorkingTreeIsNoPartOfTheRepository(t *testing.T) {
	files := map[string]string{"app.yaml": application(t, "web", "web", ""), "web/a.yaml": configMap("a: a")}
	app := written(t, parse(t, files["app.yaml"]), "", "{metadata: {uid: u}, spec: {source: {path: gone}}}", "")
	files["web/live.json"] = string(manifest.JSON(app)) + "\n" + string(manifest.JSON(synced(t, "web", configMap("a: b"), "")))
	repository := fixture.Write(t, files)
	found := compareFile(t, repository.Config(t), filepath.Join(repository.Dir, "web", "live.json"))
	if got := outline(found); got != "web ConfigMap/web [/data/a]" {
		t.Errorf("got %s", got)
	}

	export, err := lint.ReadExport(nil, filepath.Join(repository.Dir, "web", "a.yaml"))
	if err == nil {
		_, err = export.Open(t.Context(), repository.Config(t))
	}
	if err == nil || !strings.Contains(err.Error(), "is a manifest of web") {
		t.Errorf("a manifest for an export gives %v", err)
	}
}
