package locate

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/render/output"
)

func TestAFieldOfAPlainFile(t *testing.T) {
	const text = `# A comment.
kind: Service # at kind
spec: # at spec
  ports:
    - port: 80
    - port: 443 # at port
`
	for name, saved := range map[string]string{"clean": text, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			r := newTestRepository(t, map[string]string{"a.yaml": saved})
			r.texts["a.yaml"] = text
			service := r.plain("a.yaml")
			if spot := r.expect(service, "/spec/ports/1/port", "port"); spot.Missing != 0 || spot.Indirect {
				t.Errorf("a written field gives %+v", spot)
			}
			if spot := r.expect(service, "/spec/selector/app", "spec"); spot.Missing != 2 {
				t.Errorf("%d keys are missing, want 2", spot.Missing)
			}
			if line := r.Start(service).Line; line != 2 {
				t.Errorf("it starts on line %d, want 2", line)
			}
		})
	}
}

func TestKustomizeMayRenameAnObjectAndReorderItsLists(t *testing.T) {
	r := newTestRepository(t, map[string]string{"base.yaml": `
kind: Pod
metadata: {name: web}
spec: {containers: [{name: main, image: other}]}
---
kind: List
apiVersion: v1
items:
  - kind: Pod
    apiVersion: v1
    metadata: {name: web-cache}
    spec:
      containers: # at containers
        - name: main
          image: cache # at image
`})
	pod := r.rendered(`
kind: Pod
metadata: {name: prod-web-cache}
spec: {containers: [{name: added, image: proxy}, {name: main, image: cache}]}
`, output.Origin{Path: "base.yaml"})
	r.expect(pod, "/spec/containers/1/image", "image")
	r.expect(pod, "/spec/containers/0/image", "containers")
}

func TestAGeneratedConfigMapIsAtItsGenerator(t *testing.T) {
	r := newTestRepository(t, map[string]string{"kustomization.yaml": `
configMapGenerator:
  - name: web
  - name: web-env # at generator
  - name: other
`})
	configMap := r.rendered("{kind: ConfigMap, metadata: {name: web-env-5f8}, data: {a: b}}", output.Origin{Path: "kustomization.yaml"})
	if !r.expect(configMap, "/data/a", "generator").Indirect {
		t.Error("the generator is taken for the field")
	}
}

func TestJsonnetIsFollowedByKeys(t *testing.T) {
	r := newTestRepository(t, map[string]string{"main.jsonnet": `{
  replicas: 1,
  spec+: {
    maxreplicas: 2,
    'replicas': 3, # at replicas
  },
}`})
	r.expect(r.rendered("spec: {replicas: 3}", output.Origin{Path: "main.jsonnet"}), "/spec/replicas", "replicas")
}
