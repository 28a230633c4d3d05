package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// excuseOmission says where else the fields that a manifest leaves out may come from: an object that it is applied
// over, or a webhook.
func (t *trial) excuseOmission(refusal *Refusal) {
	possible, evident := t.isPatch()
	if possible {
		refusal.Doubts = append(refusal.Doubts, doubt.ExistsAlready.Of(t.object.Resource().Label()))
		refusal.OfPatch = evident
	} else if webhook := t.cluster.MutatingWebhook(t.object.Body.GroupKind()); webhook != "" {
		refusal.Doubts = append(refusal.Doubts, doubt.WebhookFillsIn.Of(webhook))
	}
}

// isPatch reports whether a manifest that lacks something may be meant to change only a part of an existing object.
func (t *trial) isPatch() (possible, evident bool) {
	body := t.object.Body
	if t.object.Timing.Hook || body.Name() == "" || t.app.Replaces(body) {
		return false, false
	}
	namespace := t.object.Namespace
	looksLikeOne := hasOnlyMetadata(body) ||
		catalogue.IsSystemNamespace(namespace) && namespace != "default" ||
		t.app.HasOptionFor(body, "Validate=false")
	if !t.app.AppliesServerSide(body) {
		return looksLikeOne || onlyResizes(body) || t.app.IsUnreached(), false
	}
	asksItself := argocd.HasItem(body, argocd.SyncOptionsAnnotation, "ServerSideApply=true")
	return looksLikeOne || asksItself || slices.ContainsFunc(t.admission.Refusals, t.omitsWholeField), looksLikeOne
}

func hasOnlyMetadata(body manifest.Object) bool {
	return !slices.ContainsFunc(manifest.SortedKeys(body), func(key string) bool {
		return key != "apiVersion" && key != "kind" && key != "metadata"
	})
}

// onlyResizes reports whether a claim states nothing but its size, which is how one that a controller made is expanded.
func onlyResizes(body manifest.Object) bool {
	spec := manifest.MapAt(body, "spec")
	return body.Kind() == "PersistentVolumeClaim" && len(spec) == 1 && spec["resources"] != nil
}

// omitsWholeField reports whether a refusal is for a field at the top of the object or of its spec, or in a block there
// that the manifest lacks too. A whole manifest seldom does that, and a patch nearly always.
func (t *trial) omitsWholeField(refusal apiserver.Refusal) bool {
	keys := manifest.Keys(refusal.Field)
	return refusal.Omission && !manifest.Has(t.object.Body, manifest.Pointer(keys[:min(len(keys), 2)]...))
}

// withOneForPatch keeps one of the refusals that a manifest's being a patch would explain, as that is their one cause.
func withOneForPatch(refusals []Refusal) []Refusal {
	isExcused := func(refusal Refusal) bool {
		return slices.ContainsFunc(refusal.Doubts, func(d doubt.Doubt) bool { return d.Kind == doubt.ExistsAlready })
	}
	first := slices.IndexFunc(refusals, func(refusal Refusal) bool { return isExcused(refusal) && refusal.Omission })
	if first < 0 {
		return refusals
	}
	kept := refusals[first]
	return append(slices.DeleteFunc(refusals, isExcused), kept)
}
