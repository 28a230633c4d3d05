package appset

import (
	"errors"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

const patchField = "/spec/templatePatch"

// patch applies a templatePatch, which is a strategic merge patch.
func (g *generation) patch(application manifest.Map, patch string, parameters manifest.Map) (manifest.Map, error) {
	text, err := g.render(patch, parameters)
	var changes manifest.Map
	if err == nil {
		changes, err = manifest.ParseMap([]byte(text))
	}
	if err != nil {
		return nil, output.ProblemAt(patchField, cause.PatchFails, err.Error())
	}
	if spec, declared := changes["spec"]; declared && spec == nil {
		return nil, output.ProblemAt(patchField, cause.PatchDeletesSpec)
	}
	if field, want := mistyped(changes, "", ""); field != "" {
		return nil, output.ProblemAt(patchField, want, field)
	}
	changes = manifest.Remove(changes, "/spec/project")
	patched, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(
		manifest.Clone(application), changes, applicationField(""))
	if _, isProblem := errors.AsType[*output.Problem](err); err != nil && !isProblem {
		return nil, output.ProblemAt(patchField, cause.PatchFails, err.Error())
	}
	return patched, err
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
