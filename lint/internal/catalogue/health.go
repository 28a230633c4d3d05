package catalogue

import (
	_ "embed" // For health.yaml.
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

//go:embed health.yaml
var healthYAML []byte

var healthChecks = lazyYAML[struct {
	BuiltIn []string `yaml:"builtIn"`
	Bundled []string `yaml:"bundled"`
}](healthYAML)

// HealthCheck says how Argo CD assesses a kind's health when argocd-cm has no script for it.
type HealthCheck int

// A built-in check is Go code, and a bundled one is a Lua script that Argo CD ships.
const (
	NoHealthCheck HealthCheck = iota
	BuiltInHealthCheck
	BundledHealthCheck
)

// Health returns the check that Argo CD has for a kind.
func Health(kind manifest.GroupKind) HealthCheck {
	switch name := kind.String(); {
	case slices.Contains(healthChecks().BuiltIn, name):
		return BuiltInHealthCheck
	case slices.Contains(healthChecks().Bundled, name):
		return BundledHealthCheck
	}
	return NoHealthCheck
}
