package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/source"
)

// Need is a sort of thing that an object cannot be applied without.
type Need string

// The needs.
const (
	Kind      Need = "kind"
	Namespace Need = "namespace"
	Webhook   Need = "webhook"
)

var (
	subscription       = manifest.GroupKind{Group: "operators.coreos.com", Kind: "Subscription"}
	constraintTemplate = manifest.GroupKind{Group: "templates.gatekeeper.sh", Kind: "ConstraintTemplate"}
	compositeResource  = manifest.GroupKind{Group: "apiextensions.crossplane.io", Kind: "CompositeResourceDefinition"}
)

// offer is something that an Application brings to its cluster.
type offer struct {
	need Need
	// name is a namespace, group/Kind, or a whole group. For a webhook it may also be *.
	name string

	app    *fleet.App
	source Source
	// object is the one whose wave says when. It is nil for what is not rendered, and for CreateNamespace.
	object *fleet.Object
	at     moment
	// atRunTime is set for what is there only once a controller has acted.
	atRunTime bool
	doubt     doubt.Doubt
	// hook is set for a webhook that is rendered.
	hook *webhook
}

func offerOf(need Need, name string, object *fleet.Object, atRunTime bool) offer {
	return offer{need: need, name: name, app: object.Owner, source: Source{object, "/metadata/name"}, object: object, at: momentOf(object), atRunTime: atRunTime}
}

// offers returns all that an Application is known to bring.
func (p *Plan) offers(app *fleet.App) []offer {
	var offers []offer
	if namespace := app.Destination().Namespace; namespace != "" && app.HasSyncOption("CreateNamespace=true") {
		offers = append(offers, offer{need: Namespace, name: namespace, app: app, source: Source{app.Manifest, "/spec/destination/namespace"}, at: moment{phase: -1}})
	}
	for _, object := range app.Objects {
		if object.IsSynced() {
			offers = append(offers, p.objectOffers(object)...)
		}
	}
	for _, rendered := range app.Renders {
		offers = slices.Concat(offers, p.chartOffers(app, rendered), p.remoteOffers(app, rendered))
	}
	return offers
}

func (p *Plan) objectOffers(object *fleet.Object) []offer {
	var offers []offer
	switch kind := object.Body.GroupKind(); kind {
	case manifest.Namespace:
		offers = append(offers, offerOf(Namespace, object.Body.Name(), object, false))
	case manifest.CRD:
		offers = append(offers, offerOf(Kind, definedKind(object.Body).String(), object, false))
	case compositeResource:
		for _, definition := range schema.Definitions(object.Body) {
			offers = append(offers, offerOf(Kind, definition.Group+"/"+definition.Kind, object, true))
		}
	case constraintTemplate:
		offers = append(offers, offerOf(Kind, "constraints.gatekeeper.sh/"+manifest.String(object.Body, "spec", "crd", "spec", "names", "kind"), object, true))
	case subscription:
		for _, product := range p.products().byPackage[manifest.String(object.Body, "spec", "name")] {
			for _, name := range product.Kinds {
				// A cluster with OLM is most likely OpenShift.
				if !isOpenShifts(manifest.GroupKind{Group: name}) {
					offers = append(offers, offerOf(Kind, name, object, true))
				}
			}
		}
	default:
		if kind.Group == "admissionregistration.k8s.io" {
			return webhookOffers(object)
		}
	}
	return offers
}

func (p *Plan) chartOffers(app *fleet.App, rendered *fleet.Render) []offer {
	var offers []offer
	add := func(need Need, names []string, atRunTime bool) {
		for _, name := range names {
			offers = append(offers, offer{need: need, name: name, app: app, source: sourceOf(app, rendered), at: mainMoment, atRunTime: atRunTime})
		}
	}
	for _, chart := range rendered.Charts {
		for _, known := range p.products().ofChart(chart) {
			atRunTime := known.CRDs == catalogue.CRDsRuntime
			if (chart.Missing || atRunTime) && known.InstallsCRDs(chart.Values, chart.SkipCRDs) {
				add(Kind, known.product.Kinds, atRunTime)
			}
			if chart.Missing && known.Webhook && !turnsWebhookOff(chart.Values) {
				add(Webhook, slices.Concat(known.product.Kinds, known.Guards), true)
			}
		}
	}
	return offers
}

// remoteOffers goes by the repository of a base or source that is not at hand.
func (p *Plan) remoteOffers(app *fleet.App, rendered *fleet.Render) []offer {
	if !slices.ContainsFunc(rendered.Gaps, func(gap output.Gap) bool { return gap.Kind == output.RepositoryGap }) {
		return nil
	}
	var offers []offer
	for _, remote := range rendered.Remotes {
		if remote.Kind != source.GitRemote && remote.Kind != source.FileRemote {
			continue
		}
		repository := repositoryOf(remote.URL)
		for _, product := range p.products().byRepository[repository] {
			for _, name := range product.Kinds {
				offers = append(offers, offer{
					need: Kind, name: name, app: app, source: sourceOf(app, rendered), at: mainMoment,
					doubt: doubt.RemoteHoldsCRD.Of(repository),
				})
			}
		}
	}
	return offers
}

// installer is an object that brings kinds which the repository does not spell out.
type installer struct {
	*fleet.Object
	// name is that of the package.
	name string
	// groups holds, for a role that may create CRDs, the API groups that it also covers.
	groups []string
}

func installersOf(app *fleet.App) []installer {
	var installers []installer
	for _, object := range app.Objects {
		switch kind := object.Body.GroupKind(); {
		case !object.IsSynced():
		case kind == subscription:
			installers = append(installers, installer{Object: object, name: manifest.String(object.Body, "spec", "name")})
		case kind.Group == "pkg.crossplane.io" && manifest.String(object.Body, "spec", "package") != "":
			image := manifest.String(object.Body, "spec", "package")
			name, _, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
			installers = append(installers, installer{Object: object, name: name})
		case kind.String() == "rbac.authorization.k8s.io/ClusterRole":
			if groups := groupsOfCRDMaker(object.Body); groups != nil {
				installers = append(installers, installer{Object: object, groups: groups})
			}
		}
	}
	return installers
}

func groupsOfCRDMaker(role manifest.Object) []string {
	var groups []string
	makesCRDs := false
	for _, rule := range manifest.Maps(role, "rules") {
		verbs := manifest.Strings(rule, "verbs")
		makesCRDs = makesCRDs || slices.Contains(manifest.Strings(rule, "resources"), "customresourcedefinitions") && (slices.Contains(verbs, "create") || slices.Contains(verbs, "*"))
		groups = append(groups, manifest.Strings(rule, "apiGroups")...)
	}
	if !makesCRDs {
		return nil
	}
	return groups
}

// fits reports whether the installer looks like the one that brings a kind.
func (i installer) fits(kind manifest.GroupKind) bool {
	switch i.Body.Kind() {
	case "ClusterRole":
		return slices.Contains(i.groups, kind.Group) && !isOpenShifts(kind)
	case subscription.Kind:
		return !isOpenShifts(kind) && resembles(i.name, kind)
	}
	// provider-aws-s3 brings s3.aws.upbound.io and aws.upbound.io, and provider-helm brings helm.crossplane.io.
	rest, _ := strings.CutSuffix(kind.Group, ".crossplane.io")
	rest, _ = strings.CutSuffix(rest, ".upbound.io")
	if rest == kind.Group {
		return resembles(i.name, kind)
	}
	labels := strings.Split(strings.TrimSuffix(rest, ".m"), ".")
	words := slices.DeleteFunc(strings.Split(strings.Replace(i.name, "terraform", "tf", 1), "-"), func(word string) bool {
		return word == "provider" || word == "family" || word == "upjet"
	})
	return len(words) > 0 && (len(labels) == 1 && words[0] == labels[0] ||
		!strings.Contains(i.name, "family") && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(labels, word) }))
}

var commonWords = kindSet(`operator operators openshift redhat rh community certified product provider cluster
	kubernetes k8s controller manager system service helm io com org dev app apps api config the for`)

// resembles reports whether a package, chart or Application has a telling word of its name in common with a kind.
func resembles(name string, kind manifest.GroupKind) bool {
	text := strings.ToLower(strings.ReplaceAll(kind.String(), "-", ""))
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "-"), func(word string) bool {
		return len(word) >= 3 && !commonWords[word] && strings.Contains(text, word)
	})
}

func (i installer) offer(kind manifest.GroupKind) offer {
	made := offerOf(Kind, kind.String(), i.Object, true)
	made.doubt = doubt.InstallerBrings.Of(cmp.Or(i.name, "what runs with that role"))
	return made
}
