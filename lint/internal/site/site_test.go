package site_test

import (
	"fmt"
	"testing"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/fleet/fleettest"
	"github.com/synclint/synclint/lint/internal/site"
)

// widgets returns a CRD whose spec has one field.
func widgets(field string) string {
	return fmt.Sprintf(`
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
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s: {type: string}}}}}}
`, field)
}

const (
	widget   = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}}"
	settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}"
)

func survey(apps ...*fleet.App) *site.Sites {
	return site.NewSurveyor(&config.Config{}).Survey(fleettest.New(apps...))
}

func TestAClusterPrefersItsOwnCRD(t *testing.T) {
	east := fleettest.App(t, "east", "east", widgets("colour"))
	west := fleettest.App(t, "west", "west", widgets("size"))
	north := fleettest.App(t, "north", "north")
	sites := survey(east, west, north)
	object := fleettest.Object(t, widget)

	own := sites.Destination(west).Schemas(object)
	hasSize, _ := own.Field("/spec/size")
	hasColour, _ := own.Field("/spec/colour")
	if own.Foreign || !hasSize || hasColour {
		t.Errorf("west has %+v, with size %t and colour %t", own, hasSize, hasColour)
	}
	if borrowed := sites.Destination(north).Schemas(object); !borrowed.Foreign {
		t.Errorf("north takes another cluster's CRD for its own: %+v", borrowed)
	}
}

func TestWhatIsMadeOnOneClusterIsNotOnAnother(t *testing.T) {
	maker := fleettest.App(t, "maker", "east", settings)
	neighbour := fleettest.App(t, "neighbour", "east")
	stranger := fleettest.App(t, "stranger", "west")
	sites := survey(maker, neighbour, stranger)
	key := maker.Objects[0].Key()
	if makers := sites.Destination(neighbour).Makers(key); len(makers) != 1 || makers[0].Owner != maker {
		t.Errorf("on its cluster the makers are %v", makers)
	}
	if makers := sites.Destination(stranger).Makers(key); len(makers) > 0 {
		t.Errorf("on another the makers are %v", makers)
	}
}

func TestAProductsVersionComesFromTheConfigurationOrItsImage(t *testing.T) {
	app := fleettest.App(t, "certs", "east", `
apiVersion: apps/v1
kind: Deployment
metadata: {name: cert-manager, namespace: certs}
spec: {template: {spec: {containers: [{name: main, image: "quay.io/jetstack/cert-manager-controller:v1.14.2"}]}}}
`)
	f := fleettest.New(app)
	for want, operators := range map[string]map[string]string{"1.14.2": nil, "1.16.0": {"cert-manager": "1.16"}} {
		sites := site.NewSurveyor(&config.Config{Operators: operators}).Survey(f)
		if got := sites.Destination(app).Version("cert-manager"); got == nil || got.String() != want {
			t.Errorf("with %v the version is %v, want %s", operators, got, want)
		}
	}
}

func TestALogHoldsUntilWhatItReadChanges(t *testing.T) {
	surveyor := site.NewSurveyor(&config.Config{})
	state := func(others ...string) (*site.Sites, *fleet.App) {
		user := fleettest.App(t, "user", "east", widget)
		return surveyor.Survey(fleettest.New(fleettest.App(t, "provider", "east", others...), user)), user
	}
	var log site.Log
	log.Destination(state(widgets("size"))).Schemas(fleettest.Object(t, widget))
	log.Close(state(widgets("size")))

	if !log.Holds(state(widgets("size"), settings)) {
		t.Error("an unrelated object spoils the log")
	}
	if log.Holds(state(widgets("colour"))) {
		t.Error("the log holds for another schema")
	}
	if log.Holds(state()) {
		t.Error("the log holds without the CRD")
	}
}
