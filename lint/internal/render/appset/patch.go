package appset

import (
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// patch applies a templatePatch.
func (g *generation) patch(application manifest.Map, patch string, parameters manifest.Map) (manifest.Map, error) {
	const at = "/spec/templatePatch"
	text, err := g.render(patch, parameters)
	var changes manifest.Map
	if err == nil {
		changes, err = manifest.ParseMap([]byte(text))
	}
	if err != nil {
		return nil, output.ProblemAt(at, cause.PatchFails, err.Error())
	}
	if spec, declared := changes["spec"]; declared && spec == nil {
		return nil, output.ProblemAt(at, cause.PatchDeletesSpec)
	}
	if field, want := mistyped(changes, "", ""); field != "" {
		return nil, output.ProblemAt(at, want, field)
	}
	return manifest.MergePatch(application, manifest.Remove(changes, "/spec/project")), nil
}

var (
	textFields   = strings.Fields("targetRevision namespace name path chart releaseName value")
	textMaps     = strings.Fields("labels annotations commonLabels commonAnnotations")
	switchFields = strings.Fields("prune selfHeal allowEmpty enabled recurse skipCrds ignoreMissingValueFiles forceString")
)

// mistyped finds a scalar that does not decode into an Application, among the fields that templates tend to fill in.
func mistyped(value any, key, at string) (field string, want cause.Kind) {
	switch value := value.(type) {
	case nil:
	case manifest.Map:
		for _, inner := range manifest.SortedKeys(value) {
			if field, want := mistyped(value[inner], inner, at+manifest.Pointer(inner)); field != "" && inner != "valuesObject" {
				return field, want
			}
		}
	case []any:
		for i, item := range value {
			if field, want := mistyped(item, "", manifest.Index(at, i)); field != "" {
				return field, want
			}
		}
	default:
		_, isText := value.(string)
		_, isSwitch := value.(bool)
		inTexts := slices.Contains(textMaps, path.Base(manifest.Parent(at)))
		if !isText && (inTexts || slices.Contains(textFields, key)) {
			return at, cause.PatchNeedsString
		}
		if !isSwitch && !inTexts && slices.Contains(switchFields, key) {
			return at, cause.PatchNeedsBoolean
		}
	}
	return "", ""
}
