package apiserver

import (
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

const originCustomName = "synclint:custom-name"

// createMetadata validates the metadata of an object that has no Go type here, and returns it as the server fills it.
// hasCRD is set if a CRD is known to define the kind. Other servers allow names such as system:masters.
func createMetadata(object manifest.Object, hasCRD bool) (manifest.Map, field.ErrorList, []misfit, error) {
	decoded, misfits, err := decodeInto(&metav1.PartialObjectMetadata{}, manifest.Map{"metadata": object["metadata"]})
	if err != nil {
		return nil, nil, nil, err
	}
	metadata := &decoded.(*metav1.PartialObjectMetadata).ObjectMeta
	isNamespaced := metadata.Namespace != ""
	fillMetadata(metadata, isNamespaced)

	path := field.NewPath("metadata")
	validName := isPathSegment
	if hasCRD {
		validName = validation.NameIsDNSSubdomain
	}
	errs := validation.ValidateObjectMeta(metadata, isNamespaced, validName, path)
	if mayHaveCRD := !hasCRD && !builtin.IsGroup(object.GroupKind().Group); mayHaveCRD && metadata.Name != "" {
		for _, detail := range validation.NameIsDNSSubdomain(metadata.Name, false) {
			errs = append(errs, field.Invalid(path.Child("name"), metadata.Name, detail).WithOrigin(originCustomName))
		}
	}
	filled, err := runtime.DefaultUnstructuredConverter.ToUnstructured(metadata)
	return filled, errs, misfits, err
}

func isPathSegment(name string, prefix bool) []string {
	if prefix {
		return content.IsPathSegmentPrefix(name)
	}
	return content.IsPathSegmentName(name)
}

// Essence returns a CRD or custom resource with only the metadata that the validation of its other fields can read. A
// schema and its rules see the name and generateName alone.
func Essence(object manifest.Object) manifest.Object {
	essence := manifest.Remove(object, "/metadata")
	const approval = "/metadata/annotations/api-approved.kubernetes.io"
	for _, field := range []string{"/metadata/name", "/metadata/generateName", approval} {
		if value, exists := manifest.Lookup(object, field); exists {
			essence = manifest.Set(essence, field, value)
		}
	}
	return essence
}

// AllowsMetadata reports whether nothing is wrong with the metadata of a CRD or custom resource.
func AllowsMetadata(object manifest.Object) bool {
	_, errs, misfits, err := createMetadata(object, true)
	return err == nil && len(errs)+len(misfits) == 0
}

// AllowsMarks reports whether the values of an object's labels are valid, and its annotations are not too large.
func AllowsMarks(object manifest.Object) bool {
	for _, value := range manifest.StringMap(object, "metadata", "labels") {
		if len(content.IsLabelValue(value)) > 0 {
			return false
		}
	}
	return validation.ValidateAnnotationsSize(manifest.StringMap(object, "metadata", "annotations")) == nil
}
