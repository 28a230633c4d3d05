package appset

import (
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// applicationField tells a strategic merge what Argo CD's Go type would tell it about the field of this name.
type applicationField string

func (f applicationField) Name() string { return string(f) }

func (f applicationField) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	var strategy strategicpatch.PatchMeta
	switch {
	case f == "valuesObject":
		// Its type has no fields, so the merge fails as soon as it has to go one level down.
		return nil, strategy, output.ProblemAt(patchField, cause.PatchCannotMerge, key)
	case f == "metadata" && key == "finalizers":
		strategy.SetPatchStrategies([]string{"merge"})
	}
	return applicationField(key), strategy, nil
}

func (f applicationField) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return f.LookupPatchMetadataForStruct(key)
}
