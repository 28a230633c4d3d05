package plan

import (
	"strings"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

func kindSet(kinds string) map[string]bool {
	set := map[string]bool{}
	for kind := range strings.FieldsSeq(kinds) {
		set[kind] = true
	}
	return set
}

// hasKind reports whether a cluster may be taken to serve a kind before Argo CD has synced anything.
func hasKind(kind manifest.GroupKind) bool {
	return builtin.IsGroup(kind.Group) || catalogue.IsPreinstalled(kind)
}

func isOpenShifts(kind manifest.GroupKind) bool { return catalogue.IsOpenShiftKind(kind) }
