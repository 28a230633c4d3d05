// Package quantity parses Kubernetes quantities from untrusted manifests.
package quantity

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

var vastExponent = regexp.MustCompile(`^[-+]?[\d.]*[eE][-+]?\d{4,}$`)

// IsVast reports whether a text has an exponent that would take Kubernetes' parser hours.
func IsVast(text string) bool {
	trimmed := strings.TrimSpace(text)
	endsInDigits := len(trimmed)-len(strings.TrimRight(trimmed, "0123456789")) >= 4
	return endsInDigits && vastExponent.MatchString(trimmed)
}

// Parse reads a string or number, and reports whether it is a quantity.
func Parse(value any) (resource.Quantity, bool) {
	text := strings.TrimSpace(fmt.Sprint(value))
	if number, isFloat := value.(float64); isFloat {
		text = strconv.FormatFloat(number, 'f', -1, 64) // As JSON has it: an exponent would change the canonical form.
	}
	if IsVast(text) {
		return resource.Quantity{}, false
	}
	parsed, err := resource.ParseQuantity(text)
	return parsed, err == nil
}
