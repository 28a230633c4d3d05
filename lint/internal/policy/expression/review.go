package expression

import (
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Review returns what expressions see of a request as one document, for an engine that does not run CEL.
func Review(request policy.Request) policy.Object {
	review := *admissionRequest(request)
	parts := map[string]*policy.Object{
		"object":          &request.Object,
		"oldObject":       request.Old,
		"namespaceObject": namespaceObject(request.Namespace),
	}
	for key, part := range parts {
		if part == nil {
			review.Body[key] = nil
			continue
		}
		review.Body[key] = manifest.Map(part.Body)
		for field, missing := range Hidden(*part).Unknown {
			review.Unknown[manifest.Pointer(key)+field] = missing
		}
	}
	return review
}

// Hidden returns an object with what no policy is shown marked as unknown.
func Hidden(object policy.Object) policy.Object { return withoutSecrets(object) }
