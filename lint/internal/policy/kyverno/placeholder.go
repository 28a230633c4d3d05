package kyverno

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
)

// Placeholders takes the fields of an object that look as if another tool fills them in, and leaves out those that are
// only written in Kyverno's own syntax: {{ variables }}, $patch, and ${1} in a replacement.
func Placeholders(object manifest.Object, fields []string) []string {
	if !IsKind(object.GroupKind()) {
		return fields
	}
	return slices.DeleteFunc(fields, func(field string) bool {
		written, _ := manifest.Lookup(object, field)
		text, _ := written.(string)
		return manifest.Within(field, "/spec") && !hasForeignPlaceholder(field) && !hasForeignPlaceholder(text)
	})
}

var groupReference = regexp.MustCompile(`\$\{\d+\}`)

func hasForeignPlaceholder(text string) bool {
	const foreign = placeholder.Variable | placeholder.Token | placeholder.Encrypted | placeholder.ValsReference
	return strings.Contains(text, "<path:") || placeholder.Has(groupReference.ReplaceAllString(text, ""), foreign)
}
