package rules

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

var destructiveChange = &lint.Rule{
	ID:       "destructive-change",
	Summary:  "A merge, or every sync, deletes something that holds data.",
	Severity: lint.Error,
	Effect:   lint.DataLoss,
	Doc:      page("destructive-change"),
	Run: func(pass *lint.Pass) error {
		deletions := slices.DeleteFunc(pass.Removals(), func(r lint.Removal) bool { return r.Fate == lint.Kept })
		lost := map[lint.Resource]bool{}
		for _, deletion := range withoutPlainNamespaces(deletions) {
			if deletion.Destroys != "" {
				lost[deletion.Object.Resource] = true
				pass.Report(dataLoss(deletion))
			}
		}
		reportMassDeletions(pass, deletions)
		for _, application := range pass.Applications() {
			for _, object := range application.Objects {
				if object.Hook && !lost[object.Resource] {
					reportStatefulHook(pass, object)
				}
			}
		}
		return nil
	},
}

// withoutPlainNamespaces leaves out a Namespace that is plainly removed, if the data in it is reported itself.
func withoutPlainNamespaces(deletions []lint.Removal) []lint.Removal {
	type home struct {
		at        lint.Place
		namespace string
	}
	hasData := map[home]bool{}
	for _, deletion := range deletions {
		if deletion.Destroys != "" {
			hasData[home{deletion.At, deletion.Object.Namespace}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(deletions), func(deletion lint.Removal) bool {
		isPlainNamespace := deletion.Object.Kind == "Namespace" && deletion.Collateral == ""
		return isPlainNamespace && hasData[home{deletion.At, deletion.Object.Name}]
	})
}

const losesData = "{apps} will lose data"

func acceptance(object *lint.Object) string {
	return "if it is meant, add to a commit's message:\nSynclint-Delete: " + object.String()
}

func dataLoss(deletion lint.Removal) lint.Report {
	report := lint.Report{
		Object:       deletion.Object,
		Applications: []*lint.Application{deletion.Application},
		At:           deletion.At,
		Cause:        "deleted",
		Label:        "this deletes " + deletion.Object.String(),
		Doubts:       deletion.Doubts,
		Message:      fmt.Sprintf("{apps} will lose %s and %s: %s", deletion.Object, deletion.Destroys, deletion.Cause),
		Remedy:       deletion.Steps + "; " + acceptance(deletion.First),
		Headline:     losesData,
	}
	if deletion.Collateral == "" {
		report.Severity = lint.Warning
		report.Remedy = "to keep the data, " + report.Remedy
	} else {
		report.Message += "; " + deletion.Collateral
	}
	if deletion.Witness != nil {
		report.Related = []lint.Place{nameOf(deletion.Witness, deletion.Witness.String())}
	}
	if deletion.Accepted {
		report.Severity = lint.Note
	}
	return report
}

// manyApplications is how many one line must delete for that to be worth a warning, whatever they hold.
const manyApplications = 5

func reportMassDeletions(pass *lint.Pass, deletions []lint.Removal) {
	byPlace := map[lint.Place][]lint.Removal{}
	for _, deletion := range deletions {
		isApplication := deletion.Object.Kind == "Application" && deletion.Object.Group == "argoproj.io"
		if isApplication && !deletion.Accepted {
			byPlace[deletion.At] = append(byPlace[deletion.At], deletion)
		}
	}
	for at, all := range byPlace {
		if len(all) < manyApplications {
			continue
		}
		var names []string
		for _, deletion := range all {
			names = append(names, deletion.Object.Name)
		}
		first := all[0]
		pass.Report(lint.Report{
			Severity: lint.Warning, Object: first.Object, Applications: []*lint.Application{first.Application}, At: at,
			Cause: "many", Label: fmt.Sprintf("this deletes %d Applications", len(all)), Doubts: first.Doubts,
			Headline: fmt.Sprintf("{apps} will delete %d Applications", len(all)), Topic: first.Object.Name,
			Message: fmt.Sprintf("{apps} will delete %d Applications at once, %s: %s", len(all), phrase.Few(names, 3), first.Cause),
			Remedy:  "see what goes with them in synclint impact; if it is meant, add to a commit's message:\nSynclint-Delete: Application/*",
		})
	}
}

// reportStatefulHook reports a hook that holds data, and that Argo CD deletes around each of its runs.
func reportStatefulHook(pass *lint.Pass, hook *lint.Object) {
	runsInSync := slices.ContainsFunc(hook.Phases(), func(phase string) bool { return phase == "PreSync" || phase == "Sync" || phase == "PostSync" })
	// One that is deleted as soon as it has succeeded is scratch space.
	isWiped := hook.HookIsDeleted("BeforeHookCreation") && !hook.HookIsDeleted("HookSucceeded")
	if !hook.IsApplied() || !runsInSync || !isWiped || hook.Holds() == "" || hook.Text("/metadata/name") == "" {
		return
	}
	field := annotationField("argocd.argoproj.io/hook")
	if !has(hook, field) {
		field = annotationField("helm.sh/hook")
	}
	pass.Report(lint.Report{
		Object: hook, At: lint.Place{Field: field}, Cause: "hook", Label: "deleted before each sync",
		Headline: losesData + " at every sync",
		Message:  fmt.Sprintf("{apps} will lose %s and %s at every sync, as Argo CD deletes a hook before it runs it", hook, hook.Holds()),
		Remedy:   "make it an ordinary object, and order it with argocd.argoproj.io/sync-wave",
	})
}
