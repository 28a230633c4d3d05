package catalogue

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// HealthCheck says how Argo CD assesses a kind's health when argocd-cm has no script for it.
type HealthCheck int

// A built-in check is Go code, and a bundled one is a Lua script that Argo CD ships.
const (
	NoHealthCheck HealthCheck = iota
	BuiltInHealthCheck
	BundledHealthCheck
)

// healthIndex holds the checks of one version of Argo CD.
type healthIndex struct {
	version *semver.Version
	byKind  map[string]HealthCheck
	// patterns are those of the scripts that serve many kinds.
	patterns []string
}

var healthIndices = sync.OnceValue(readHealthIndices)

// readHealthIndices returns the oldest version first.
func readHealthIndices() []healthIndex {
	var indices []healthIndex
	for _, release := range must(store.ReadHealth(readData(store.HealthFile))) {
		index := healthIndex{version: release.Version, byKind: map[string]HealthCheck{}}
		for _, kind := range release.Bundled {
			if strings.Contains(kind, "*") {
				index.patterns = append(index.patterns, kind)
			} else {
				index.byKind[kind] = BundledHealthCheck
			}
		}
		for _, kind := range release.BuiltIn {
			index.byKind[kind] = BuiltInHealthCheck
		}
		indices = append(indices, index)
	}
	return indices
}

// Health returns the check that a version of Argo CD has for a kind. Outside the catalogued versions, the nearest counts.
func Health(kind manifest.GroupKind, major, minor int) HealthCheck {
	index := healthIndexOf(semver.New(uint64(major), uint64(minor), 0, "", ""))
	name := kind.String()
	if check, isListed := index.byKind[name]; isListed {
		return check
	}
	for _, pattern := range index.patterns {
		// Matching a leading star is slow, and hardly any kind has the text after it.
		if plain, _, _ := strings.Cut(strings.TrimLeft(pattern, "*"), "*"); !strings.Contains(name, plain) {
			continue
		}
		if matches, _ := path.Match(pattern, name); matches {
			return BundledHealthCheck
		}
	}
	return NoHealthCheck
}

func healthIndexOf(version *semver.Version) healthIndex {
	indices := healthIndices()
	for _, index := range slices.Backward(indices) {
		if !index.version.GreaterThan(version) {
			return index
		}
	}
	return indices[0]
}

// IsHealthyWithoutPods reports whether Argo CD calls a workload Healthy before any of its pods has started.
func IsHealthyWithoutPods(kind manifest.GroupKind) bool {
	return slices.Contains(relations().HealthyWithoutPods, kind.String())
}
