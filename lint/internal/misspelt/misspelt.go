// Package misspelt finds the built-in or catalogued kind that an unknown one was meant to be.
package misspelt

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/internal/typo"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

var known = sync.OnceValue(func() []manifest.GroupKind {
	kinds := slices.Concat(builtin.Kinds(), catalogue.Kinds())
	slices.SortFunc(kinds, func(a, b manifest.GroupKind) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), strings.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(kinds)
})

// Meaning is the kind that was meant.
type Meaning struct {
	manifest.GroupKind
	// Certain is set if nobody would give a CRD the name as it is written.
	Certain bool
}

// Of returns what a kind was meant to be, if either its group or its name is a slip away from a known one.
func Of(written manifest.GroupKind) (Meaning, bool) {
	if slices.Contains(known(), written) {
		return Meaning{}, false
	}
	return meant(written, known())
}

func meant(written manifest.GroupKind, known []manifest.GroupKind) (Meaning, bool) {
	isKnownGroup := slices.ContainsFunc(known, func(kind manifest.GroupKind) bool { return kind.Group == written.Group })
	for _, kind := range known {
		// Argo CD's kinds are the only ones of their names that it can have in mind.
		facts, _ := catalogue.Kind(kind)
		isArgoCDs := facts.Product == "argo-cd"
		switch {
		case kind.Group == written.Group && typo.OfKind(written.Kind, kind.Kind):
			isClosed := builtin.IsGroup(kind.Group) || strings.EqualFold(written.Kind, kind.Kind)
			return Meaning{kind, isClosed || isArgoCDs}, true
		case kind.Kind == written.Kind && !isKnownGroup && typo.OfGroup(written.Group, kind.Group):
			return Meaning{kind, isArgoCDs}, true
		}
	}
	return Meaning{}, false
}
