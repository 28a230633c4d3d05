package quota

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// usage is what an object would take from a quota that limited everything.
type usage struct {
	object  policy.Object
	amounts map[corev1.ResourceName]amount
	// pod or claim is set if the object is one.
	pod   *corev1.Pod
	claim *corev1.PersistentVolumeClaim
}

// amount is a quantity, and the fields that it comes from.
type amount struct {
	Quantity resource.Quantity
	Fields   []string
}

// countedByPlural lists the resources that a quota can also count without the prefix "count/".
var countedByPlural = []string{
	"configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets", "services",
}

const byStorageClass = ".storageclass.storage.k8s.io/"

func usageOf(request policy.Request) usage {
	u := usage{object: request.Object, amounts: map[corev1.ResourceName]amount{}}
	kind := request.Body.GroupKind()
	u.count(strings.TrimSuffix("count/"+request.Resource+"."+kind.Group, "."), 1)
	if kind.Group == "" && slices.Contains(countedByPlural, request.Resource) {
		u.count(request.Resource, 1)
	}
	// What does not decode is refused before any policy sees it.
	switch kind {
	case policy.Pod:
		if pod, err := policy.Decode[corev1.Pod](request.Object); err == nil {
			u.addPod(pod)
		}
	case policy.Claim:
		if claim, err := policy.Decode[corev1.PersistentVolumeClaim](request.Object); err == nil {
			u.addClaim(claim)
		}
	case manifest.GroupKind{Kind: "Service"}:
		u.addService(request.Body)
	}
	return u
}

func (u *usage) count(name string, n int, fields ...string) {
	u.amounts[corev1.ResourceName(name)] = amount{*resource.NewQuantity(int64(n), resource.DecimalSI), fields}
}

func (u *usage) addPod(pod *corev1.Pod) {
	u.pod = pod
	for name, quantity := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
		taken := amount{quantity, statedAt(pod, "requests", name)}
		u.amounts["requests."+name] = taken
		if !strings.Contains(string(name), "/") {
			u.amounts[name] = taken
		}
	}
	for name, quantity := range resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}) {
		if name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
			u.amounts["limits."+name] = amount{quantity, statedAt(pod, "limits", name)}
		}
	}
}

// statedAt returns the fields at which a pod asks for a resource.
func statedAt(pod *corev1.Pod, side string, name corev1.ResourceName) []string {
	below := manifest.Pointer("resources", side, string(name))
	if pod.Spec.Resources != nil {
		if _, stated := sideOf(*pod.Spec.Resources, side)[name]; stated {
			return []string{"/spec" + below}
		}
	}
	var fields []string
	for _, container := range policy.Containers(pod) {
		if _, stated := sideOf(container.Resources, side)[name]; stated {
			fields = append(fields, container.Field+below)
		}
	}
	return fields
}

func (u *usage) addClaim(claim *corev1.PersistentVolumeClaim) {
	u.claim = claim
	size := claim.Spec.Resources.Requests[corev1.ResourceStorage]
	size.RoundUp(0)
	storage := amount{size, []string{"/spec/resources/requests/storage"}}
	u.amounts[corev1.ResourceRequestsStorage] = storage
	class, annotated := claim.Annotations[corev1.BetaStorageClassAnnotation]
	if !annotated && claim.Spec.StorageClassName != nil {
		class = *claim.Spec.StorageClassName
	}
	if class != "" {
		u.amounts[corev1.ResourceName(class+byStorageClass)+corev1.ResourceRequestsStorage] = storage
		u.count(class+byStorageClass+"persistentvolumeclaims", 1, "/spec/storageClassName")
	}
}

func (u *usage) addService(service manifest.Object) {
	ports := manifest.Maps(service, "spec", "ports")
	nodePorts := 0
	switch corev1.ServiceType(manifest.String(service, "spec", "type")) {
	case corev1.ServiceTypeNodePort:
		nodePorts = len(ports)
	case corev1.ServiceTypeLoadBalancer:
		allocates := manifest.Get(service, "spec", "allocateLoadBalancerNodePorts") != false
		for _, port := range ports {
			if allocates || !manifest.IsZero(port["nodePort"]) {
				nodePorts++
			}
		}
		u.count("services.loadbalancers", 1, "/spec/type")
	default:
		u.count("services.loadbalancers", 0, "/spec/type")
	}
	u.count("services.nodeports", nodePorts, "/spec/type")
}

// unknowns returns what is missing to tell how much of a resource the object takes.
func (u *usage) unknowns(name corev1.ResourceName) []policy.Missing {
	var missing []policy.Missing
	if u.claim != nil && strings.Contains(string(name), byStorageClass) {
		missing = u.object.UnknownAt("/spec/storageClassName")
	}
	fields := u.amounts[name].Fields
	if u.pod != nil && isCompute(name) {
		// An unknown value may stand for a whole stanza, or be one that the platform adds.
		side, resource := splitName(name)
		below := manifest.Pointer("resources", side, string(resource))
		fields = []string{"/spec" + below}
		for _, container := range policy.Containers(u.pod) {
			fields = append(fields, container.Field+below)
		}
	}
	for _, field := range fields {
		missing = append(missing, u.object.UnknownAt(field)...)
	}
	return missing
}

// isCompute reports whether a quota's resource is one that containers ask for, and not a count of objects.
func isCompute(name corev1.ResourceName) bool {
	side, resource := splitName(name)
	isPrefixed := side == "limits" || resource != name
	return isPrefixed && resource != corev1.ResourceStorage || slices.Contains(mandatory, name) ||
		name == corev1.ResourceEphemeralStorage || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// splitName returns "limits" and "cpu" for limits.cpu. A bare name stands for requests.
func splitName(name corev1.ResourceName) (side string, resource corev1.ResourceName) {
	if rest, isLimit := strings.CutPrefix(string(name), "limits."); isLimit {
		return "limits", corev1.ResourceName(rest)
	}
	return "requests", corev1.ResourceName(strings.TrimPrefix(string(name), "requests."))
}

func sideOf(resources corev1.ResourceRequirements, side string) corev1.ResourceList {
	if side == "limits" {
		return resources.Limits
	}
	return resources.Requests
}

func hasPodResources(pod *corev1.Pod) bool { return resourcehelper.IsPodLevelResourcesSet(pod) }
