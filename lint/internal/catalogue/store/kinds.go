// Package store is the file format of the catalogue's schema facts, shared by the catalogue and its generator.
//
// The files are lines of text, so that a reader decodes only the lines that it needs and a refresh can be reviewed.
package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// KindsFile names the index, whose lines read "product group Kind scope".
const KindsFile = "kinds.txt"

// Kind is one entry of the index.
type Kind struct {
	Product    string
	Namespaced bool
}

// Kinds is the index of every catalogued kind.
type Kinds map[manifest.GroupKind]Kind

// ReadKinds parses the index.
func ReadKinds(text string) (Kinds, error) {
	kinds := make(Kinds, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) != 4 {
			return nil, fmt.Errorf("%s: cannot read %q", KindsFile, line)
		}
		kinds[manifest.GroupKind{Group: words[1], Kind: words[2]}] = Kind{words[0], words[3] == "Namespaced"}
	}
	return kinds, nil
}

// Text writes the index in order.
func (k Kinds) Text() string {
	var lines []string
	for gk, kind := range k {
		scope := "Cluster"
		if kind.Namespaced {
			scope = "Namespaced"
		}
		lines = append(lines, fmt.Sprintln(kind.Product, gk.Group, gk.Kind, scope))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
