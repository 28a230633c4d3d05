package apiserver

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Assigned stands for a name that the cluster has chosen, such as that of a claim's volume.
const Assigned = "assigned-by-the-cluster"

// Stored returns an object as the cluster holds it some time after the request has created it, in its own version.
// A claim is then bound. It returns nil if the object does not decode.
func (s *Server) Stored(request Request) (stored manifest.Object) {
	defer func() {
		if recover() != nil {
			stored = nil
		}
	}()
	object := request.Object
	strategy := strategyOf(object)
	if strategy == nil {
		if schema, _ := request.Schema.compile(); schema != nil {
			content, _ := schema.decode(object)
			stored, _ = manifest.Normalize(content).(manifest.Map)
			return stored
		}
		return object
	}
	if object.GroupKind() == manifest.CRD {
		object = leanDefinition(object)
	}
	emulating(s.emulated(), func() {
		internal, _, ctx, err := receive(object, strategy)
		if err == nil {
			strategy.PrepareForCreate(ctx, internal)
			settle(internal)
			stored, _ = encode(internal, kindOf(object))
		}
	})
	return stored
}

// ValidateUpdate returns what the server refuses of a request to replace old, which Stored has returned.
// That includes what it would refuse of a new object, unless it forgives that because old has it too.
func (s *Server) ValidateUpdate(request Request, old manifest.Object) (verdict Verdict) {
	defer func() {
		if recover() != nil {
			verdict = Verdict{Undecided: ErrInternal}
		}
	}()
	object := request.Object
	if object.GroupKind() == manifest.CRD {
		object = leanDefinition(object)
	}
	var errs field.ErrorList
	var err error
	if strategy := strategyOf(object); strategy != nil {
		emulating(s.emulated(), func() { errs, err = updateBuiltIn(object, old, strategy) })
	} else if schema, _ := request.Schema.compile(); schema != nil {
		errs, _, err = validateCustom(object, old, schema, s.emulated())
	}
	if err != nil || slices.ContainsFunc(errs, isInternal) {
		verdict.Undecided = ErrInternal
	}
	verdict.Refusals = tidy(object, refusalsOf(object, slices.DeleteFunc(errs, isInternal), nil))
	return verdict
}

// AsItStands returns all that the server refuses of a request to create an object, with its unknown values taken
// literally. An update is to blame only for what it adds to these.
func (s *Server) AsItStands(request Request) []Refusal {
	return s.attempt(request, s.emulated()).Refusals
}

func updateBuiltIn(object, old manifest.Object, creation rest.RESTCreateStrategy) (field.ErrorList, error) {
	after, _, ctx, err := receive(object, creation)
	if err != nil {
		return nil, err
	}
	before, _, _, err := receive(old, creation)
	if err != nil {
		return nil, err
	}
	for _, side := range []runtime.Object{before, after} {
		metadata, _ := meta.Accessor(side) // receive has used it.
		metadata.SetResourceVersion("1")
		metadata.SetGeneration(1)
	}
	strategy := creation.(rest.RESTUpdateStrategy)
	strategy.PrepareForUpdate(ctx, after, before)
	return rest.ValidateUpdate(ctx, after, before, strategy), nil
}
