package fleet

import (
	"cmp"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// AsApplied returns the object with the namespace and the tracking mark that Argo CD gives it.
func (o *Object) AsApplied() manifest.Object {
	body := o.Body
	if o.Owner != nil && o.Namespace != "" {
		body = manifest.Set(body, "/metadata/namespace", o.Namespace)
	}
	for pointer, mark := range o.Marks() {
		body = manifest.Set(body, pointer, mark)
	}
	return body
}

// maxLabelValue is the length of the longest label value.
const maxLabelValue = 63

// Marks returns the label and the annotation by which Argo CD tracks the object, by their pointers.
func (o *Object) Marks() map[string]string {
	app, key := o.Owner, o.Resource()
	if app == nil || key.GroupKind == manifest.CRD {
		return nil
	}
	marks := map[string]string{}
	settings := app.Installation.Settings
	instance := app.Instance(settings.Namespace)
	label, annotates := settings.Tracking()
	if annotates {
		namespace := cmp.Or(key.Namespace, app.Destination().Namespace)
		id := instance + ":" + key.Group + "/" + key.Kind + ":" + namespace + "/" + key.Name
		marks[manifest.Pointer("metadata", "annotations", argocd.TrackingAnnotation)] = id
	}
	// Beside the annotation the label only informs, and Argo CD cuts it to size.
	if annotates && len(instance) > maxLabelValue {
		instance = strings.TrimRight(instance[:maxLabelValue], "-_.")
	}
	if label != "" {
		marks[manifest.Pointer("metadata", "labels", label)] = instance
	}
	return marks
}

// MadeUp returns the pointers of the values that come from a stand-in's parameters, or from one that it lacks.
func (o *Object) MadeUp() []string {
	if o.Owner == nil || !o.Owner.StandIn.Exists() {
		return nil
	}
	return manifest.Texts(o.AsApplied(), func(text string) bool {
		text = strings.ToLower(text)
		return strings.Contains(text, output.StandInValue) || strings.Contains(text, "<no value>")
	})
}

// MayHaveAnnotationBytes is a quick test for whether AnnotationBytes could reach a figure.
func (o *Object) MayHaveAnnotationBytes(least int) bool {
	if o.Head.Size == 0 || o.Owner == nil {
		return true
	}
	// The marks quote the object's name and those around it, and each annotation counts twice. JSON makes at most six
	// bytes of one.
	app := o.Owner
	label, _ := app.Installation.Settings.Tracking()
	around := len(o.Namespace) + len(app.Name()) + len(app.Namespace) + len(app.Destination().Namespace) + len(label)
	const fixedText = 1000
	return 2*(o.Head.Size+6*(len(o.Head.APIVersion+o.Head.Kind+o.Resource().Name)+2*around))+fixedText >= least
}

// AnnotationBytes returns the size of the object's annotations under client-side apply, which stores the whole
// manifest in one. For a presumed object it is the catalogue's figure.
func (o *Object) AnnotationBytes() int {
	if o.Presumption != nil {
		return o.Presumption.Bytes
	}
	const lastApplied = argocd.LastAppliedAnnotation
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
