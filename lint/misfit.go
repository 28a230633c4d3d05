package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// MisfitKind is a way in which a field does not fit its kind's schema.
type MisfitKind string

// The kinds of misfit.
const (
	UnknownField MisfitKind = "unknown-field"
	WrongType    MisfitKind = "wrong-type"
	// NullValue and RepeatedKey are listed only where they are refused.
	NullValue   MisfitKind = "null-value"
	RepeatedKey MisfitKind = "repeated-key"
)

// Misfit is a field that does not fit its kind's schema.
type Misfit struct {
	Kind   MisfitKind
	Object *Object
	Field  string
	// Detail is the key that was probably meant, the type that is wanted, or the list key that is repeated.
	Detail string
	// Effect is what comes of it. Where that is OutOfSync, there is a Drift for the field too.
	Effect Effect
	// Doubt names the schema, if the repository does not show that the cluster has that one.
	Doubt string
}

// Misfits returns the fields that the API server will prune or refuse, in roots too.
func (r *Repository) Misfits() []Misfit { return r.predicted().misfits }

func (r *Repository) misfit(object *Object, verdict *diff.Verdict, fault cluster.Fault) (m Misfit, matters bool) {
	m = Misfit{Kind: UnknownField, Object: object, Field: fault.Field, Detail: fault.Detail, Effect: NoEffect}
	switch {
	case object.Application == nil:
	case object.ApplyMode() == ServerSideApply:
		m.Effect = SyncFails
	case verdict.Mode != diff.ClientSide && !object.Hook:
		m.Effect = AppError
	case slices.ContainsFunc(verdict.Causes, func(c diff.Cause) bool { return c.Kind == cluster.Pruned && c.Field == fault.Field && !c.Ignored }):
		m.Effect = OutOfSync
	}
	switch basis := verdict.Basis; {
	case manifest.Within(fault.Field, "/metadata"):
	case basis.Product != "":
		m.Doubt = fmt.Sprintf("going by the schema of %s %s", basis.Product, versionRange(basis.Candidates[0].From, basis.Candidates[len(basis.Candidates)-1].To))
	case basis.Foreign:
		m.Doubt = "going by the CRD that " + ownerOf(basis) + " renders for another cluster"
	}
	switch fault.Kind {
	case cluster.WrongType:
		m.Kind, m.Effect = WrongType, SyncFails
	case cluster.NullValue:
		m.Kind = NullValue
		return m, m.Effect == SyncFails || m.Effect == AppError && verdict.Mode == diff.ServerSide
	case cluster.RepeatedKey:
		if m.Kind = RepeatedKey; !verdict.Basis.Typed {
			m.Effect = SyncFails
		}
		return m, m.Effect != NoEffect
	}
	return m, true
}

// Unserved says why the cluster does not serve the object's apiVersion and kind, and what to write instead. It is empty
// if the cluster does, or may. Doubt says what the answer depends on that the repository does not show.
func (o *Object) Unserved() (why, instead, doubt string) {
	body, r := o.object.Body, o.repository
	apiVersion, stable := body.APIVersion(), builtin.StableVersion(o.Kind)
	if apiVersion == "" {
		return "it has no apiVersion", stable, ""
	}
	if removed := builtin.RemovedIn(apiVersion, o.Kind); removed > 0 {
		version, err := semver.NewVersion(r.config.settings.KubernetesVersion)
		if err != nil {
			version, doubt = semver.MustParse(fleet.AssumedKubernetes), fmt.Sprintf("unless the cluster is older than 1.%d", removed)
		}
		if version.Minor() < uint64(removed) {
			return "", "", ""
		}
		return fmt.Sprintf("Kubernetes 1.%d removed it", removed), stable, doubt
	}
	if o.Application == nil || builtin.Schema(apiVersion, o.Kind) != nil {
		return "", "", ""
	}
	switch basis := r.clusters().Basis(cluster.SiteOf(o.Application.app), body); {
	case len(basis.Served) > 0 && basis.Product != "":
		return "its CRD serves only " + nameList(basis.Served), o.Group + "/" + basis.Served[0], "going by the CRDs of " + basis.Product
	case len(basis.Served) > 0 && !basis.Foreign:
		return "its CRD serves only " + nameList(basis.Served), o.Group + "/" + basis.Served[0], ""
	// A CRD's group must have a dot. OpenShift once served its kinds in the core group too, and its tools still accept that.
	case !strings.Contains(o.Group, ".") && (o.Group != "" || stable != ""), builtin.IsGroup(o.Group) && stable != "" && len(r.fleet.Definitions(body.GroupKind())) == 0:
		return "Kubernetes has no such kind in that API version", stable, ""
	case o.Group == "":
		return "Kubernetes has no such kind in that API version", "", "unless the cluster is an OpenShift that still accepts it"
	}
	return "", "", ""
}

// AnnotationsExceed reports whether the object's annotations have more bytes than limit under client-side apply, which
// stores the whole manifest in one, and if so how many. For a presumed object it goes by the catalogue's figure.
func (o *Object) AnnotationsExceed(limit int) (size int, exceeds bool) {
	// One byte of a render is at most six of JSON, and an annotation counts twice. Most renders are small.
	if rendered := o.object.Render; o.presumed == nil && rendered != nil && rendered.Size > 0 && 12*rendered.Size < limit/2 {
		return 0, false
	}
	if size = o.annotationBytes(); size <= limit {
		return 0, false
	}
	return size, true
}

func (o *Object) annotationBytes() int {
	if o.presumed != nil {
		return o.presumed.Bytes
	}
	const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	body := manifest.Remove(o.asApplied(), manifest.Pointer("metadata", "annotations", lastApplied))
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

// asApplied returns the object with the namespace and the tracking mark that Argo CD gives it.
func (o *Object) asApplied() manifest.Map {
	body := o.Body
	if o.Application == nil || o.object.Body.GroupKind() == manifest.CRD {
		return body
	}
	if o.Namespace != "" {
		body = manifest.Set(body, "/metadata/namespace", o.Namespace)
	}
	app := o.Application.app
	settings := app.Installation.Settings
	label, annotates := settings.Tracking()
	instance := app.Instance(settings.Namespace)
	if label != "" {
		body = manifest.Set(body, manifest.Pointer("metadata", "labels", label), instance)
	}
	if annotates {
		id := instance + ":" + o.Group + "/" + o.Kind + ":" + cmp.Or(o.Namespace, app.Destination().Namespace) + "/" + o.Name
		body = manifest.Set(body, manifest.Pointer("metadata", "annotations", "argocd.argoproj.io/tracking-id"), id)
	}
	return body
}
