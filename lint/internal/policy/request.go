package policy

import "github.com/synclint/synclint/lint/internal/manifest"

// Request asks the API server to create or update an object.
type Request struct {
	// Object has its defaults, and its namespace if it lives in one.
	Object
	// Old is the object as it is stored, and nil for a create.
	Old *Object
	// Resource is the plural by which rules name the kind.
	Resource string
	// Namespace is nil for a cluster-scoped kind.
	Namespace *Namespace
}

// Operation returns CREATE or UPDATE.
func (r Request) Operation() string {
	if r.Old != nil {
		return "UPDATE"
	}
	return "CREATE"
}

// Cluster is what the repository puts on a cluster.
type Cluster interface {
	// Objects returns those of a kind in a namespace, which is "" for a cluster-scoped kind.
	Objects(kind manifest.GroupKind, namespace string) []Object
}

// Namespace is what is known of the namespace of a request.
type Namespace struct {
	// Object is the Namespace. If it is not Shown, it holds only what every namespace has.
	Object
	Shown bool
}

// NameLabel is the label that the API server gives every namespace.
const NameLabel = "kubernetes.io/metadata.name"

// NewNamespace returns a namespace that the repository shows, as the API server holds it.
func NewNamespace(declared Object) *Namespace {
	declared.Body = manifest.Merge(declared.Body, manifest.Map{
		"metadata": manifest.Map{"labels": manifest.Map{NameLabel: declared.Body.Name()}},
		"spec":     manifest.Map{"finalizers": []any{"kubernetes"}},
		"status":   manifest.Map{"phase": "Active"},
	})
	return &Namespace{Object: declared.WithAssignedMetadata(), Shown: true}
}

// UnseenNamespace returns a namespace of which only the name is known.
func UnseenNamespace(name string) *Namespace {
	body := manifest.Object{"apiVersion": "v1", "kind": manifest.Namespace.Kind, "metadata": manifest.Map{"name": name}}
	namespace := NewNamespace(Object{Body: body})
	namespace.Shown = false
	return namespace
}

// UnnamedNamespace returns a namespace whose name is a placeholder.
func UnnamedNamespace(placeholder string) *Namespace {
	namespace := UnseenNamespace(placeholder)
	for _, field := range []string{"/metadata/name", manifest.Pointer("metadata", "labels", NameLabel)} {
		namespace.Object = namespace.WithUnknown(field, namespace.Missing())
	}
	return namespace
}

// Missing returns what is missing if the namespace is not Shown.
func (n *Namespace) Missing() Missing { return Missing{Kind: MissingNamespace, Name: n.Body.Name()} }

// Kinds that several engines treat specially.
var (
	Pod   = manifest.GroupKind{Kind: "Pod"}
	Claim = manifest.GroupKind{Kind: "PersistentVolumeClaim"}
)
