package catalogue

import (
	_ "embed" // For products.yaml.
	"slices"
	"sync"

	yaml "go.yaml.in/yaml/v2"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Product is software that adds kinds to a cluster, and the ways in which it is installed.
type Product struct {
	Name         string   `json:"name" doc:"Identifier in kebab case, such as cert-manager."`
	Title        string   `json:"title" doc:"Name to use in messages."`
	Kinds        []string `json:"kinds" doc:"What it serves: a whole API group, or group/Kind."`
	Images       []string `json:"images" doc:"Suffixes of image names, without the tag, whose tag is the product version."`
	Repositories []string `json:"repositories" doc:"Repositories, as github.com/owner/name, whose manifests install its CRDs and whose tags are its versions."`
	Packages     []string `json:"packages" doc:"OLM packages (spec.name of a Subscription) that install it."`
	Charts       []Chart  `json:"charts" doc:"Helm charts that install it."`
}

//go:embed products.yaml
var productsYAML []byte

var products = sync.OnceValue(readProducts)

func readProducts() []Product {
	var list []Product
	// Straight from YAML, to spare every run a detour through JSON.
	err := yaml.UnmarshalStrict(productsYAML, &list)
	return must(list, err)
}

// Products returns the built-in products. The slice is the caller's; what its entries point to is shared.
func Products() []Product { return slices.Clone(products()) }

// Serves reports whether the product defines the kind.
func (p Product) Serves(gk manifest.GroupKind) bool {
	return kindList(p.Kinds).has(gk)
}
