package admissionpolicy

import (
	"context"
	"errors"

	"github.com/google/cel-go/common/types/ref"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
)

func patchOf(mutation registration.Mutation) (expression.Role, string) {
	switch {
	case mutation.PatchType == registration.PatchTypeJSONPatch && mutation.JSONPatch != nil:
		return expression.JSONPatch, mutation.JSONPatch.Expression
	case mutation.PatchType == registration.PatchTypeApplyConfiguration && mutation.ApplyConfiguration != nil:
		return expression.ApplyConfiguration, mutation.ApplyConfiguration.Expression
	}
	return expression.JSONPatch, "" // It does not compile.
}

// apply hands the value of a mutation's expression to the server's patcher.
func apply(
	kind registration.PatchType, value ref.Val, request policy.Request, server Server,
) (manifest.Object, []policy.Missing, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(manifest.JSON(manifest.Map(request.Body))); err != nil {
		return nil, nil, err
	}
	gvk := object.GroupVersionKind()
	// Only the expression would read the rest, and it has been evaluated.
	var resource schema.GroupVersionResource
	attributes := admission.NewAttributesRecord(object, nil, gvk, "", "", resource, "", admission.Create, nil, false, nil)
	patchRequest := patch.Request{
		VersionedAttributes: &admission.VersionedAttributes{
			Attributes:      attributes,
			VersionedKind:   gvk,
			VersionedObject: admission.NewLazyObject(object),
		},
		ObjectInterfaces: admission.NewObjectInterfacesFromScheme(runtime.NewScheme()),
	}
	patcher := patch.NewJSONPatcher(evaluated{value})
	if kind == registration.PatchTypeApplyConfiguration {
		patcher = patch.NewApplyConfigurationPatcher(evaluated{value})
		patchRequest.TypeConverter = server.Types(request.Body)
		if patchRequest.TypeConverter == nil {
			return nil, []policy.Missing{{Kind: policy.MissingSchema, Name: request.Body.Kind()}}, nil
		}
		// A placeholder may not have its field's type.
		if _, err := patchRequest.TypeConverter.ObjectToTyped(object, typed.AllowDuplicates); err != nil {
			return nil, []policy.Missing{{Kind: policy.MissingValue}}, nil //nolint:nilerr // It is no fault of the policy.
		}
	}
	result, err := patcher.Patch(context.Background(), patchRequest, expression.Budget)
	if err != nil && request.Body.GroupKind() == manifest.Secret {
		err = errors.New("the patch does not apply") // The patcher's own message may quote the object.
	}
	if err != nil {
		return nil, nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(result)
	patched, _ := manifest.Normalize(content).(manifest.Map)
	return patched, nil, err
}

// evaluated gives a patcher a value in place of an expression.
type evaluated struct{ value ref.Val }

func (e evaluated) CompilationErrors() []error { return nil }

func (e evaluated) ForInput(
	_ context.Context, _ *admission.VersionedAttributes, _ *admissionv1.AdmissionRequest,
	_ plugin.OptionalVariableBindings, _ *corev1.Namespace, budget int64,
) (plugin.EvaluationResult, int64, error) {
	return plugin.EvaluationResult{EvalResult: e.value}, budget, nil
}
