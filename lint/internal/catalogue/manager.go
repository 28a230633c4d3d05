package catalogue

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/wildcard"

	_ "embed" // For managers.yaml.
)

// Role is what stands behind a field manager. It is "" for one that is not known.
type Role string

// The roles.
const (
	ArgoCD Role = "argocd"
	Person Role = "person"
	// Deployer is another tool that applies manifests.
	Deployer   Role = "deployer"
	Autoscaler Role = "autoscaler"
)

// Manager is some field managers that are known by name.
type Manager struct {
	Names       []string
	Subresource string
	Role        Role
	Title       string
}

//go:embed managers.yaml
var managersYAML []byte

var managers = lazyYAML[[]Manager](managersYAML)

// ManagerOf returns what is known of a manager that wrote through a subresource, which may be "". It is zero if nothing is.
func ManagerOf(name, subresource string) Manager {
	for _, known := range *managers() {
		isNamed := slices.ContainsFunc(known.Names, func(pattern string) bool { return wildcard.Match(pattern, name) })
		if isNamed && (known.Subresource == "" || known.Subresource == subresource) {
			return known
		}
	}
	return Manager{}
}
