package report

import (
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// shortfall writes one line if something could not be checked, so that silence always means a clean run.
func (w textWriter) shortfall(result *lint.Result) {
	var parts []string
	if !result.IsComplete() {
		parts = append(parts, result.CoverageSummary())
	}
	if unknown := unknownVerdicts(result); unknown > 0 {
		parts = append(parts, phrase.Count(unknown, "policy verdict")+" unknown")
	}
	if result.PassedOver > 0 {
		parts = append(parts, phrase.Count(result.PassedOver, "path")+" that may hold Applications could not be read")
	}
	if result.BaseIncomplete {
		parts = append(parts, "the base revision could not be checked in full")
	}
	if len(parts) > 0 {
		w.line(strings.Join(parts, "; "), "; run synclint check without --quiet to see why")
	}
}
