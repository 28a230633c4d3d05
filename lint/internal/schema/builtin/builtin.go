// Package builtin knows the kinds that Kubernetes itself serves, from their Go types.
package builtin

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// apiService mirrors the aggregator's type, whose module is too large to import for one struct.
type apiService struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Service *struct {
			Namespace string `json:"namespace,omitempty"`
			Name      string `json:"name,omitempty"`
			Port      *int32 `json:"port,omitempty"`
		} `json:"service,omitempty"`
		Group                 string `json:"group,omitempty"`
		Version               string `json:"version,omitempty"`
		InsecureSkipTLSVerify bool   `json:"insecureSkipTLSVerify,omitempty"`
		CABundle              []byte `json:"caBundle,omitempty"`
		GroupPriorityMinimum  int32  `json:"groupPriorityMinimum"`
		VersionPriority       int32  `json:"versionPriority"`
	} `json:"spec"`
	Status runtime.RawExtension `json:"status"`
}

type versionKind struct{ apiVersion, kind string }

// outsideClientGo holds the built-in kinds that Argo CD diffs as it does custom resources.
var outsideClientGo = map[versionKind]reflect.Type{
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}: reflect.TypeFor[apiextensionsv1.CustomResourceDefinition](),
	{"apiregistration.k8s.io/v1", "APIService"}:             reflect.TypeFor[apiService](),
}

var goTypes = sync.OnceValue(func() map[versionKind]reflect.Type {
	types := map[versionKind]reflect.Type{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		if field, ok := goType.FieldByName("ObjectMeta"); ok && field.Anonymous && gvk.Group != manifest.CRD.Group {
			types[versionKind{gvk.GroupVersion().String(), gvk.Kind}] = goType
		}
	}
	for key, goType := range outsideClientGo {
		types[key] = goType
	}
	return types
})

var groups = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for key := range goTypes() {
		known[manifest.GroupOf(key.apiVersion)] = true
	}
	return known
})

// Kinds returns the kinds that Kubernetes serves or has served, in no order and with repeats.
func Kinds() []manifest.GroupKind {
	var kinds []manifest.GroupKind
	for key := range goTypes() {
		kinds = append(kinds, manifest.GroupKind{Group: manifest.GroupOf(key.apiVersion), Kind: key.kind})
	}
	return kinds
}

// IsGroup reports whether Kubernetes itself serves an API group.
func IsGroup(group string) bool { return groups()[group] }

// OwnsAPI reports whether "group/version" or "group/version/Kind" is in one of Kubernetes' own groups.
func OwnsAPI(api string) bool {
	group, _, _ := strings.Cut(api, "/")
	return group == "v1" || IsGroup(group)
}

// NewTyped returns an empty Go object, for the kinds that Argo CD has a Go type for.
func NewTyped(apiVersion, kind string) (runtime.Object, bool) {
	if !IsTyped(apiVersion, kind) {
		return nil, false
	}
	object, err := scheme.Scheme.New(runtimeschema.FromAPIVersionAndKind(apiVersion, kind))
	return object, err == nil
}

// IsTyped reports whether Argo CD has a Go type for a kind.
func IsTyped(apiVersion, kind string) bool {
	key := versionKind{apiVersion, kind}
	return goTypes()[key] != nil && outsideClientGo[key] == nil
}

// StableAPIs returns "group/version" and "group/version/Kind" for all that a cluster serves by default.
func StableAPIs() []string { return stableAPIs() }

var stableAPIs = sync.OnceValue(func() []string {
	var apis []string
	for key := range goTypes() {
		if !strings.Contains(key.apiVersion, "alpha") && !strings.Contains(key.apiVersion, "beta") {
			apis = append(apis, key.apiVersion, key.apiVersion+"/"+key.kind)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
})

// StableVersion returns the apiVersion under which Kubernetes serves a kind of that name by default, or "".
func StableVersion(kind string) string { return stableVersions()[kind] }

var stableVersions = sync.OnceValue(func() map[string]string {
	versions := map[string]string{}
	for _, api := range StableAPIs() {
		if !strings.HasPrefix(api, "events.") && strings.Contains(api, "/") {
			versions[path.Base(api)] = path.Dir(api)
		}
	}
	return versions
})

// gone holds the removed kinds that no longer have a Go type, with the minor version that removed them.
var gone = map[versionKind]int{
	{"policy/v1beta1", "PodSecurityPolicy"}:                      25,
	{"extensions/v1beta1", "PodSecurityPolicy"}:                  16,
	{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"}: 22,
	{"apiregistration.k8s.io/v1beta1", "APIService"}:             22,
	{"autoscaling/v2beta1", "HorizontalPodAutoscaler"}:           25,
	{"autoscaling/v2beta2", "HorizontalPodAutoscaler"}:           26,
	{"batch/v2alpha1", "CronJob"}:                                21,
	{"rbac.authorization.k8s.io/v1alpha1", "ClusterRole"}:        22,
}

// RemovedIn returns the minor version of Kubernetes from which a kind is no longer served, or 0.
func RemovedIn(apiVersion, kind string) int {
	key := versionKind{apiVersion, kind}
	if goType := goTypes()[key]; goType != nil && strings.Contains(apiVersion, "beta") {
		if removed, ok := reflect.New(goType).Interface().(interface{ APILifecycleRemoved() (int, int) }); ok {
			_, minor := removed.APILifecycleRemoved()
			return minor
		}
	}
	return gone[key]
}

var clusterScoped = strings.Fields(`APIService CSIDriver CSINode CertificateSigningRequest ClusterRole ClusterRoleBinding
	ClusterTrustBundle ComponentStatus CustomResourceDefinition DeviceClass DeviceTaintRule FlowSchema IPAddress IngressClass
	MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Namespace Node PersistentVolume
	PodSecurityPolicy PriorityClass PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass
	StorageVersionMigration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
	VolumeAttachment VolumeAttributesClass`)

// Namespaced reports whether a kind of a built-in group lives in a namespace.
func Namespaced(kind string) bool { return !slices.Contains(clusterScoped, kind) }
