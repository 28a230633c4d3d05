package rules

import (
	"reflect"
	"strings"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint"
)

// immutableField is a field that the API server does not let change.
type immutableField struct {
	pointer string
	// when says whether that holds for this update. The default is always.
	when func(old, object *lint.Object) bool
	// verdict ends the message, if "cannot be changed" would mislead.
	verdict string
}

func always(pointers ...string) (fields []immutableField) {
	for _, pointer := range pointers {
		fields = append(fields, immutableField{pointer: pointer})
	}
	return fields
}

// ifGiven is for a field that the server fills in, and keeps when an update leaves it out.
func ifGiven(pointer string) immutableField {
	isGiven := func(_, object *lint.Object) bool { return stored(object, pointer) != nil }
	return immutableField{pointer: pointer, when: isGiven}
}

func ifMarkedImmutable(pointers ...string) (fields []immutableField) {
	isMarked := func(old, _ *lint.Object) bool { return old.Body["immutable"] == true }
	for _, pointer := range pointers {
		fields = append(fields, immutableField{pointer, isMarked, "cannot be changed once immutable is true"})
	}
	return fields
}

var roleRef = []immutableField{{pointer: "/roleRef", when: func(_, object *lint.Object) bool {
	return object.ApplyMode() != lint.ClientSideApply && object.Application.ArgoCD().AtLeast(3, 3)
}}}

// assignedFields get a value from the cluster if the manifest gives none.
var assignedFields = []string{"/spec/clusterIP", "/spec/storageClassName", "/spec/volumeName", "/spec/loadBalancerClass"}

// immutableFields is by group and kind.
var immutableFields = map[[2]string][]immutableField{
	{"apps", "Deployment"}: always("/spec/selector"),
	{"apps", "DaemonSet"}:  always("/spec/selector"),
	{"apps", "ReplicaSet"}: always("/spec/selector"),
	{"apps", "StatefulSet"}: always(
		"/spec/selector", "/spec/serviceName", "/spec/podManagementPolicy", "/spec/volumeClaimTemplates",
	),
	{"batch", "Job"}: append(
		always("/spec/template", "/spec/completionMode", "/spec/podFailurePolicy", "/spec/successPolicy",
			"/spec/backoffLimitPerIndex"),
		ifGiven("/spec/selector"),
		immutableField{pointer: "/spec/completions", when: func(old, _ *lint.Object) bool {
			return old.Text("/spec/completionMode") != "Indexed"
		}},
	),
	{"", "Service"}: {
		{pointer: "/spec/clusterIP", when: func(old, object *lint.Object) bool {
			return object.Text("/spec/clusterIP") != "" && old.Text("/spec/type") != "ExternalName"
		}},
		{pointer: "/spec/loadBalancerClass", when: func(old, object *lint.Object) bool {
			return old.Text("/spec/type") == "LoadBalancer" && object.Text("/spec/type") == "LoadBalancer"
		}},
	},
	{"", "ConfigMap"}: ifMarkedImmutable("/immutable", "/data", "/binaryData"),
	{"", "Secret"}:    append(ifMarkedImmutable("/immutable", "/data"), always("/type")...),
	{"", "PersistentVolumeClaim"}: append(
		always("/spec/storageClassName", "/spec/accessModes", "/spec/volumeMode", "/spec/selector", "/spec/volumeName",
			"/spec/dataSource"),
		immutableField{claimSize, shrinks, "cannot be made smaller"},
	),
	{"", "PersistentVolume"}: always(
		"/spec/volumeMode", "/spec/nfs", "/spec/local", "/spec/hostPath", "/spec/csi/driver", "/spec/csi/volumeHandle",
	),
	{"storage.k8s.io", "StorageClass"}: always("/provisioner", "/parameters", "/reclaimPolicy", "/volumeBindingMode"),

	{"rbac.authorization.k8s.io", "RoleBinding"}:         roleRef,
	{"rbac.authorization.k8s.io", "ClusterRoleBinding"}:  roleRef,
	{"scheduling.k8s.io", "PriorityClass"}:               always("/value", "/preemptionPolicy"),
	{"networking.k8s.io", "IngressClass"}:                always("/spec/controller"),
	{"node.k8s.io", "RuntimeClass"}:                      always("/handler"),
	{"apiextensions.k8s.io", "CustomResourceDefinition"}: always("/spec/scope"),
}

const claimSize = "/spec/resources/requests/storage"

func shrinks(old, object *lint.Object) bool {
	before, hadSize := quantity.Parse(old.Text(claimSize))
	after, hasSize := quantity.Parse(object.Text(claimSize))
	return hadSize && hasSize && after.Cmp(before) < 0
}

// changes returns the pointers, at or below the field, at which an update would change the stored object.
func (f immutableField) changes(old, object *lint.Object) []string {
	before, _ := old.Get(f.pointer)
	after, _ := object.Get(f.pointer)
	// A Secret's data may also change through stringData.
	isUntouched := reflect.DeepEqual(before, after) && object.Kind != "Secret"
	if isUntouched || f.when != nil && !f.when(old, object) {
		return nil
	}
	changed := differingFields(stored(old, f.pointer), stored(object, f.pointer), f.pointer)
	for i, pointer := range changed {
		if key, isData := strings.CutPrefix(pointer, "/data"); isData && object.Text("/stringData"+key) != "" {
			changed[i] = "/stringData" + key
		}
	}
	return changed
}
