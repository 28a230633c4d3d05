package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/lsptest"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
)

// workload is the manifests of one Application, with @ for its name.
const workload = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: @
spec:
  selector:
    matchLabels:
      app: @
  template:
    metadata:
      labels:
        app: @
    spec:
      containers:
        - name: server
          image: registry.example.com/server:2
          ports: [{containerPort: 8000}]
          envFrom: [{configMapRef: {name: environment}}]
          resources: {limits: {memory: 256Mi}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: environment}
data: {LEVEL: info, REGION: north}
---
apiVersion: v1
kind: Service
metadata:
  name: @
spec:
  ports: [{port: 8000}]
  selector:
    app: @
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: @
spec:
  parentRefs: [{name: public}]
  rules: [{backendRefs: [{name: server, port: 8000}]}]
`

// fleetOf makes a root with Applications that take turns at Helm, Kustomize and plain manifests.
func fleetOf(b testing.TB, size int) *fixture.Repository {
	files := map[string]string{"root.yaml": fixture.Application("root", "apps")}
	for i := range size {
		name, shared := fmt.Sprint("app-", i), fmt.Sprint("shared-", i/30)
		source := "plain/" + name
		switch i % 3 {
		case 0:
			source = fmt.Sprintf("charts/%s, helm: {valueFiles: [/values/%s.yaml]}", shared, name)
			files["charts/"+shared+"/Chart.yaml"] = "apiVersion: v2\nname: " + shared + "\nversion: 1.0.0\n"
			files["charts/"+shared+"/templates/all.yaml"] = strings.ReplaceAll(workload, "@", "{{ .Values.name | quote }}")
			files["values/"+name+".yaml"] = "name: " + name + "\n"
		case 1:
			source = "overlays/" + name
			files["bases/"+shared+"/all.yaml"] = strings.ReplaceAll(workload, "@", "server")
			files["bases/"+shared+"/kustomization.yaml"] = "resources: [all.yaml]\n"
			files[source+"/kustomization.yaml"] = "resources: [../../bases/" + shared + "]\nnamespace: " + name + "\n"
		default:
			files[source+"/all.yaml"] = strings.ReplaceAll(workload, "@", name)
		}
		files["apps/"+name+".yaml"] = fixture.Application(name, source)
	}
	return fixture.Write(b, files)
}

// BenchmarkCheck times the whole program, with its start and its workers.
func BenchmarkCheck(b *testing.B) {
	program := filepath.Join(b.TempDir(), "synclint.exe")
	if output, err := exec.Command("go", "build", "-tags", "kustomize_disable_go_plugin_support", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	for _, size := range []int{500, 5000} {
		repository := fleetOf(b, size)
		repository.Commit(b)
		check := func(b *testing.B, cache string, flags ...string) {
			command := exec.Command(program, append(flags, repository.Dir)...)
			command.Env = append(os.Environ(), "SYNCLINT_CACHE_DIR="+cache)
			if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), fmt.Sprintf(": %d checked", size+1)) {
				b.Fatalf("%v: %s", err, output)
			}
		}
		b.Run(fmt.Sprint("empty-cache/", size), func(b *testing.B) {
			for b.Loop() {
				check(b, b.TempDir())
			}
		})
		afterAnEdit := func(flags ...string) func(*testing.B) {
			return func(b *testing.B) {
				cache, edits := b.TempDir(), 0
				check(b, cache, flags...)
				for b.Loop() {
					edits++
					repository.Put(b, "values/app-0.yaml", fmt.Sprintf("name: edit-%d\n", edits))
					check(b, cache, flags...)
				}
			}
		}
		b.Run(fmt.Sprint("one-edit/", size), afterAnEdit())
		b.Run(fmt.Sprint("since/", size), afterAnEdit("--since", "HEAD"))
	}
}

// BenchmarkEditorEdit times the way from an unsaved edit to its diagnostic, through synclint lsp and its workers.
func BenchmarkEditorEdit(b *testing.B) {
	for _, c := range []struct{ size, otherBuffers int }{{100, 0}, {1000, 0}, {1000, 20}, {1000, 200}} {
		repository := fleetOf(b, c.size)
		b.Run(fmt.Sprintf("%d/unsaved-%d", c.size, c.otherBuffers), func(b *testing.B) {
			client, _ := startServer(b, repository)
			for i := range c.otherBuffers {
				name := fmt.Sprintf("apps/app-%d.yaml", i)
				client.Open(protocol.URIOf(filepath.Join(repository.Dir, name)), repository.Files[name]+"# unsaved\n")
			}
			uri := protocol.URIOf(filepath.Join(repository.Dir, "plain/app-2/all.yaml"))
			saved := repository.Files["plain/app-2/all.yaml"]
			client.Open(uri, saved)
			client.Settled(uri)
			edits := 0
			for b.Loop() {
				edits++
				field := fmt.Sprint("typed", edits)
				client.Type(uri, saved+field+": 1\n")
				client.Await(field, func(heard lsptest.Heard) bool {
					mentions := func(shown protocol.Diagnostic) bool { return strings.Contains(shown.Message, field) }
					return slices.ContainsFunc(heard.Diagnostics[uri], mentions)
				})
			}
		})
	}
}
