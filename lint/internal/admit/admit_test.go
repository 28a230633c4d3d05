package admit_test

import (
	"slices"
	"testing"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet/fleettest"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

const widgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer}, colour: {type: string, default: red}}}
`

const deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      containers: [{name: main, image: "web:1", resources: {limits: {cpu: 1000m}}}]
`

const autoscaler = `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec: {minReplicas: 1, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
`

// admitted returns what a cluster that has some other objects makes of one.
func admitted(t *testing.T, request admit.Request, text string, others ...string) admit.Outcome {
	t.Helper()
	app := fleettest.App(t, "shop", "east", append([]string{text}, others...)...)
	sites := site.NewSurveyor(&config.Config{}).Survey(fleettest.New(app))
	request.Object = app.Objects[0].Body
	request.Key = app.Objects[0].Key()
	result := admit.Admit(new(site.Log).Destination(sites, app), request)
	if !manifest.Equal(manifest.Map(request.Object), manifest.Map(fleettest.Object(t, text))) {
		t.Errorf("the manifest was changed to %v", request.Object)
	}
	return result.Outcomes[len(result.Outcomes)-1]
}

func hasChange(outcome admit.Outcome, kind admit.ChangeKind, field string) bool {
	return slices.ContainsFunc(outcome.Changes, func(c admit.Change) bool { return c.Kind == kind && c.Field == field })
}

func widget(spec string) string {
	return "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}, spec: " + spec + "}"
}

func TestACustomResourceIsPrunedAndDefaulted(t *testing.T) {
	outcome := admitted(t, admit.Request{}, widget("{size: 1, extra: 2}"), widgets)
	if want := (manifest.Map{"size": 1, "colour": "red"}); !manifest.Equal(outcome.Live["spec"], want) {
		t.Errorf("the spec is %v, want %v", outcome.Live["spec"], want)
	}
	if !hasChange(outcome, admit.Pruned, "/spec/extra") || !hasChange(outcome, admit.Defaulted, "/spec/colour") {
		t.Errorf("the changes are %+v", outcome.Changes)
	}
}

func TestAWrongTypeIsAViolation(t *testing.T) {
	for spec, want := range map[string]int{"{size: 1}": 0, "{size: large}": 1} {
		violations := admitted(t, admit.Request{}, widget(spec), widgets).Violations
		if len(violations) != want || want > 0 && (violations[0].Kind != admit.WrongType || violations[0].Field != "/spec/size") {
			t.Errorf("%s has the violations %+v", spec, violations)
		}
	}
}

func TestABuiltInKindDropsZerosAndRespellsQuantities(t *testing.T) {
	outcome := admitted(t, admit.Request{}, deployment)
	const cpu = "/spec/template/spec/containers/0/resources/limits/cpu"
	stored, _ := manifest.Lookup(outcome.Live, cpu)
	if stored != "1" || !hasChange(outcome, admit.Respelt, cpu) || !hasChange(outcome, admit.Dropped, "/spec/template/spec/hostNetwork") {
		t.Errorf("the limit is %v, and the changes are %+v", stored, outcome.Changes)
	}
}

func TestAControllerWritesOnlyAfterAdmissionAndOnlyToWhatLasts(t *testing.T) {
	scaled := admitted(t, admit.Request{Lasts: true}, deployment, autoscaler)
	live, _ := manifest.Lookup(scaled.Live, "/spec/replicas")
	dryRun, _ := manifest.Lookup(scaled.Admitted, "/spec/replicas")
	if !hasChange(scaled, admit.Mutated, "/spec/replicas") || manifest.Equal(live, 3) || !manifest.Equal(dryRun, 3) {
		t.Errorf("%v replicas are live and %v admitted, after %+v", live, dryRun, scaled.Changes)
	}
	if hasChange(admitted(t, admit.Request{Lasts: true}, deployment), admit.Mutated, "/spec/replicas") {
		t.Error("it is scaled without an autoscaler")
	}
	if hasChange(admitted(t, admit.Request{}, deployment, autoscaler), admit.Mutated, "/spec/replicas") {
		t.Error("a hook is scaled")
	}
}
