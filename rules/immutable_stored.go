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
	"/type": "Opaque", "/reclaimPolicy": "Delete", "/volumeBindingMode": "Immediate",
	"preemptionPolicy": "PreemptLowerPriority", "roleRef/apiGroup": "rbac.authorization.k8s.io",
	"podManagementPolicy": "OrderedReady", "completionMode": "NonIndexed", "onPodConditions/status": "True",
	"apiVersion": "v1", "volumeClaimTemplates/kind": "PersistentVolumeClaim", "volumeMode": "Filesystem",
	"status/phase": "Pending", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler",
	"terminationGracePeriodSeconds": 30, "enableServiceLinks": true, "protocol": "TCP", "defaultMode": 0o644,
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
	"expirationSeconds": 3600, "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
	"httpGet/scheme": "HTTP", "httpGet/path": "/", "divisor": "0",
}

var (
	// In these maps the keys are the user's, and an empty value is a value.
	freeFormKeys = []string{"labels", "matchLabels", "annotations", "nodeSelector", "parameters", "data", "binaryData"}
	// For these keys, and in a securityContext, the server tells a zero value from none.
	zeroKeepingKeys = []string{
		"automountServiceAccountToken", "enableServiceLinks", "terminationGracePeriodSeconds", "storageClassName",
		"completions",
	}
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
	isZero := value == "" || value == 0 || value == false
	keepsZero := parent == "securityContext" || slices.Contains(zeroKeepingKeys, key)
	isDefault := value == serverDefaults[key] || value == serverDefaults[parent+"/"+key]
	if isDefault || isZero && !keepsZero {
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
		delete(kept, "serviceAccount")
		if kept["serviceAccountName"] == nil {
			kept["serviceAccountName"] = alias
		}
	}
	return kept
}

func defaultPullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || !hasTag && !hasDigest {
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
