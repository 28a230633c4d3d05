package plan

import (
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var (
	claim        = manifest.GroupKind{Kind: "PersistentVolumeClaim"}
	storageClass = manifest.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
)

// reference is a field that names an object without which its own cannot become healthy.
type reference struct {
	to    fleet.Key
	field string
	doubt string
}

func references(object *fleet.Object) []reference {
	var found []reference
	for _, named := range catalogue.References(object.Body) {
		need := reference{to: fleet.Key{GroupKind: named.Kind, Name: named.Name}, field: named.Field}
		if !named.ClusterScoped {
			need.to.Namespace = object.Namespace
		}
		if named.Unmounted {
			need.doubt = "if a container mounts that volume"
		}
		found = append(found, need)
	}
	return found
}

// made returns what exists once an object has been applied and acted on: itself first.
func made(object *fleet.Object) []fleet.Key {
	keys := []fleet.Key{object.Key()}
	for _, other := range catalogue.Makes(object.Body) {
		keys = append(keys, fleet.Key{GroupKind: other.Kind, Namespace: object.Namespace, Name: other.Name})
	}
	return keys
}
