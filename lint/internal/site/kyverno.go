package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// kyvernoParts is what one Application installs of Kyverno.
type kyvernoParts struct {
	config, controller *fleet.Key
	// namespace is where its chart goes.
	namespace string
	// hidesSettings is set if that chart is not at hand, and has values that bear on which objects Kyverno sees.
	hidesSettings bool
}

func (p *kyvernoParts) noteChart(app *fleet.App, chart output.Chart) {
	if chart.Name == "kyverno" {
		p.namespace = cmp.Or(manifest.String(chart.Values, "namespaceOverride"), chart.Namespace, app.Destination().Namespace)
		p.hidesSettings = p.hidesSettings || chart.Missing && kyverno.ChangesScope(chart.Values)
	}
}

func (p *kyvernoParts) noteObject(object *fleet.Object) {
	switch kind := object.GroupKind(); {
	case kind == manifest.ConfigMap && kyverno.IsConfig(object.Body):
		p.config = new(object.Key())
	case kind.Kind == "Deployment" && kyverno.IsController(object.Body):
		p.controller = new(object.Key())
	}
}

// kyvernoInstaller is an Application that installs any part.
type kyvernoInstaller struct {
	app *fleet.App
	kyvernoParts
}

// kyvernoHere is the Kyverno of a site.
type kyvernoHere struct {
	config, controller []Held
	namespace          string
	doubt              doubt.Doubt
}

func (s Site) kyverno() kyvernoHere {
	var here kyvernoHere
	find := func(found []Held, key *fleet.Key) []Held {
		if key == nil || len(found) > 0 && !found[0].Doubt.Exists() {
			return found
		}
		if held, exists := s.Find(*key); exists {
			return []Held{held}
		}
		return found
	}
	for _, installer := range s.cluster.kyverno {
		if !s.has(installer.app) {
			continue
		}
		here.config = find(here.config, installer.config)
		here.controller = find(here.controller, installer.controller)
		here.namespace = cmp.Or(here.namespace, installer.namespace)
		if installer.hidesSettings {
			here.doubt = doubt.ExemptedUnseen.Of(installer.app.Name())
		}
	}
	for _, held := range here.controller {
		here.namespace = held.Source.Namespace
	}
	return here
}

// KyvernoDoubt is set if Kyverno may pass over objects that its policies match.
func (s Site) KyvernoDoubt() doubt.Doubt { return s.kyverno().doubt }

// kyvernoPolicies returns the policies and exceptions that can act in a namespace, which is "" outside any.
func (s Site) kyvernoPolicies(namespace string) []Held {
	shelves := slices.Clone(s.cluster.kyvernoShelves())
	if namespace != "" {
		for _, kind := range kyverno.NamespacedKinds {
			shelves = append(shelves, shelf{kind, namespace})
		}
	}
	all := s.heldOn(shelves)
	// One that the cluster's Kyverno is too old or too new for is never stored.
	isUnserved := map[[2]string]bool{}
	return slices.DeleteFunc(all, func(h Held) bool {
		kind := [2]string{h.Source.APIVersion(), h.Source.GroupKind().Kind}
		if _, isKnown := isUnserved[kind]; !isKnown {
			unserved := s.Unserved(h.Source.Body)
			isUnserved[kind] = unserved.Absence != Served && !unserved.Doubt.Exists()
		}
		return isUnserved[kind]
	})
}

// reachesAllNamespaces reports whether a kind is one of Kyverno's that counts wherever it is stored.
func reachesAllNamespaces(kind manifest.GroupKind) bool {
	return kyverno.IsKind(kind) && !slices.Contains(kyverno.NamespacedKinds, kind)
}

func (s Site) summariseKyverno(namespace string) string {
	policies := s.kyvernoPolicies(namespace)
	if len(policies) == 0 {
		return ""
	}
	here := s.kyverno()
	return fmt.Sprintf("%s %s %#v", summarise(slices.Concat(policies, here.config, here.controller)), here.namespace, here.doubt)
}

// Kyverno returns the policies that can act in a namespace, which is "" outside any, and Site.KyvernoDoubt.
func (r Reader) Kyverno(namespace string) (*kyverno.Set, doubt.Doubt) {
	r.note(Facet{Topic: ofKyverno, Name: namespace})
	policies := r.site.kyvernoPolicies(namespace)
	if len(policies) == 0 {
		return &kyverno.Set{}, doubt.None
	}
	here := r.site.kyverno()
	contents := contentsOf(slices.Concat(policies, here.config, here.controller))
	surveyor := r.site.sites.Surveyor
	return surveyor.kyvernoSets.Get(source.Digest(sha256.Sum256(append(contents[:], here.namespace...))), func() *kyverno.Set {
		var objects []policy.Object
		for _, h := range policies {
			objects = append(objects, h.Object())
		}
		installation := kyverno.Installation{Namespace: here.namespace}
		for _, h := range here.config {
			installation.Config = new(h.Object())
		}
		for _, h := range here.controller {
			installation.Controller = new(h.Object())
		}
		return surveyor.kyvernoCompiler.NewSet(objects, installation)
	}), here.doubt
}
