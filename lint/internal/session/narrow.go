package session

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/suggest"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Select applies Options.Filter. It returns nil if that is empty. comparison may be nil.
func (s *Snapshot) Select(comparison *Comparison) *narrow.Selection {
	input := narrow.Input{Head: s.Fleet, Files: s.Files}
	if comparison != nil {
		input.Pairing = comparison.Pairing
	}
	return s.options.Filter.Select(input)
}

// checkFilteredRules refuses a rule in the filter that cannot have findings. ids holds those that exist.
func (o *Options) checkFilteredRules(ids []string) error {
	for _, id := range o.Filter.Rules {
		if !slices.Contains(ids, id) {
			hint := cmp.Or(suggest.Hint(id, ids), "; synclint rules lists them")
			return fmt.Errorf("--rule: there is no rule %q%s", id, hint)
		}
		if o.Settings.Rules[id] == config.Off {
			return fmt.Errorf("--rule: %s is turned off in %s", id, filepath.Base(o.File))
		}
	}
	return nil
}

// selectedVerdicts returns the selected Applications, and what the policies say to each.
func (s *Snapshot) selectedVerdicts(selection *narrow.Selection, c *Comparison) (apps []*fleet.App, verdicts [][]verdict.Judged) {
	judged := s.Judged(c)
	for i, app := range s.Fleet.All() {
		if selection.Has(app) {
			apps = append(apps, app)
			verdicts = append(verdicts, judged[i])
		}
	}
	return apps, verdicts
}
