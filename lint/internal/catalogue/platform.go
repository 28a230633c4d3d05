package catalogue

import (
	_ "embed" // For platforms.yaml.
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

//go:embed platforms.yaml
var platformsYAML []byte

var platforms = lazyYAML[struct {
	Preinstalled         kindList            `yaml:"preinstalled"`
	OpenShift            kindList            `yaml:"openshift"`
	Namespaces           []string            `yaml:"namespaces"`
	NamespacePrefixes    []string            `yaml:"namespacePrefixes"`
	WaitForFirstConsumer []string            `yaml:"waitForFirstConsumer"`
	ClusterScoped        kindList            `yaml:"clusterScoped"`
	CustomaryNamespaces  []string            `yaml:"customaryNamespaces"`
	Existing             []existing          `yaml:"existing"`
	AssignedToPods       map[string]assigned `yaml:"assignedToPods"`
}](platformsYAML)

type assigned struct {
	Pod       []string `yaml:"pod"`
	Container []string `yaml:"container"`
}

type existing struct {
	Kind      string   `yaml:"kind"`
	Namespace string   `yaml:"namespace"`
	Names     []string `yaml:"names"`
}

// ExistsAtFirst reports whether an object is there before Argo CD has synced anything. isControlPlane says that Argo CD
// runs in its namespace.
func ExistsAtFirst(kind manifest.GroupKind, namespace, name string, isControlPlane bool) bool {
	return slices.ContainsFunc(platforms().Existing, func(e existing) bool {
		isThere := e.Namespace == "*" || e.Namespace == namespace || e.Namespace == "control plane" && isControlPlane
		return isThere && e.Kind == kind.String() && slices.Contains(e.Names, name)
	})
}

// kindList holds whole API groups, or group/Kind.
type kindList []string

func (l kindList) has(kind manifest.GroupKind) bool {
	return kind.Group != "" && (slices.Contains(l, kind.Group) || slices.Contains(l, kind.String()))
}

// IsPreinstalled reports whether any cluster may be taken to serve a custom kind before Argo CD has synced anything.
func IsPreinstalled(kind manifest.GroupKind) bool { return platforms().Preinstalled.has(kind) }

// IsOpenShiftKind reports whether OpenShift serves a custom kind without any operator being installed.
func IsOpenShiftKind(kind manifest.GroupKind) bool { return platforms().OpenShift.has(kind) }

// IsSystemNamespace reports whether a cluster may be taken to have a namespace from the start.
func IsSystemNamespace(name string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(platforms().Namespaces, name) || slices.ContainsFunc(platforms().NamespacePrefixes, hasPrefix)
}

// IsCustomaryNamespace reports whether a namespace is that of an add-on which many clusters get outside Argo CD.
func IsCustomaryNamespace(name string) bool {
	return slices.ContainsFunc(platforms().CustomaryNamespaces, func(end string) bool { return strings.HasSuffix(name, end) })
}

// WaitsForFirstConsumer reports whether a StorageClass of this name usually binds a claim only when a pod uses it.
func WaitsForFirstConsumer(storageClass string) bool {
	return slices.Contains(platforms().WaitForFirstConsumer, storageClass)
}

// Scope reports whether a custom kind lives in a namespace. One that is not known is taken to, as most do.
func Scope(kind manifest.GroupKind) (namespaced, known bool) {
	if platforms().ClusterScoped.has(kind) {
		return false, true
	}
	facts, known := Kind(kind)
	return facts.Namespaced || !known, known
}

// AssignedToPods returns the fields that a platform fills in if a pod, or one of its containers, lacks them.
func AssignedToPods(platform string) (pod, container []string) {
	fields := platforms().AssignedToPods[platform]
	return fields.Pod, fields.Container
}
