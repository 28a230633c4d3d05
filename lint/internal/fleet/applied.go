package fleet

import (
	"cmp"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// AsApplied returns the object with the namespace and the tracking mark that Argo CD gives it.
func (o *Object) AsApplied() manifest.Object {
	body, app, key := o.Body, o.Owner, o.Resource()
	if app == nil || key.GroupKind == manifest.CRD {
		return body
	}
	if key.Namespace != "" {
		body = manifest.Set(body, "/metadata/namespace", key.Namespace)
	}
	settings := app.Installation.Settings
	instance := app.Instance(settings.Namespace)
	label, annotates := settings.Tracking()
	if label != "" {
		body = manifest.Set(body, manifest.Pointer("metadata", "labels", label), instance)
	}
	if annotates {
		namespace := cmp.Or(key.Namespace, app.Destination().Namespace)
		id := instance + ":" + key.Group + "/" + key.Kind + ":" + namespace + "/" + key.Name
		body = manifest.Set(body, manifest.Pointer("metadata", "annotations", argocd.TrackingAnnotation), id)
	}
	return body
}

// AnnotationBytes returns the size of the object's annotations under client-side apply, which stores the whole
// manifest in one. For a presumed object it is the catalogue's figure.
func (o *Object) AnnotationBytes() int {
	if o.Presumption != nil {
		return o.Presumption.Bytes
	}
	const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	body := manifest.Remove(o.AsApplied(), manifest.Pointer("metadata", "annotations", lastApplied))
	size := len(lastApplied) + manifest.JSONSize(body) + len("\n")
	annotations := manifest.MapAt(body, "metadata", "annotations")
	if annotations == nil {
		size += len(`"annotations":{},`)
	}
	for key, value := range annotations {
		size += len(key) + len(manifest.Text(value))
	}
	return size
}
