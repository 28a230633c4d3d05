package apiserver

import (
	stdjson "encoding/json"
	"errors"
	"slices"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	apiregistration "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	// These give the scheme each group's types, defaults, conversions and declarative validation.
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/certificates/install"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var scheme = legacyscheme.Scheme

// kube-apiserver is three servers in one. The other two have schemes of their own there, and share this one here.
func init() {
	apiextensions.Install(scheme)
	apiregistration.Install(scheme)
}

func kindOf(object manifest.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(object.APIVersion(), object.Kind())
}

// misfit is a value that the Go type of its field cannot hold.
type misfit struct {
	field string
	err   error
}

// detail says what the field can hold.
func (m misfit) detail() string {
	if mistyped, ok := errors.AsType[*stdjson.UnmarshalTypeError](m.err); ok {
		return "must fit into " + mistyped.Type.Kind().String()
	}
	return m.err.Error()
}

// decode returns a built-in object as validation sees it: defaulted, and in the internal version.
// It leaves out the values that do not fit, and returns them.
func decode(object manifest.Object) (runtime.Object, []misfit, error) {
	kind := kindOf(object)
	empty, err := scheme.New(kind)
	if err != nil {
		return nil, nil, err
	}
	versioned, misfits, err := decodeInto(empty, object)
	if err != nil {
		return nil, nil, err
	}
	scheme.Default(versioned)
	internal, err := scheme.ConvertToVersion(versioned, kind.GroupKind().WithVersion(runtime.APIVersionInternal).GroupVersion())
	return internal, misfits, err
}

// decodeInto returns a copy of empty that holds all of an object that fits, and the values that do not.
func decodeInto(empty runtime.Object, object manifest.Map) (runtime.Object, []misfit, error) {
	unmarshal := func(value any) (runtime.Object, error) {
		typed := empty.DeepCopyObject()
		// A vast exponent may as well be a commit's hash. Only if its field is a quantity does a word not fit there.
		if holdsVast(value) {
			if err := json.Unmarshal(manifest.JSON(manifest.Transform(value, wordForVast)), empty.DeepCopyObject()); err != nil {
				return typed, err
			}
		}
		return typed, json.Unmarshal(manifest.JSON(value), typed)
	}
	if typed, err := unmarshal(object); err == nil {
		return typed, nil, nil
	}
	misfits := findMisfits(object, "", func(value any) error {
		_, err := unmarshal(value)
		return err
	})
	for _, bad := range misfits {
		object = without(object, bad.field)
	}
	typed, err := unmarshal(object)
	return typed, misfits, err
}

func holdsVast(value any) bool {
	switch value := value.(type) {
	case manifest.Map:
		for _, entry := range value {
			if holdsVast(entry) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, holdsVast)
	case string:
		return quantity.IsVast(value)
	}
	return false
}

func wordForVast(leaf any) any {
	if holdsVast(leaf) {
		return "word"
	}
	return leaf
}

// without returns an object without a value. An item of a list becomes null, so that the indices of the others hold.
func without(object manifest.Map, pointer string) manifest.Map {
	parent, _ := manifest.Lookup(object, manifest.Parent(pointer))
	if _, inList := parent.([]any); inList {
		return manifest.Set(object, pointer, nil)
	}
	return manifest.Remove(object, pointer)
}

// findMisfits narrows a failure to decode down to the values at fault, as the decoder's error has no exact path.
// try decodes an object that has nothing but its argument, at pointer.
func findMisfits(value any, pointer string, try func(any) error) []misfit {
	err := try(value)
	if err == nil {
		return nil
	}
	var misfits []misfit
	switch value := value.(type) {
	case manifest.Map:
		if try(manifest.Map{}) != nil {
			break
		}
		for _, key := range manifest.SortedKeys(value) {
			tryEntry := func(entry any) error { return try(manifest.Map{key: entry}) }
			misfits = append(misfits, findMisfits(value[key], pointer+manifest.Pointer(key), tryEntry)...)
		}
	case []any:
		if try([]any{}) != nil {
			break
		}
		tryItem := func(item any) error { return try([]any{item}) }
		for i, item := range value {
			misfits = append(misfits, findMisfits(item, manifest.Index(pointer, i), tryItem)...)
		}
	}
	if len(misfits) == 0 {
		return []misfit{{pointer, err}}
	}
	return misfits
}

// encode returns an internal object in the version of kind.
func encode(internal runtime.Object, kind schema.GroupVersionKind) (manifest.Object, error) {
	versioned, err := scheme.ConvertToVersion(internal, kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(versioned)
	if err != nil {
		return nil, err
	}
	object, _ := manifest.Normalize(fields).(manifest.Map)
	return object, nil
}
