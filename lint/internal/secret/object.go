package secret

import (
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// otherValue follows a masked value on the live side of a diff, if the desired side does not have that value.
const otherValue = " (another value)"

// MaskDiff returns the two sides of an object's diff without their secrets, and without the known values, which may be
// nil. Secret values that differ still do. The kind is given apart, as ignoreDifferences can remove it from both sides.
func MaskDiff(kind manifest.GroupKind, live, desired manifest.Map, known *Values) (maskedLive, maskedDesired manifest.Map) {
	if live == nil {
		return nil, nil
	}
	wanted := map[string]bool{}
	record := masker{known: known, hide: func(value, masked string) string {
		wanted[value] = true
		return masked
	}}
	compare := masker{known: known, hide: func(value, masked string) string {
		if !wanted[value] {
			return masked + otherValue
		}
		return masked
	}}
	if kind == manifest.Secret {
		maskedDesired = record.secret(desired)
		return compare.secret(live), maskedDesired
	}
	maskedDesired = record.entries(desired, false)
	return compare.entries(live, false), maskedDesired
}

// masker copies decoded YAML. It masks what Lines would mask in its text.
type masker struct {
	known *Values
	// hide returns what to show for a value that has been masked, wholly or in part.
	hide func(value, masked string) string
}

func (m masker) value(value any, isSecret bool) any {
	switch value := value.(type) {
	case manifest.Map:
		return m.entries(value, isSecret)
	case []any:
		return m.items(value, isSecret)
	}
	text := manifest.Text(value)
	masked := Mask
	if isHarmless(text) {
		return value
	}
	if !isSecret {
		masked = m.text(text)
	}
	if masked == text {
		return value
	}
	return m.hide(text, masked)
}

func (m masker) text(text string) string {
	masked := maskText(text)
	if m.known != nil {
		masked = m.known.Redact(masked)
	}
	return Text(masked)
}

func (m masker) items(items []any, isSecret bool) []any {
	masked := make([]any, len(items))
	followsFlag := false
	for i, item := range items {
		text, _ := item.(string)
		isFlag := strings.HasPrefix(text, "-")
		masked[i] = m.value(item, isSecret || followsFlag && !isFlag)
		followsFlag = isFlag && isSensitive(text)
	}
	return masked
}

func (m masker) entries(entries manifest.Map, isSecret bool) manifest.Map {
	if entries == nil {
		return nil
	}
	if manifest.String(entries, "kind") == "Secret" && entries["metadata"] != nil {
		return m.secret(entries)
	}
	namesSecret := isSensitive(manifest.String(entries, "name")) || dataPath.MatchString(manifest.String(entries, "path"))
	holdsData := manifest.String(entries, "kind") == "Secret"
	masked := make(manifest.Map, len(entries))
	for key, value := range entries {
		opensSecret := isSensitive(key) || key == "value" && namesSecret || key == "data" && holdsData
		if isLabel(key) {
			// A Secret may well hold a user's name that objects are named for too.
			masked[key] = masker{hide: m.hide}.value(value, opensSecret)
		} else {
			masked[key] = m.value(value, opensSecret || isSecret)
		}
	}
	return masked
}

// secret masks all but what names a Secret, as a misspelt key or an annotation may have its values too.
func (m masker) secret(secret manifest.Map) manifest.Map {
	masked, _ := manifest.Transform(secret, func(leaf any) any { return m.hide(manifest.Text(leaf), Mask) }).(manifest.Map)
	for _, field := range []string{"/apiVersion", "/kind", "/type", "/metadata/name", "/metadata/namespace"} {
		if value, has := manifest.Lookup(secret, field); has {
			masked = manifest.Set(masked, field, value)
		}
	}
	return masked
}
