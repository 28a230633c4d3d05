package discover

import (
	"regexp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// blankInPath matches what is left of values-{{ .Values.env }}.yaml or envs/{{ .Values.env }}/values.yaml.
var blankInPath = regexp.MustCompile(`[-_/]\.ya?ml$|[^:]//|[-_]$`)

// blankGap returns the gap for a source in which a root chart has left a blank, as it does with the values that its
// installer passes. It is nil for any other source, and if the chart's values are configured.
func (t *tree) blankGap(s argocd.Source) *output.Gap {
	if !t.isGuessedChart() || !hasBlank(s) {
		return nil
	}
	return new(output.LeftBlank(t.root.Path))
}

func hasBlank(s argocd.Source) bool {
	helm := manifest.MapAt(s.Spec, "helm")
	inline, _ := manifest.ParseMap([]byte(manifest.String(helm, "values"))) // The render reports what does not parse.
	return s.Chart() != "" && s.Revision() == "" ||
		slices.ContainsFunc(append(manifest.Strings(helm, "valueFiles"), s.Path()), blankInPath.MatchString) ||
		slices.ContainsFunc(manifest.Maps(helm, "parameters"), isBlankParameter) ||
		hasNull(inline) || hasNull(manifest.MapAt(helm, "valuesObject"))
}

func isBlankParameter(parameter manifest.Map) bool { return manifest.Text(parameter["value"]) == "" }

// unfilledParameter names a Helm parameter that is empty below a chart whose values were guessed, or returns "".
func unfilledParameter(app *fleet.App) string {
	if app.Guess.Kind != doubt.DefaultValues && app.Guess.Kind != doubt.EachValuesFile {
		return ""
	}
	for _, s := range app.Sources() {
		parameters := manifest.Maps(s.Spec, "helm", "parameters")
		if i := slices.IndexFunc(parameters, isBlankParameter); i >= 0 {
			return manifest.String(parameters[i], "name")
		}
	}
	return ""
}

func hasNull(values manifest.Map) bool {
	return len(values) > 0 && !manifest.Equal(values, manifest.WithoutNulls(values))
}

// isStoppedByBlank reports whether an Application could not be rendered, and a blank may be why.
func (t *tree) isStoppedByBlank(app *fleet.App) bool {
	return slices.Contains(app.Gaps, output.LeftBlank(t.root.Path))
}
