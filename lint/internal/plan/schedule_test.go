package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func randomApp(random *rand.Rand) *fleet.App {
	app := &fleet.App{}
	for i := range 1 + random.IntN(20) {
		phase := argocd.Phases[random.IntN(3)]
		object := &fleet.Object{Timing: argocd.Timing{Phases: []argocd.Phase{phase}, Wave: random.IntN(5) - 2}}
		name := fmt.Sprint("n", random.IntN(3))
		object.Body = manifest.Object{"metadata": manifest.Map{"name": fmt.Sprint(name, i)}}
		switch random.IntN(4) {
		case 0:
			object.Body = manifest.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": manifest.Map{"name": name}}
		case 1:
			object.Body["apiVersion"], object.Body["kind"] = "apiextensions.k8s.io/v1", manifest.CRD.Kind
			object.Body["spec"] = manifest.Map{"group": "example.com", "names": manifest.Map{"kind": name}}
		default:
			object.Body["apiVersion"], object.Body["kind"] = "example.com/v1", name
			object.Namespace = fmt.Sprint("n", random.IntN(3))
		}
		app.Objects = append(app.Objects, object)
	}
	return app
}

func TestTasksAreCompleteInOrderAndAfterTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		app := randomApp(random)
		all := tasks(app)
		if len(all) != len(app.Objects) || !slices.IsSortedFunc(all, func(a, b task) int { return a.at.compare(b.at) }) {
			t.Fatalf("%d objects gave %v", len(app.Objects), all)
		}
		for i, user := range all {
			if user.at.compare(waveOf(user.object)) > 0 {
				t.Fatalf("%s was put off", label(user.object))
			}
			namespace := slices.IndexFunc(all, func(t task) bool { return label(t.object) == "Namespace/"+user.object.Namespace })
			crd := slices.IndexFunc(all, func(t task) bool { return definedKind(t.object.Body) == user.object.Body.GroupKind() })
			if max(namespace, crd) > i {
				t.Fatalf("%s comes before its namespace or CRD", label(user.object))
			}
		}
	}
}

func TestRetryTime(t *testing.T) {
	for policy, want := range map[string]time.Duration{
		`{}`:                        155 * time.Second,
		`{retry: {}}`:               0,
		`{retry: {limit: many}}`:    0,
		`{retry: {limit: -1}}`:      Forever,
		`{retry: {limit: 1000000}}`: Forever,
		`{retry: {limit: 15}}`:      1935 * time.Second,
		`{retry: {limit: 3, backoff: {duration: 10, factor: 1}}}`:                30 * time.Second,
		`{retry: {limit: 2, backoff: {duration: soon, maxDuration: 6s}}}`:        11 * time.Second,
		`{retry: {limit: 999, backoff: {factor: 9999999, maxDuration: 99999h}}}`: Forever,
	} {
		body, err := manifest.ParseMap([]byte("spec: {syncPolicy: " + policy + "}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := RetryTime(&fleet.App{Application: argocd.Application{Object: body}}); got != want {
			t.Errorf("%s: got %s, want %s", policy, got, want)
		}
	}
}
