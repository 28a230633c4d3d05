package catalogue

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// MayServe reports whether a version of the product, or for nil a recent one, serves a kind in an API version. Without
// a Kind, any of the group will do. Where the catalogue has no schema to say otherwise, it may.
func (p Product) MayServe(kind manifest.GroupKind, apiVersion string, productVersion *semver.Version) bool {
	inGroup := func(entry string) bool { return strings.HasPrefix(entry+"/", kind.Group+"/") }
	if kind.Kind != "" && !p.Serves(kind) || !slices.ContainsFunc(p.Kinds, inGroup) {
		return false
	}
	history := histories()[p.Name]
	if history == nil {
		return true
	}
	isCatalogued := false
	for api := range history().Spans {
		if api.Group != kind.Group || kind.Kind != "" && api.Kind != kind.Kind {
			continue
		}
		isCatalogued = true
		if api.Version != apiVersion {
			continue
		}
		if releases, _ := Schemas(api.GroupKind, apiVersion, productVersion); len(releases) > 0 {
			return true
		}
	}
	return !isCatalogued
}
