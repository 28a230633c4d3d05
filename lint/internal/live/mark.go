package live

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// mark is the annotation or label by which Argo CD tracks an exported object. It is zero if there is none.
type mark struct {
	// instance is the Application's name, after its namespace and "_" if that is not Argo CD's own.
	instance string
	field    string
}

var trackingField = annotationField(argocd.TrackingAnnotation)

func annotationField(key string) string { return manifest.Pointer("metadata", "annotations", key) }
func labelField(key string) string      { return manifest.Pointer("metadata", "labels", key) }

func instancesOf(app *fleet.App) []string {
	return []string{app.Name(), app.Namespace + "_" + app.Name()}
}

func (m mark) names(app *fleet.App) bool { return slices.Contains(instancesOf(app), m.instance) }

// annotatedMark reads the tracking annotation. As in Argo CD, one that was copied from another object does not count.
func annotatedMark(live manifest.Object) mark {
	instance, id, _ := strings.Cut(live.Annotation(argocd.TrackingAnnotation), ":")
	kind, place, _ := strings.Cut(id, ":")
	namespace, name, _ := strings.Cut(place, "/")
	isOwnKind := kind == live.GroupKind().Group+"/"+live.Kind()
	isOwnName := name == live.Name() && (namespace == live.Namespace() || live.Namespace() == "")
	if !isOwnKind || !isOwnName {
		return mark{}
	}
	return mark{instance, trackingField}
}

// mayTrackBy reports whether a label may be the one by which an Application's Argo CD tracks a live object. The
// repository often does not show that setting, so without the annotation the usual keys count too.
func mayTrackBy(app *fleet.App, key string, live manifest.Object) bool {
	settings := app.Installation.Settings
	configured, _ := settings.Tracking()
	isShown := settings.Seen[argocd.MainConfigMap] && settings.VersionKnown
	isUsual := strings.HasSuffix(key, "/instance")
	return live.GroupKind() != manifest.CRD && (key == configured || isUsual && !isShown)
}

// markOf returns the mark of a live object. A label counts only if it names an Application, as charts set one too.
func (o owners) markOf(live manifest.Object) mark {
	if annotated := annotatedMark(live); annotated.instance != "" {
		return annotated
	}
	labels := manifest.StringMap(live, "metadata", "labels")
	// Argo CD's own key sorts after the one that charts use.
	for _, key := range slices.Backward(manifest.SortedKeys(labels)) {
		if slices.ContainsFunc(o[labels[key]], func(app *fleet.App) bool { return mayTrackBy(app, key, live) }) {
			return mark{labels[key], labelField(key)}
		}
	}
	return mark{}
}

// isForeignTo reports whether the mark gives an object to another Application than the one that renders it.
func (m mark) isForeignTo(object *fleet.Object) bool {
	declared, _ := manifest.Lookup(object.Body, m.field)
	isKnownName := !object.Owner.StandIn.Exists()
	return m.instance != "" && isKnownName && !m.names(object.Owner) && declared != m.instance
}

// target returns a manifest as Argo CD compares it with a live object. The marks are taken from that object where they
// can be, so that a tracking method which the repository does not show makes no difference.
func target(object *fleet.Object, live *exported) manifest.Object {
	app := object.Owner
	body := diff.Target(object.Body, app.Installation.Settings)
	body = manifest.Remove(body, "/metadata/namespace")
	if live.key.Namespace != "" {
		body = manifest.Set(body, "/metadata/namespace", live.key.Namespace)
	}
	for _, key := range []string{argocd.TrackingAnnotation, argocd.InstallationAnnotation} {
		if value := live.body.Annotation(key); value != "" {
			body = manifest.Set(body, annotationField(key), value)
		}
	}
	for key, value := range manifest.StringMap(live.body, "metadata", "labels") {
		if (mark{instance: value}).names(app) && mayTrackBy(app, key, live.body) {
			body = manifest.Set(body, labelField(key), value)
		}
	}
	if live.mark.isForeignTo(object) {
		written, _ := manifest.Lookup(live.body, live.mark.field)
		own := app.Instance(app.Installation.Settings.Namespace)
		return manifest.Set(body, live.mark.field, own+strings.TrimPrefix(manifest.Text(written), live.mark.instance))
	}
	lost := diff.LastApplied(live.body).Annotation(argocd.TrackingAnnotation)
	if live.mark.instance == "" && lost != "" {
		body = manifest.Set(body, trackingField, lost)
	}
	return body
}
