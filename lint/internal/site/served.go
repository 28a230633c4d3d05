package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/misspelt"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Absence is a reason why a cluster does not serve an API version and kind.
type Absence int

// The reasons.
const (
	// Served is no reason: the cluster serves it, or may.
	Served Absence = iota
	NoAPIVersion
	Removed
	OtherVersions
	NoSuchKind
	Misspelt
)

// Unserved says why a cluster does not serve an API version and kind.
type Unserved struct {
	Absence Absence
	// Release is the one of Kubernetes that Removed it, and Versions holds the OtherVersions that its CRD serves.
	Release  string
	Versions []string
	// Instead is the API version to write, or "".
	Instead string
	// Meant is the kind that a Misspelt one is a slip away from.
	Meant manifest.GroupKind
	Doubt doubt.Doubt
}

// Unserved says whether Kubernetes itself rules an object's API version out. isSettled is unset if the answer depends
// on the cluster.
func (s *Sites) Unserved(object manifest.Object) (_ Unserved, isSettled bool) {
	stable := builtin.StableVersion(object.Kind())
	if object.APIVersion() == "" {
		return Unserved{Absence: NoAPIVersion, Instead: stable}, true
	}
	minor := builtin.RemovedIn(object.APIVersion(), object.Kind())
	if minor == 0 {
		return Unserved{}, builtin.Schema(object.APIVersion(), object.Kind()) != nil
	}
	removed := Unserved{Absence: Removed, Release: fmt.Sprintf("1.%d", minor), Instead: stable}
	version, err := semver.NewVersion(s.config.KubernetesVersion)
	if err != nil {
		version = semver.MustParse(config.AssumedKubernetes)
		removed.Doubt = doubt.KubernetesOlder.Of(removed.Release)
	}
	if version.Minor() < uint64(minor) {
		return Unserved{}, true
	}
	return removed, true
}

// Unserved says why the cluster does not serve an object's API version and kind.
func (s Site) Unserved(object manifest.Object) Unserved {
	if unserved, isSettled := s.sites.Unserved(object); isSettled {
		return unserved
	}
	kind, schemas := object.GroupKind(), s.Schemas(object)
	if len(schemas.Served) > 0 && !schemas.Foreign {
		unserved := Unserved{Absence: OtherVersions, Versions: schemas.Served, Instead: kind.Group + "/" + schemas.Served[0]}
		if schemas.Product != "" {
			unserved.Doubt = doubt.CatalogueCRDs.Of(schemas.Product)
		}
		return unserved
	}
	stable := builtin.StableVersion(kind.Kind)
	// A CRD's group must have a dot.
	cannotBeCustom := kind.Group != "" && !strings.Contains(kind.Group, ".")
	isMisplaced := stable != "" && (kind.Group == "" || builtin.IsGroup(kind.Group) && !s.sites.IsDefined(kind))
	if slip, isSlip := s.sites.misspelt(object); isSlip && !isMisplaced {
		if cannotBeCustom {
			slip.Doubt = doubt.None
		}
		return slip
	}
	switch {
	case cannotBeCustom || isMisplaced:
		return Unserved{Absence: NoSuchKind, Instead: stable}
	case kind.Group == "":
		// OpenShift once served its kinds in the core group too, and its tools still accept that.
		return Unserved{Absence: NoSuchKind, Doubt: doubt.LenientOpenShift.Doubt()}
	}
	return Unserved{}
}

// misspelt recognises a kind that nothing defines, and that is a slip away from one that Kubernetes or the catalogue
// does.
func (s *Sites) misspelt(object manifest.Object) (Unserved, bool) {
	kind := object.GroupKind()
	if s.IsDefined(kind) || slices.Contains(s.config.APIVersions, object.APIVersion()+"/"+kind.Kind) {
		return Unserved{}, false
	}
	meant, isSlip := misspelt.Of(kind)
	if !isSlip {
		return Unserved{}, false
	}
	slip := Unserved{Absence: Misspelt, Meant: meant.GroupKind}
	if meant.Group != kind.Group {
		slip.Instead = meant.Group + "/" + path.Base(object.APIVersion())
	}
	if !meant.Certain {
		slip.Doubt = doubt.UnseenCRD.Doubt()
	}
	return slip, true
}

// String says why, as the end of a sentence. It is empty for what is served.
func (u Unserved) String() string {
	switch u.Absence {
	case NoAPIVersion:
		return "it has no apiVersion"
	case Removed:
		return "Kubernetes " + u.Release + " removed it"
	case OtherVersions:
		return "its CRD serves only " + phrase.Few(u.Versions, 3)
	case Misspelt:
		return "there is no such kind"
	case NoSuchKind:
		return "Kubernetes has no such kind in that API version"
	}
	return ""
}

// IsUnserved reports whether the cluster does not serve an object's API version and kind, or may not.
func (r Reader) IsUnserved(object manifest.Object) bool {
	r.note(Facet{Topic: ofUnserved, Group: object.APIVersion(), Kind: object.Kind()})
	return r.site.Unserved(object).Absence != Served
}
