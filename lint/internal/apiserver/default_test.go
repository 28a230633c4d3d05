package apiserver

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func parse(t testing.TB, text string) manifest.Object {
	t.Helper()
	value, err := manifest.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value.(manifest.Map)
}

func expectValues(t *testing.T, object manifest.Object, want manifest.Map) {
	t.Helper()
	for pointer, value := range want {
		if got, _ := manifest.Lookup(object, pointer); !manifest.Equal(got, value) {
			t.Errorf("%s is %v, want %v", pointer, got, value)
		}
	}
}

const database = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  replicas: ${REPLICAS}
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates: [{metadata: {name: data}}]
  template:
    metadata: {labels: {app: db}}
    spec:
      volumes: [{name: scratch}]
      containers: [{name: db, image: db, resources: {limits: {cpu: 0.5, memory: <memory>}}}]
`

func TestDefault(t *testing.T) {
	expectValues(t, New("1.34").Default(parse(t, database)), manifest.Map{
		"/apiVersion":    "apps/v1",
		"/spec/replicas": 1,
		"/spec/template/spec/containers/0/imagePullPolicy":    "Always",
		"/spec/template/spec/containers/0/resources/limits":   manifest.Map{"cpu": "500m"},
		"/spec/template/spec/containers/0/resources/requests": nil,
	})
}

func TestDefaultOfAPod(t *testing.T) {
	pod, template := PodOf(parse(t, database))
	if template != "/spec/template" {
		t.Errorf("the template is at %q", template)
	}
	expectValues(t, New("").Default(pod), manifest.Map{
		"/metadata/namespace":                             "shop",
		"/metadata/labels/app":                            "db",
		"/spec/containers/0/resources/requests/cpu":       "500m",
		"/spec/volumes/0/emptyDir":                        manifest.Map{},
		"/spec/volumes/1/persistentVolumeClaim/claimName": "data-db-0",
	})
}

func TestDefaultLeavesCustomResources(t *testing.T) {
	object := parse(t, `{apiVersion: example.com/v1, kind: Widget, spec: {size: 1}}`)
	if got := New("").Default(object); !manifest.Equal(manifest.Map(got), manifest.Map(object)) {
		t.Errorf("got %v", got)
	}
}
