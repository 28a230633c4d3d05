package rules

import (
	"fmt"

	"github.com/synclint/synclint/lint"
)

var pendingPrune = &lint.Rule{
	ID:       "pending-prune",
	Summary:  "Against a base revision: an object that leaves Git and is not pruned.",
	Severity: lint.Warning,
	Effect:   lint.OutOfSync,
	Doc:      page("pending-prune"),
	Run: func(pass *lint.Pass) error {
		for _, removal := range pass.Removals() {
			if removal.Fate != lint.Kept || removal.Steps == "" {
				continue
			}
			report := lint.Report{
				Object: removal.Object, Applications: []*lint.Application{removal.Application}, At: removal.At,
				Effect: removal.Effect, Cause: "kept", Label: "this removes " + removal.Object.String(), Doubts: removal.Doubts,
				Symptom: "{apps} will stay OutOfSync", Message: removal.Cause, Remedy: removal.Steps,
				Topic: fmt.Sprint(removal.At.Path, removal.At.Line, removal.Effect),
			}
			switch removal.Effect {
			case lint.SyncHangs:
				report.Symptom = "{apps} will hang"
			case lint.NoEffect:
				report.Severity = lint.Note
				report.Symptom = ""
			}
			pass.Report(report)
		}
		return nil
	},
}
