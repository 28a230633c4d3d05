package diff

import (
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Apply is a sync's write to an object that exists. Unlike a diff, it normalises nothing.
type Apply struct {
	// Last is the manifest that was applied before, and Live what the cluster made of it.
	Last, Live manifest.Object
	Desired    manifest.Object
	// Schema is a custom resource's, and may be nil.
	Schema *schema.Schema
}

// ClientSide returns the object that kubectl's three-way patch asks the server to store.
func (a Apply) ClientSide() (manifest.Object, error) {
	patched, err := a.patch(manifest.JSON(a.Last), manifest.JSON(a.Desired), manifest.JSON(a.Live))
	if err != nil {
		return nil, err
	}
	value, err := manifest.FromJSON(patched)
	object, _ := value.(manifest.Map)
	return object, err
}

func (a Apply) patch(last, desired, live []byte) ([]byte, error) {
	goType, isTyped := builtin.NewTyped(a.Desired.APIVersion(), a.Desired.Kind())
	if !isTyped {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(last, desired, live)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(live, patch)
	}
	strategies, err := strategicpatch.NewPatchMetaFromStruct(goType)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(last, desired, live, strategies, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, strategies)
}

// ServerSide returns the object that a server-side apply makes. Argo CD owns the fields of Last, and nobody the
// defaults, so those stay.
func (a Apply) ServerSide() (manifest.Object, error) {
	c := &comparison{Sides: Sides{Schema: a.Schema}, typed: builtin.IsTyped(a.Desired.APIVersion(), a.Desired.Kind())}
	var values []*typed.TypedValue
	for _, object := range []manifest.Object{a.Last, a.Live, a.Desired} {
		value, err := c.toTyped(object)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	owned, err := values[0].ToFieldSet()
	if err != nil {
		return nil, err
	}
	version := fieldpath.APIVersion(a.Desired.APIVersion())
	managers := fieldpath.ManagedFields{argocd.FieldManager: fieldpath.NewVersionedSet(owned, version, true)}
	return applyAsArgoCD(values[1], values[2], version, managers)
}

func applyAsArgoCD(
	live, desired *typed.TypedValue, version fieldpath.APIVersion, managers fieldpath.ManagedFields,
) (manifest.Map, error) {
	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	merged, _, err := updater.Apply(live, desired, version, managers, argocd.FieldManager, true)
	if err != nil {
		return nil, err
	}
	return untyped(merged), nil
}

func untyped(value *typed.TypedValue) manifest.Map {
	object, _ := manifest.Normalize(value.AsValue().Unstructured()).(manifest.Map)
	return object
}

// oneVersion converts between versions of which there is only one.
type oneVersion struct{}

func (oneVersion) Convert(value *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return value, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }
