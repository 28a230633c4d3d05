package fleet

import (
	"github.com/synclint/synclint/lint/internal/argocd"
)

// Installation is a set of roots that are known to share one Argo CD.
type Installation struct {
	Name     string
	Settings *argocd.Settings
	// Holders holds the documents that Setting.Holder numbers.
	Holders  []*Object
	Projects map[string]*Object
	Apps     []*App

	// Configured is set if the configuration declares it.
	Configured bool
	// Merged is set if its roots were put together only because they render the same files.
	Merged bool
	// SelfManaged is set if one of its Applications renders Argo CD's settings.
	SelfManaged bool
	// Bootstrapped is set if its root is a chart or a kustomization.
	Bootstrapped bool

	identities map[Identity]bool
}

func (i *Installation) note(app *App) {
	if i.identities == nil {
		i.identities = map[Identity]bool{}
	}
	i.identities[app.Identity()] = true
}

// Sharing is whether two Applications are run by one Argo CD.
type Sharing int

// The answers.
const (
	Separate Sharing = iota
	Unsure
	Shared
)

// Share says whether two Applications are run by one Argo CD.
func Share(a, b *App) Sharing {
	x, y := a.Installation, b.Installation
	switch {
	case x == y && x.Merged && a.Root != b.Root:
		return Unsure
	case x == y:
		return Shared
	case x.Configured && y.Configured, x.SelfManaged && y.SelfManaged, x.Bootstrapped && y.Bootstrapped:
		return Separate
	case x.hasNamesakeIn(y):
		// One Argo CD has only one Application of a name, so these are for other clusters, or stale copies.
		return Separate
	}
	return Unsure
}

// MayShare reports whether nothing shows that two Applications are run by different Argo CDs.
func MayShare(a, b *App) bool { return Share(a, b) != Separate }

func (i *Installation) hasNamesakeIn(other *Installation) bool {
	if len(i.identities) > len(other.identities) {
		return other.hasNamesakeIn(i)
	}
	for identity := range i.identities {
		if other.identities[identity] {
			return true
		}
	}
	return false
}
