package catalogue

import (
	_ "embed" // For guards.yaml.

	"github.com/synclint/synclint/lint/internal/manifest"
)

//go:embed guards.yaml
var guardsYAML []byte

var guards = lazyYAML[[]Guard](guardsYAML)

// Guard is a check that an operator's validating webhook makes of an update.
type Guard struct {
	Kinds   kindList `yaml:"kinds"`
	Product string   `yaml:"product"`
	// Verdict says what is wrong with a field, such as "cannot be made smaller".
	Verdict string `yaml:"verdict"`
	// HoldsData is set if deleting the object to make it anew would lose data.
	HoldsData bool `yaml:"holdsData"`
	// Refused is a jq expression over {old, new} that gives the path of each field at fault.
	Refused string `yaml:"refused"`
}

// Guards returns the checks of a kind's updates.
func Guards(kind manifest.GroupKind) []Guard {
	var found []Guard
	for _, guard := range *guards() {
		if guard.Kinds.has(kind) {
			found = append(found, guard)
		}
	}
	return found
}
