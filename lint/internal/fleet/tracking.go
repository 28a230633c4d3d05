package fleet

import (
	"cmp"
	"fmt"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Tracked returns an object with the marks by which Argo CD knows it for the Application's. A CRD gets none.
func (a *App) Tracked(object manifest.Object) manifest.Object {
	kind := object.GroupKind()
	if kind == manifest.CRD {
		return object
	}
	settings := a.Installation.Settings
	instance := a.Instance(settings.Namespace)
	label, annotates := settings.Tracking()
	if label != "" {
		object = manifest.Set(object, manifest.Pointer("metadata", "labels", label), instance)
	}
	if annotates {
		namespace := cmp.Or(object.Namespace(), a.Destination().Namespace)
		id := fmt.Sprintf("%s:%s/%s:%s/%s", instance, kind.Group, kind.Kind, namespace, object.Name())
		object = manifest.Set(object, manifest.Pointer("metadata", "annotations", argocd.TrackingAnnotation), id)
	}
	return object
}
