package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// ratchets reports whether the API server forgives a refusal in an update that leaves the field as it is. It does so
// for the values of a custom resource, whose CRD may have become stricter since it was created.
func (t *trial) ratchets(r apiserver.Refusal) bool {
	isCreatedAnew := t.object.Timing.Hook || t.object.Name() == ""
	isOfValue := r.Field != "" && !r.Omission && !manifest.Within(r.Field, "/metadata")
	return !t.admission.Schemas.BuiltIn && isOfValue && !isCreatedAnew
}

// earlierDoubt is for a value that an earlier release of the kind's product allowed.
func (t *trial) earlierDoubt(r apiserver.Refusal) doubt.Doubt {
	request := apiserver.Request{Object: t.object.AsApplied()}
	isSame := func(other apiserver.Refusal) bool { return manifest.Overlap(other.Field, r.Field) }
	for release, validator := range t.cluster.EarlierValidators(t.object.Body, r.Field) {
		request.Schema = validator
		if !slices.ContainsFunc(t.cluster.Server().Validate(request).Refusals, isSame) {
			return doubt.CreatedEarlier.Of(release)
		}
	}
	return doubt.None
}
