package catalogue

import (
	"slices"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func parseObject(t *testing.T, text string) manifest.Object {
	t.Helper()
	body, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestReferencesOfAPod(t *testing.T) {
	body := parseObject(t, `
apiVersion: batch/v1
kind: CronJob
spec:
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccount: runner
          containers:
            - envFrom: [{secretRef: {name: spare, optional: true}}, {configMapRef: {name: settings}}]
              volumeMounts: [{name: used}]
          initContainers:
            - env: [{name: A, value: a}, {name: B, valueFrom: {secretKeyRef: {name: token}}}]
          volumes:
            - {name: used, secret: {secretName: tls}}
            - {name: idle, projected: {sources: [{configMap: {name: ca}}]}}
            - {name: data, persistentVolumeClaim: {claimName: data}}
`)
	const pod = "/spec/jobTemplate/spec/template/spec"
	want := []Reference{
		{Kind: manifest.GroupKind{Kind: "ServiceAccount"}, Name: "runner", Field: pod + "/serviceAccount"},
		{Kind: manifest.Secret, Name: "token", Field: pod + "/initContainers/0/env/1/valueFrom/secretKeyRef/name"},
		{Kind: manifest.ConfigMap, Name: "settings", Field: pod + "/containers/0/envFrom/1/configMapRef/name"},
		{Kind: manifest.Secret, Name: "tls", Field: pod + "/volumes/0/secret/secretName"},
		{Kind: manifest.ConfigMap, Name: "ca", Field: pod + "/volumes/1/projected/sources/0/configMap/name", Unmounted: true},
		{Kind: manifest.GroupKind{Kind: "PersistentVolumeClaim"}, Name: "data", Field: pod + "/volumes/2/persistentVolumeClaim/claimName"},
	}
	if got := References(body.GroupKind(), body); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestReferences(t *testing.T) {
	const certificate = "apiVersion: cert-manager.io/v1\nkind: Certificate\n"
	issuer := func(group, kind string, clusterScoped bool) []Reference {
		gk := manifest.GroupKind{Group: group, Kind: kind}
		return []Reference{{Kind: gk, Name: "ca", ClusterScoped: clusterScoped, Field: "/spec/issuerRef/name"}}
	}
	for text, want := range map[string][]Reference{
		certificate + "spec: {issuerRef: {name: ca}}":                          issuer("cert-manager.io", "Issuer", false),
		certificate + "spec: {issuerRef: {name: ca, kind: ClusterIssuer}}":     issuer("cert-manager.io", "ClusterIssuer", true),
		certificate + "spec: {issuerRef: {name: ca, group: a.io, kind: Step}}": issuer("a.io", "Step", false),
		certificate + "spec: 3": nil,
		"{apiVersion: v1, kind: Pod, spec: {serviceAccountName: default, serviceAccount: old}}": nil,
	} {
		body := parseObject(t, text)
		if got := References(body.GroupKind(), body); !slices.Equal(got, want) {
			t.Errorf("%s\ngot %v, want %v", text, got, want)
		}
	}
}

func TestMakes(t *testing.T) {
	const (
		external = "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: own}\n"
		postgres = "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: db}\n"
		job      = "apiVersion: batch/v1\nkind: Job\nspec: {template: {spec: {containers: [{args: [kubectl create cm made]}]}}}"
	)
	secret := func(name string) []Made { return []Made{{Kind: manifest.Secret, Name: name}} }
	for text, want := range map[string][]Made{
		external: secret("own"),
		external + "spec: {target: {name: other, creationPolicy: Owner}}": secret("other"),
		external + "spec: {target: {creationPolicy: Merge}}":              nil,
		postgres: secret("db-app"),
		postgres + "spec: {bootstrap: {initdb: {secret: {name: given}}}}": nil,
		job: {{Kind: manifest.ConfigMap, Name: "made", Scripted: true}},
		"{apiVersion: v1, kind: Service, metadata: {name: web}}": nil,
	} {
		body := parseObject(t, text)
		if got := Makes(body.GroupKind(), body); !slices.Equal(got, want) {
			t.Errorf("%s\ngot %v, want %v", text, got, want)
		}
	}
}
