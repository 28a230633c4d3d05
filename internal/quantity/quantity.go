// Package quantity parses Kubernetes quantities from untrusted manifests.
package quantity

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// hugeExponent matches what would take Kubernetes' parser hours.
var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)

// Parse reads a string or number, and reports whether it is a quantity.
func Parse(value any) (resource.Quantity, bool) {
	text := strings.TrimSpace(fmt.Sprint(value))
	if number, isFloat := value.(float64); isFloat {
		text = strconv.FormatFloat(number, 'f', -1, 64) // As JSON has it: an exponent would change the canonical form.
	}
	if strings.ContainsAny(text, "eE") && hugeExponent.MatchString(text) {
		return resource.Quantity{}, false
	}
	parsed, err := resource.ParseQuantity(text)
	return parsed, err == nil
}
