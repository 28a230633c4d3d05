package rules

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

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
	return immutableField{pointer: pointer, when: func(_, object *lint.Object) bool { return stored(object, pointer) != nil }}
}

func ifMarkedImmutable(pointers ...string) (fields []immutableField) {
	for _, pointer := range pointers {
		fields = append(fields, immutableField{pointer, func(old, _ *lint.Object) bool { return old.Body["immutable"] == true }, "cannot be changed once immutable is true"})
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
	{"apps", "Deployment"}:  always("/spec/selector"),
	{"apps", "DaemonSet"}:   always("/spec/selector"),
	{"apps", "ReplicaSet"}:  always("/spec/selector"),
	{"apps", "StatefulSet"}: always("/spec/selector", "/spec/serviceName", "/spec/podManagementPolicy", "/spec/volumeClaimTemplates"),
	{"batch", "Job"}: append(
		always("/spec/template", "/spec/completionMode", "/spec/podFailurePolicy", "/spec/successPolicy", "/spec/backoffLimitPerIndex"),
		ifGiven("/spec/selector"),
		immutableField{pointer: "/spec/completions", when: func(old, _ *lint.Object) bool { return old.Text("/spec/completionMode") != "Indexed" }},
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
		always("/spec/storageClassName", "/spec/accessModes", "/spec/volumeMode", "/spec/selector", "/spec/volumeName", "/spec/dataSource"),
		immutableField{claimSize, shrinks, "cannot be made smaller"},
	),
	{"", "PersistentVolume"}:                             always("/spec/volumeMode", "/spec/nfs", "/spec/local", "/spec/hostPath", "/spec/csi/driver", "/spec/csi/volumeHandle"),
	{"storage.k8s.io", "StorageClass"}:                   always("/provisioner", "/parameters", "/reclaimPolicy", "/volumeBindingMode"),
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
	if reflect.DeepEqual(before, after) && object.Kind != "Secret" || f.when != nil && !f.when(old, object) {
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

// stored returns a field in a form that is equal for two manifests if the server stores the same for both.
func stored(object *lint.Object, pointer string) any {
	value, _ := object.Get(pointer)
	switch {
	case object.Kind == "Secret" && pointer == "/data":
		data, _ := value.(map[string]any)
		plain, _ := object.Body["stringData"].(map[string]any)
		merged := map[string]any{}
		for key, encoded := range data {
			merged[key] = strings.Join(strings.Fields(fmt.Sprint(encoded)), "")
		}
		for key, text := range plain {
			merged[key] = base64.StdEncoding.EncodeToString(fmt.Append(nil, text))
		}
		value = merged
	case pointer == "/spec/completions" && value == nil && cmp.Or(object.Text("/spec/parallelism"), "1") == "1":
		value = 1
	}
	keys := strings.Split(pointer, "/")
	return withoutDefaults(keys[len(keys)-2], keys[len(keys)-1], value)
}

// serverDefaults holds what the server fills in within immutable fields, by key or by "parent/key".
var serverDefaults = map[string]any{
	"/type": "Opaque", "/reclaimPolicy": "Delete", "/volumeBindingMode": "Immediate", "preemptionPolicy": "PreemptLowerPriority",
	"roleRef/apiGroup": "rbac.authorization.k8s.io", "podManagementPolicy": "OrderedReady", "completionMode": "NonIndexed",
	"apiVersion": "v1", "volumeClaimTemplates/kind": "PersistentVolumeClaim", "volumeMode": "Filesystem", "status/phase": "Pending",
	"dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30, "enableServiceLinks": true,
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "protocol": "TCP", "defaultMode": 0o644,
	"expirationSeconds": 3600, "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
	"httpGet/scheme": "HTTP", "httpGet/path": "/", "divisor": "0", "onPodConditions/status": "True",
}

var (
	// In these maps the keys are the user's, and an empty value is a value.
	freeFormKeys = []string{"labels", "matchLabels", "annotations", "nodeSelector", "parameters", "data", "binaryData"}
	// For these keys, and in a securityContext, the server tells a zero value from none.
	zeroKeepingKeys = []string{"automountServiceAccountToken", "enableServiceLinks", "terminationGracePeriodSeconds", "storageClassName", "completions"}
)

// withoutDefaults returns nil for a value that is as good as none, and spells quantities in one way.
func withoutDefaults(parent, key string, value any) any {
	switch value := value.(type) {
	case []any:
		var items []any
		for _, item := range value {
			items = append(items, withoutDefaults(parent, key, item))
		}
		if len(items) == 0 {
			return nil
		}
		return items
	case map[string]any:
		if kept := entriesWithoutDefaults(key, value); len(kept) > 0 {
			return kept
		}
		return nil
	}
	if parent == "limits" || parent == "requests" || key == "sizeLimit" || key == "divisor" {
		if parsed, isQuantity := quantity.Parse(value); isQuantity {
			digits, exponent := resource.NewDecimalQuantity(*parsed.AsDec(), resource.DecimalSI).CanonicalizeBytes(nil)
			value = string(digits) + string(exponent)
		}
	}
	isZero := (value == "" || value == 0 || value == false) && parent != "securityContext" && !slices.Contains(zeroKeepingKeys, key)
	if isZero || value == serverDefaults[key] || value == serverDefaults[parent+"/"+key] {
		return nil
	}
	return value
}

func entriesWithoutDefaults(key string, entries map[string]any) map[string]any {
	kept := map[string]any{}
	for name, value := range entries {
		if !slices.Contains(freeFormKeys, key) {
			value = withoutDefaults(key, name, value)
		}
		if value != nil {
			kept[name] = value
		}
	}
	if image, isContainer := entries["image"].(string); isContainer && kept["imagePullPolicy"] == defaultPullPolicy(image) {
		delete(kept, "imagePullPolicy")
	}
	if alias := kept["serviceAccount"]; key == "spec" && alias != nil {
		if delete(kept, "serviceAccount"); kept["serviceAccountName"] == nil {
			kept["serviceAccountName"] = alias
		}
	}
	return kept
}

func defaultPullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	if _, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":"); tag == "latest" || !hasTag && !hasDigest {
		return "Always"
	}
	return "IfNotPresent"
}

// differingFields returns the deepest pointers, from at downward, at which two values differ.
func differingFields(a, b any, at string) (pointers []string) {
	entriesA, isMapA := a.(map[string]any)
	entriesB, isMapB := b.(map[string]any)
	itemsA, _ := a.([]any)
	itemsB, _ := b.([]any)
	switch {
	case reflect.DeepEqual(a, b):
	case (isMapA || a == nil) && (isMapB || b == nil):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(entriesA)), maps.Keys(entriesB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			pointers = append(pointers, differingFields(entriesA[key], entriesB[key], at+lint.Pointer(key))...)
		}
	case len(itemsA) == len(itemsB) && len(itemsA) > 0:
		for i := range itemsA {
			pointers = append(pointers, differingFields(itemsA[i], itemsB[i], at+"/"+strconv.Itoa(i))...)
		}
	default:
		pointers = []string{at}
	}
	return pointers
}
