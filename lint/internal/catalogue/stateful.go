package catalogue

import (
	"cmp"
	"path"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"

	_ "embed"
)

// For stateful.yaml.

// Stateful is some kinds whose deletion destroys data.
type Stateful struct {
	Kinds  []string            `json:"kinds" yaml:"kinds" required:"true" doc:"Kinds as group/Kind, or Kind in the core group. Globs are allowed."`
	Holds  string              `json:"holds" yaml:"holds" doc:"What goes with such an object, such as \"its database\"."`
	If     map[string][]string `json:"if" yaml:"if" doc:"JSON pointers, each with values. It holds data only if one of them has such a value."`
	Unless map[string][]string `json:"unless" yaml:"unless" doc:"JSON pointers, each with the values that keep the data when the object goes."`
}

//go:embed stateful.yaml
var statefulYAML []byte

var stateful = lazyYAML[[]Stateful](statefulYAML)

// DataIn returns what is destroyed with an object, or "". The first entry for its kind decides, and own come first.
func DataIn(object manifest.Object, own []Stateful) string {
	kind := object.GroupKind().String()
	isKind := func(pattern string) bool {
		matches, _ := path.Match(pattern, kind) // A malformed pattern matches nothing.
		return matches
	}
	for _, entry := range slices.Concat(own, *stateful()) {
		if !slices.ContainsFunc(entry.Kinds, isKind) {
			continue
		}
		if entry.If != nil && !hasAny(object, entry.If) || hasAny(object, entry.Unless) {
			return ""
		}
		return cmp.Or(entry.Holds, "its data")
	}
	return ""
}

func hasAny(object manifest.Object, values map[string][]string) bool {
	for pointer, listed := range values {
		if value, has := manifest.Lookup(object, pointer); has && slices.Contains(listed, manifest.Text(value)) {
			return true
		}
	}
	return false
}
