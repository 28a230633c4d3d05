package diff_test

import (
	"slices"
	"testing"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet/fleettest"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// sidesOf returns a Widget with one spec in Git, and another on the cluster. Nothing has predicted the second.
func sidesOf(t *testing.T, target, live string) diff.Sides {
	t.Helper()
	widget := func(spec string) manifest.Object {
		return fleettest.Object(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: "+spec+"}")
	}
	return diff.Sides{Target: widget(target), DryRun: manifest.Map(widget(target)), Live: manifest.Map(widget(live))}
}

func options(mode diff.Mode, ignores ...argocd.Ignore) diff.Options {
	return diff.Options{Mode: mode, Settings: fleettest.Settings(), Ignores: ignores}
}

func TestClientSideDiff(t *testing.T) {
	for name, c := range map[string]struct {
		target, live string
		want         []string
	}{
		"equal":                  {"{size: 1}", "{size: 1}", nil},
		"changed":                {"{size: 1}", "{size: 2}", []string{"/spec/size"}},
		"missing on the cluster": {"{size: 1, colour: red}", "{size: 1}", []string{"/spec/colour"}},
		"added to a map":         {"{size: 1}", "{size: 1, colour: red}", nil},
		"added inside a list":    {"{ports: [{port: 80}]}", "{ports: [{port: 80, weight: 1}]}", nil},
	} {
		t.Run(name, func(t *testing.T) {
			if got := diff.Compare(sidesOf(t, c.target, c.live), options(diff.ClientSide)).Fields; !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnIgnoreEntryHidesOnlyItsField(t *testing.T) {
	sides := sidesOf(t, "{size: 1, ports: [{port: 80}]}", "{size: 2, ports: [{port: 80, weight: 1}]}")
	for want, ignore := range map[string]argocd.Ignore{
		"/spec/ports/0/weight": {Pointers: []string{"/spec/size"}},
		"/spec/size":           {Expressions: []string{".spec.ports[].weight"}},
	} {
		if got := diff.Compare(sides, options(diff.StructuredMerge, ignore)).Fields; !slices.Equal(got, []string{want}) {
			t.Errorf("with %+v the diff is %q, want %s", ignore, got, want)
		}
	}
}

func TestADefaultInAListIsExplainedAndServerSideDiffCuresIt(t *testing.T) {
	const field = "/spec/ports/0/weight"
	sides := sidesOf(t, "{ports: [{port: 80}]}", "{ports: [{port: 80, weight: 1}]}")
	sides.DryRun = sides.Live
	sides.Changes = []admit.Change{{Kind: admit.Defaulted, Field: field, Atomic: true}}

	_, causes := diff.Explain(sides, options(diff.StructuredMerge))
	if len(causes) != 1 || causes[0].Kind != admit.Defaulted || !causes[0].Curable || !slices.Equal(causes[0].Fields, []string{field}) {
		t.Errorf("the causes are %+v", causes)
	}
	if result, causes := diff.Explain(sides, options(diff.ServerSide)); len(result.Fields)+len(causes) > 0 {
		t.Errorf("server-side diff shows %q, for %+v", result.Fields, causes)
	}
}
