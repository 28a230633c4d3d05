package lint_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

// locatedMark is a comment "# at NAME POINTER", which says that this field of the object NAME is found on its line.
var locatedMark = regexp.MustCompile(`# at (\S+) (/\S*)`)

func TestLocate(t *testing.T) {
	for name, archive := range map[string]string{
		"plain files": `
-- root.yaml --
` + renderedApplication("path: d") + `
-- d/all.yaml --
kind: A
metadata: {name: first}
---
kind: A
metadata: {name: second}
spec: # at second /spec/absent/below
  base: &shared
    flag: false # at second /spec/copy/flag
  copy:
    <<: *shared
  list:
    - a: 1
    - a: 2 # at second /spec/list/1/a
  a/b: 1 # at second /spec/a~1b
  text: |
    inner:
      key: 1 # at second /spec/text/inner/key
---
kind: List
items:
  - {kind: A, metadata: {name: one}, v: 1}
  - {kind: A, metadata: {name: two}, v: 1} # at two /v
-- d/main.jsonnet --
{
  kind: 'A',
  metadata: {name: 'computed'},
  spec: {
    size: 1 + 1, # at computed /spec/size
  },
}
`,
		"bases and patches": `
-- root.yaml --
` + renderedApplication(`source:
    repoURL: HERE
    path: k
    kustomize:
      commonAnnotations:
        app: a # at p-web /metadata/annotations/app
      patches:
        - target: {name: web}
          patch: |
            - op: add
              path: /spec/paused
              value: false # at p-web /spec/paused`) + `
-- base/kustomization.yaml --
resources: [all.yaml]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        minReadySeconds: 1
        revisionHistoryLimit: 1 # at p-web /spec/revisionHistoryLimit
-- base/all.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-2, labels: {tier: second}}
spec:
  minReadySeconds: 2 # at p-web-2 /spec/minReadySeconds
  replicas: 1 # at p-web-2 /spec/replicas
  progressDeadlineSeconds: 9 # at p-web-2 /spec/progressDeadlineSeconds
  template:
    spec:
      containers:
        - name: main
          image: other:1 # at p-web-2 /spec/template/spec/containers/0/image
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # at p-web /metadata/name
spec:
  replicas: 1
  template:
    spec: # at p-web /spec/template/spec/absent
      containers:
        - name: main
          image: web:1
          tty: false # at p-web /spec/template/spec/containers/1/tty
-- component/kustomization.yaml --
kind: Component
patches: [{path: patch.yaml, target: {name: web}}]
-- component/patch.yaml --
- {op: add, path: /spec/strategy, value: {type: Recreate}} # at p-web /spec/strategy/type
-- k/kustomization.yaml --
resources: [../base]
components: [../component]
namePrefix: p-
namespace: own # at p-web /metadata/namespace
labels:
  - pairs:
      team: a # at p-web /metadata/labels/team
images:
  - {name: unused, newTag: "3"}
  - {name: web, newTag: "2"} # at p-web /spec/template/spec/containers/1/image
replicas:
  - name: web
    count: 3 # at p-web /spec/replicas
patchesStrategicMerge: [patch.yaml]
patches:
  - {target: {labelSelector: tier=none}, patch: "- {op: add, path: /spec/progressDeadlineSeconds, value: 9}"}
generatorOptions: {disableNameSuffixHash: true}
configMapGenerator:
  - {name: settings, literals: [a=b]} # at p-settings /data/a
  - {name: set, literals: [a=b]} # at p-set /data/a
-- k/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  minReadySeconds: 2 # at p-web /spec/minReadySeconds
  template:
    spec:
      containers:
        - name: added
          tty: false # at p-web /spec/template/spec/containers/0/tty
`,
		"templates and values": `
-- root.yaml --
` + renderedApplication(`source:
    repoURL: HERE
    path: c
    helm:
      valueFiles: [prod.yaml]
      values: |
        extra:
          inline: false # at app /spec/extra/inline
      parameters:
        - name: extra.set
          value: "7" # at app /spec/extra/set`) + `
-- c/Chart.yaml --
{apiVersion: v2, name: c, version: 1.0.0}
-- c/values.yaml --
size: 1
other:
  kept: false
extra:
  kept: false # at app /spec/extra/kept
  replaced: 1
rules:
  - name: a
  - name: b # at app /spec/rules/1/absent
-- c/prod.yaml --
extra:
  replaced: 2 # at app /spec/extra/replaced
-- c/templates/all.yaml --
{{- range list "x" "z" }}
---
kind: Looped
metadata:
  name: loop-{{ . }}
spec:
  flag: false # at loop-z /spec/flag
{{- end }}
---
kind: Single
metadata:
  name: {{ .Release.Name }}
spec:
  {{- if true }}
  flag: false # at app /spec/flag
  {{- end }}
  size: {{ .Values.size }} # at app /spec/size
  ports:
    {{- if false }}
    - name: hidden
      open: false
    {{- end }}
    - name: shown
      open: false # at app /spec/ports/0/open
  extra:
    {{- toYaml .Values.extra | nindent 4 }}
  rules: {{ toJson .Values.rules }}
-- c/crds/crd.yaml --
kind: CustomResourceDefinition
metadata: {name: crd}
spec:
  preserveUnknownFields: false # at crd /spec/preserveUnknownFields
`,
		"a vendor's chart": `
-- root.yaml --
` + renderedApplication(`sources:
    - {repoURL: HERE, ref: values}
    - repoURL: HERE
      path: c # at route /spec/fixed # at route /spec/defaults/size
      helm:
        valueFiles: [$values/env/prod.yaml]
        valuesObject:
          far:
            route:
              parentRefs:
                - name: gateway # at route /spec/parentRefs/0/kind`) + `
-- env/prod.yaml --
far:
  unrelated: {fixed: false}
  limits:
    cpu: 1000m # at route /spec/limits/cpu
` + chartNeeding("- {name: far, version: 1.0.0, repository: 'https://charts.example'}") + `
-- c/charts/far/Chart.yaml --
{apiVersion: v2, name: far, version: 1.0.0}
-- c/charts/far/values.yaml --
defaults: {size: 1}
-- c/charts/far/templates/t.yaml --
kind: Route
metadata: {name: route}
spec:
  fixed: false
  defaults: {{ toJson .Values.defaults }}
  limits: {{ toJson .Values.limits }}
  parentRefs: {{ toJson .Values.route.parentRefs }}
`,
		"a chart in a kustomization": `
-- root.yaml --
` + renderedApplication("path: k") + `
-- k/kustomization.yaml --
helmCharts:
  - name: own
  - name: far # at far /spec/fixed
    repo: https://charts.example
    version: 1.0.0
    valuesInline:
      limits:
        cpu: 1000m # at far /spec/limits/cpu
patches:
  - target: {name: far}
    patch: |
      - {op: add, path: /spec/patched, value: 0} # at far /spec/patched
-- k/charts/own/Chart.yaml --
{apiVersion: v2, name: own, version: 1.0.0}
-- k/charts/own/templates/t.yaml --
kind: A
metadata: {name: own}
spec:
  fixed: false # at own /spec/fixed
-- k/charts/far-1.0.0/far/Chart.yaml --
{apiVersion: v2, name: far, version: 1.0.0}
-- k/charts/far-1.0.0/far/templates/t.yaml --
kind: A
metadata: {name: far}
spec:
  fixed: false
  limits: {{ toJson .Values.limits }}
`,
		"remote bases": `
-- .synclint.yaml --
{version: 1, onlyRoots: true, roots: [{path: root.yaml}], sources: [{url: "https://other.example/org/far", folder: far}]}
-- root.yaml --
` + renderedApplication("path: k") + `
-- k/kustomization.yaml --
resources:
  - https://other.example/org/far//one # at one /v
  - https://other.example/org/far//two/overlay # at two /v
  - https://other.example/org/far//three.yaml # at three /v
-- far/one/kustomization.yaml --
resources: [a.yaml]
-- far/one/a.yaml --
{kind: A, metadata: {name: one}, v: 1}
-- far/two/overlay/kustomization.yaml --
resources: [../base]
-- far/two/base/kustomization.yaml --
resources: [a.yaml]
-- far/two/base/a.yaml --
{kind: A, metadata: {name: two}, v: 1}
-- far/three.yaml --
{kind: A, metadata: {name: three}, v: 1}
`,
		"generated Applications": `
-- root.yaml --
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set, namespace: argocd}
spec:
  goTemplate: true
  generators:
    - list: {elements: [{name: plain}]}
    - list:
        elements: [{name: special}]
        template:
          spec:
            revisionHistoryLimit: 2 # at special /spec/revisionHistoryLimit
            destination:
              namespace: special # at special /spec/destination/namespace
  template:
    metadata: {name: "{{ .name }}"}
    spec:
      revisionHistoryLimit: 1 # at plain /spec/revisionHistoryLimit
      project: default # at special /spec/project
      source: {repoURL: HERE, path: d, targetRevision: main}
      destination:
        name: in-cluster
        namespace: shared # at plain /spec/destination/namespace
  templatePatch: |
    spec:
      source:
        targetRevision: HEAD # at plain /spec/source/targetRevision
      {{- if .name }}
      syncPolicy:
        automated:
          prune: false # at plain /spec/syncPolicy/automated/prune
      {{- end }}
-- d/README --
`,
		"Applications in templates": `
-- .synclint.yaml --
{version: 1, variables: {path: c}}
-- root.yaml --
-- root.yaml.j2 --
{% set unused = 1 %}
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: root}
spec:
  destination: {name: in-cluster, namespace: argocd}
  source:
    repoURL: HERE
{% if path %}
    path: {{ path }} # at root /spec/source/path
{% endif %}
-- c/Chart.yaml --
{apiVersion: v2, name: c, version: 1.0.0}
-- c/templates/app.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .Release.Name }}-child
spec:
  destination: {name: in-cluster, namespace: child}
  source:
    repoURL: HERE
    path: leaf
    helm:
      valuesObject:
        limits:
          cpu: 1000m # at leaf /spec/limits/cpu
-- leaf/Chart.yaml --
{apiVersion: v2, name: leaf, version: 1.0.0}
-- leaf/templates/t.yaml --
kind: A
metadata: {name: leaf}
spec:
  limits: {{ toJson .Values.limits }}
`,
	} {
		t.Run(name, func(t *testing.T) {
			repository := renderFixture(t, "", archive)
			rendered, err := lint.Open(t.Context(), repository.Config(t))
			if err != nil {
				t.Fatal(err)
			}
			objects := map[string]*lint.Object{}
			for _, app := range slices.Concat(rendered.Applications(), rendered.ApplicationSets()) {
				if len(app.Gaps()) > 0 {
					t.Fatalf("%s does not render: %v", app.Name, app.Gaps())
				}
				objects[app.Name] = app.Manifest
				for _, object := range app.Objects {
					objects[object.Name] = object
				}
			}
			for path, text := range repository.Files {
				for i, line := range strings.Split(text, "\n") {
					for _, mark := range locatedMark.FindAllStringSubmatch(line, -1) {
						if objects[mark[1]] == nil {
							t.Fatalf("there is no object %s", mark[1])
						}
						if got := objects[mark[1]].Location(mark[2]); got.Path != path || got.Line != i+1 {
							t.Errorf("%s %s is at %s:%d, want %s:%d", mark[1], mark[2], got.Path, got.Line, path, i+1)
						}
					}
				}
			}
		})
	}
}

func TestLocateCountsColumnsInCharacters(t *testing.T) {
	repository := renderFixture(t, renderedApplication("path: d"), "-- d/a.yaml --\nkind: A\r\nspec: {größe: 1, flag: false}\r\nmetadata: {name: a}\r\n")
	rendered, err := lint.Open(t.Context(), repository.Config(t))
	if err != nil {
		t.Fatal(err)
	}
	if got := rendered.Applications()[0].Objects[0].Location("/spec/flag"); got.Line != 2 || got.Column != 18 {
		t.Errorf("got %+v, want line 2, column 18", got)
	}
}
