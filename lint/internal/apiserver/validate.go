package apiserver

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Request asks a server to create an object.
type Request struct {
	// Object has a namespace only if its kind is namespaced. Fields that its schema lacks are ignored.
	Object manifest.Object
	// Schema is a custom resource's. Without one, only the metadata of such an object is validated.
	Schema *Schema
	// Unknown holds the pointers of values that will be different on the cluster. Placeholders need not be listed.
	Unknown []string
}

// Verdict is a server's answer. With no refusals and nothing undecided, the object is allowed.
type Verdict struct {
	// Refusals are in the order of their fields.
	Refusals []Refusal
	// Undecided says why there is no answer, or is nil.
	Undecided error
}

// ErrInternal is why an object is undecided if Kubernetes' code fails or panics on it.
// It has no cause, as that could quote the object.
var ErrInternal = errors.New("the API server's code fails on it")

// maxRefusals bounds the refusals of one object.
const maxRefusals = 100

// Validate returns what the server's own validation says to a request. Nothing is refused that an unknown value causes.
func (s *Server) Validate(request Request) Verdict {
	verdict := s.attempt(request, s.emulated())
	if len(verdict.Refusals) == 0 {
		return verdict
	}
	refusals := s.withoutUnknowns(request, slices.Clone(verdict.Refusals))
	verdict.Refusals = s.withVersions(request, refusals)
	return verdict
}

// attempt validates an object as it stands, with the feature gates of a minor version.
func (s *Server) attempt(request Request, minor int) Verdict {
	if request.Object.GroupKind() != manifest.CRD {
		return create(request, minor)
	}
	// A large CRD takes long, and many Applications render the same one with their own labels.
	object := request.Object
	essence := leanDefinition(manifest.Remove(Essence(object), "/status"))
	// No feature gate has changed the validation of CRDs for many versions.
	verdict := s.definitions.Get(sha256.Sum256(manifest.JSON(essence)), func() Verdict {
		return create(Request{Object: essence}, s.emulated())
	})
	_, errs, misfits, _ := createMetadata(object, true)
	verdict.Refusals = tidy(object, slices.Concat(verdict.Refusals, refusalsOf(object, errs, misfits)))
	return verdict
}

func create(request Request, minor int) (verdict Verdict) {
	defer func() {
		if recover() != nil {
			verdict = Verdict{Undecided: ErrInternal}
		}
	}()
	object := request.Object
	var errs field.ErrorList
	var misfits []misfit
	var err error
	if strategy := strategyOf(object); strategy != nil {
		emulating(minor, func() { errs, misfits, err = createBuiltIn(object, strategy) })
	} else if schema, undecided := request.Schema.compile(); schema != nil {
		errs, misfits, err = validateCustom(object, nil, schema, minor)
	} else {
		verdict.Undecided = undecided
		_, errs, misfits, err = createMetadata(object, request.Schema != nil)
	}
	if err != nil || slices.ContainsFunc(errs, isInternal) {
		verdict.Undecided = ErrInternal
	}
	verdict.Refusals = tidy(object, refusalsOf(object, slices.DeleteFunc(errs, isInternal), misfits))
	return verdict
}

func isInternal(err *field.Error) bool { return reasons[err.Type] == "" }

func refusalsOf(object manifest.Object, errs field.ErrorList, misfits []misfit) []Refusal {
	var refusals []Refusal
	for _, bad := range misfits[:min(len(misfits), maxRefusals)] {
		written, _ := manifest.Lookup(object, bad.field)
		refusal := Refusal{Field: bad.field, Reason: WrongType, Value: scalarOf(written), Detail: bad.detail()}
		refusals = append(refusals, withoutSecrets(object, refusal))
	}
	// The validators walk maps in no order.
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	for _, err := range errs[:min(len(errs), maxRefusals)] {
		refusals = append(refusals, refusalOf(object, err))
	}
	return refusals
}

// tidy sorts refusals, and leaves one for each cause.
func tidy(object manifest.Object, refusals []Refusal) []Refusal {
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return cmp.Compare(a.Field, b.Field) })
	var kept []Refusal
	for _, refusal := range refusals {
		isRepeat := slices.ContainsFunc(kept, func(earlier Refusal) bool { return repeats(refusal, earlier) })
		if !isRepeat && !isOfRefusedVolume(object, refusal, refusals) && !isOfMissingSelector(object, refusal) {
			kept = append(kept, refusal)
		}
	}
	return kept
}

// repeats reports whether a refusal adds nothing to an earlier one. A map or list may break several rules at once.
func repeats(refusal, earlier Refusal) bool {
	isScalar := refusal.Value != nil || earlier.Reason != Invalid
	return refusal.Field == earlier.Field && (isScalar || refusal.Detail == earlier.Detail)
}

// isOfMissingSelector reports whether a pod's labels fail to match only because there is no selector to match.
func isOfMissingSelector(object manifest.Object, refusal Refusal) bool {
	isMismatch := refusal.Field == "/spec/template/metadata/labels" && refusal.Value == nil
	return isMismatch && object.GroupKind().Group == "apps" && manifest.Get(object, "spec", "selector") == nil
}

// isOfRefusedVolume reports whether a mount's volume is not found only because the server has refused that volume.
func isOfRefusedVolume(object manifest.Object, refusal Refusal, all []Refusal) bool {
	if refusal.Reason != NotFound {
		return false
	}
	return slices.ContainsFunc(all, func(other Refusal) bool {
		keys := manifest.Keys(other.Field)
		at := slices.Index(keys, "volumes")
		if at < 0 || at+1 == len(keys) {
			return false
		}
		name, _ := manifest.Lookup(object, manifest.Pointer(keys[:at+2]...)+"/name")
		isOfName := len(keys) == at+3 && keys[at+2] == "name"
		return scalarOf(name) == refusal.Value || isOfName && other.Reason != Duplicate
	})
}
