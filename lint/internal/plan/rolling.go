package plan

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// RollingSync stands in the place of a phase in the steps of an ApplicationSet.
const RollingSync argocd.Phase = "RollingSync"

const progressiveKey = "applicationsetcontroller.enable.progressive.syncs"

func isRolling(set *fleet.App) bool {
	return set != nil && set.IsSet && manifest.String(set.Object, "spec", "strategy", "type") == string(RollingSync)
}

func rollingSteps(set *fleet.App) []manifest.Map {
	if !isRolling(set) {
		return nil
	}
	return manifest.Maps(set.Object, "spec", "strategy", "rollingSync", "steps")
}

// stepOf returns the index of the first step that selects an Application, or -1.
func stepOf(steps []manifest.Map, app *fleet.Object) int {
	labels := manifest.MapAt(app.Body, "metadata", "labels")
	fails := func(expression manifest.Map) bool { return !matchesExpression(labels, expression) }
	return slices.IndexFunc(steps, func(step manifest.Map) bool {
		return !slices.ContainsFunc(manifest.Maps(step, "matchExpressions"), fails)
	})
}

// matchesExpression knows the two operators of a RollingSync step, In and NotIn.
func matchesExpression(labels, expression manifest.Map) bool {
	value, hasLabel := labels[manifest.String(expression, "key")]
	isValue := func(item any) bool { return manifest.Text(item) == manifest.Text(value) }
	isListed := hasLabel && slices.ContainsFunc(manifest.List(expression, "values"), isValue)
	if expression["operator"] == "In" {
		return isListed
	}
	return !isListed
}

// SetSteps returns the steps of an ApplicationSet's RollingSync, numbered from 1.
func SetSteps(set *fleet.App) []Step {
	declared := rollingSteps(set)
	steps := make([]Step, len(declared))
	for i := range steps {
		steps[i] = Step{Phase: RollingSync, Wave: i + 1}
	}
	for _, object := range set.Objects {
		if i := stepOf(declared, object); i >= 0 {
			steps[i].Objects = append(steps[i].Objects, object)
		}
	}
	for i := range len(steps) - 1 {
		steps[i].Waits = steps[i].Objects
	}
	return steps
}

// ChildWait says whether an Application waits for its children, or whether an ApplicationSet's RollingSync would.
func (p *Plan) ChildWait(parent *fleet.App) ChildWait {
	settings := parent.Installation.Settings
	switch {
	case !parent.IsSet:
		return applicationHealth(settings)
	case settings.Value(argocd.ParamsConfigMap, progressiveKey) == "true" || p.sites.ProgressiveSyncs():
		return ChildWait{On: true, needsSync: true}
	case settings.Unreadable[progressiveKey] != "":
		file := settings.Unreadable[progressiveKey]
		return ChildWait{On: true, needsSync: true, Doubt: doubt.ProgressiveInScript.Of(file)}
	case !settings.Seen[argocd.ParamsConfigMap]:
		return ChildWait{Doubt: doubt.ProgressiveUnseen.Doubt()}
	}
	return ChildWait{}
}

// annotatedWave returns the wave that a generated Application asks for in vain.
func annotatedWave(object *fleet.Object) int { return argocd.TimingOf(object.Annotated()).Wave }
