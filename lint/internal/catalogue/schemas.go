package catalogue

import (
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// KindFacts is what holds for a kind in every release.
type KindFacts struct {
	// Product is the Name of a Product.
	Product    string
	Namespaced bool
}

// Kind returns the facts of a catalogued kind. A kind that only controllers write has facts, but no Schemas.
func Kind(gk manifest.GroupKind) (KindFacts, bool) {
	kind, ok := kinds()[gk]
	return KindFacts(kind), ok
}

// Release is the schema of a kind in a run of product versions.
type Release struct {
	// From and To are the first and last catalogued product version with this schema, such as "1.2.0".
	From, To string
	Schema   *schema.Schema
}

// Schemas returns the schemas of a kind in one API version, such as "v1". It is empty if that is not served.
//
// Given a product version, it returns the one release whose range holds it: the oldest if it is older than all, the
// newest if it is newer. exact reports whether that very minor version is catalogued, from its own tag. Given nil, it
// returns the distinct schemas of the recent releases, oldest first. Equal schemas of one product are the same pointer.
//
// The schemas have no Constraints, so releases that differ only in those count as one.
func Schemas(gk manifest.GroupKind, apiVersion string, productVersion *semver.Version) (releases []Release, exact bool) {
	return histories().releases(gk, apiVersion, productVersion)
}

// ValidationSchemas is Schemas with their Constraints. It may tell more releases apart.
func ValidationSchemas(gk manifest.GroupKind, apiVersion string, productVersion *semver.Version) (releases []Release, exact bool) {
	return validations().releases(gk, apiVersion, productVersion)
}

// EarlierSchemas returns, with their Constraints and oldest first, the schemas that a kind had before a version of its
// product. It returns none if that version is nil.
func EarlierSchemas(gk manifest.GroupKind, apiVersion string, productVersion *semver.Version) (releases []Release) {
	kind, isKnown := Kind(gk)
	if !isKnown || productVersion == nil {
		return nil
	}
	history := validations()[kind.Product]()
	for _, span := range history.Spans[store.API{GroupKind: gk, Version: apiVersion}] {
		if from, to := history.Versions[span.From], history.Versions[span.To]; to.LessThan(productVersion) {
			releases = append(releases, Release{from.String(), to.String(), must(history.Schema(span.Root))})
		}
	}
	return releases
}

func (h historyByProduct) releases(gk manifest.GroupKind, apiVersion string, version *semver.Version) (releases []Release, exact bool) {
	kind, ok := Kind(gk)
	if !ok {
		return nil, false
	}
	history := h[kind.Product]()
	first, last := history.Recent, len(history.Versions)-1
	if version != nil {
		first, exact = locate(history.Versions, version)
		last = first
		exact = exact && !history.Approximate[first]
	}
	for _, span := range history.Spans[store.API{GroupKind: gk, Version: apiVersion}] {
		if span.To < first || span.From > last {
			continue
		}
		root := must(history.Schema(span.Root))
		// A schema that was reverted to is listed at its later place, so that the last one is always the newest.
		releases = slices.DeleteFunc(releases, func(earlier Release) bool { return earlier.Schema == root })
		releases = append(releases, Release{history.Versions[span.From].String(), history.Versions[span.To].String(), root})
	}
	return releases, exact
}

// locate returns the index of the release that stands for version, and whether it is of the same minor version.
func locate(versions []*semver.Version, version *semver.Version) (index int, exact bool) {
	index, found := slices.BinarySearchFunc(versions, withoutSuffix(version), (*semver.Version).Compare)
	if !found && index > 0 {
		index--
	}
	return index, sameMinor(versions[index], version)
}

// withoutSuffix makes 1.2.0-rc.1 and 1.2.0-distroless count as 1.2.0, which semver would order after them.
func withoutSuffix(v *semver.Version) *semver.Version {
	return semver.New(v.Major(), v.Minor(), v.Patch(), "", "")
}

func sameMinor(a, b *semver.Version) bool { return a.Major() == b.Major() && a.Minor() == b.Minor() }
