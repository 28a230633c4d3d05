package discover

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// provider is a cluster on which the repository installs an API.
type provider struct {
	cluster clusterID
	// isPresumed is set if only the catalogue says so, of a chart that is not at hand.
	isPresumed bool
}

// clusterID is as much of a destination as tells it from others.
type clusterID struct {
	key                   string
	isStandIn, isNameOnly bool
}

func clusterOf(app *fleet.App) clusterID {
	key := app.Cluster.Key
	return clusterID{key: key, isStandIn: app.Selector != "", isNameOnly: strings.HasSuffix(key, unknownServerDomain)}
}

// mayBe reports whether two destinations can be one cluster. A name and a URL can, unless the URL is Argo CD's own.
func (c clusterID) mayBe(other clusterID) bool {
	if c.key == other.key || c.isStandIn || other.isStandIn {
		return true
	}
	return c.isNameOnly != other.isNameOnly && c.key != argocd.InCluster && other.key != argocd.InCluster
}

// learnAPIs finds who serves each "group/version" and "group/version/Kind" that a chart tests for.
func (d *discovery) learnAPIs(apps []*fleet.App) {
	asked := map[string]bool{}
	for _, app := range apps {
		for _, rendered := range app.Renders {
			for _, api := range rendered.AskedAPIs {
				asked[api] = true
			}
		}
	}
	if len(asked) == 0 {
		return
	}
	products := d.Config.Products()
	for _, app := range apps {
		for _, api := range definedAPIs(app) {
			if asked[api] {
				d.known.addProvider(api, provider{cluster: clusterOf(app)})
			}
		}
		for _, api := range presumedAPIs(app, products, asked) {
			d.known.addProvider(api, provider{cluster: clusterOf(app), isPresumed: true})
		}
	}
}

func (k *knowledge) addProvider(api string, p provider) {
	if !slices.Contains(k.providers[api], p) {
		k.providers[api] = append(k.providers[api], p)
		k.providerCount++
	}
}

// served returns those of the APIs that a cluster may serve, and whether it is sure to serve them all.
func (k *knowledge) served(apis []string, own clusterID) (served []string, isSure bool) {
	isSure = !own.isStandIn
	for _, api := range apis {
		if slices.ContainsFunc(k.providers[api], func(p provider) bool { return p.cluster.mayBe(own) }) {
			served = append(served, api)
			isSure = isSure && slices.Contains(k.providers[api], provider{cluster: own})
		}
	}
	return served, isSure
}

// definedAPIs returns what an Application's CRDs serve.
func definedAPIs(app *fleet.App) []string {
	var apis []string
	for _, object := range app.Objects {
		if object.GroupKind() != manifest.CRD || !object.IsApplied() {
			continue
		}
		spec := manifest.MapAt(object.Body, "spec")
		for _, version := range manifest.Maps(spec, "versions") {
			if version["served"] == true {
				api := manifest.String(spec, "group") + "/" + manifest.String(version, "name")
				apis = append(apis, api, api+"/"+manifest.String(spec, "names", "kind"))
			}
		}
	}
	return apis
}

// presumedAPIs returns those of asked that an Application's charts which are not at hand may serve.
func presumedAPIs(app *fleet.App, products []catalogue.Product, asked map[string]bool) []string {
	var apis []string
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if !chart.Missing {
				continue
			}
			for _, product := range products {
				apis = append(apis, apisOf(product, chart, asked)...)
			}
		}
	}
	return apis
}

func apisOf(product catalogue.Product, chart output.Chart, asked map[string]bool) []string {
	at := slices.IndexFunc(product.Charts, func(known catalogue.Chart) bool { return known.Matches(chart.Name, chart.Repository) })
	if at < 0 {
		return nil
	}
	productVersion := product.Charts[at].ProductVersion(chart.Version)
	var apis []string
	for api := range asked {
		group, rest, _ := strings.Cut(api, "/")
		version, kind, _ := strings.Cut(rest, "/")
		if version != "" && product.MayServe(manifest.GroupKind{Group: group, Kind: kind}, version, productVersion) {
			apis = append(apis, api)
		}
	}
	return apis
}
