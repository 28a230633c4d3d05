package helm

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// encryptedText replaces a field that is a copy of an encrypted string. Rules know it for a placeholder.
const encryptedText = "ENC[...]"

// madeUpTexts stand for an encrypted string in each variant. The first is a valid name, and as long as many keys.
var madeUpTexts = [2]string{"encrypted-value-0000000000000000", "other-value"}

// madeUp returns a value of the type that SOPS has noted at the end of a ciphertext.
func madeUp(ciphertext string, variant variant) any {
	switch {
	case strings.HasSuffix(ciphertext, ",type:bool]"):
		return variant == secondVariant
	case strings.HasSuffix(ciphertext, ",type:int]"), strings.HasSuffix(ciphertext, ",type:float]"):
		return float64(1 + variant)
	}
	return madeUpTexts[variant]
}

// findEncrypted notes the paths of the values that are still ciphertexts once all have been merged.
func (r *release) findEncrypted(value any, keys []string) {
	switch value := value.(type) {
	case string:
		if r.Ciphertexts[value] {
			r.encrypted[manifest.Pointer(keys...)] = true
		}
	case []any:
		for i, item := range value {
			r.findEncrypted(item, append(keys, strconv.Itoa(i)))
		}
	case manifest.Map:
		for key, entry := range value {
			r.findEncrypted(entry, append(keys, key))
		}
	}
}

// isEncrypted reports whether a value of the chart at prefix is unknown.
func (r *release) isEncrypted(prefix string, keys []string) bool {
	pointer := manifest.Pointer(keys...)
	return r.encrypted[prefix+pointer] || manifest.Within(pointer, "/global") && r.encrypted[pointer]
}

// values returns a copy of the values, with made-up ones in place of ciphertexts.
func (r *release) values() manifest.Map {
	if len(r.encrypted) == 0 {
		return manifest.Clone(r.Values)
	}
	values, _ := manifest.Transform(r.Values, func(leaf any) any {
		if text, ok := leaf.(string); ok && r.Ciphertexts[text] {
			return madeUp(text, r.madeUpVariant)
		}
		return leaf
	}).(manifest.Map)
	return values
}

// branchesOnEncrypted reports whether the chart may take another way for the real values. SOPS leaves an empty string
// as it is, so an encrypted one is known to count as true.
func (r *release) branchesOnEncrypted() bool {
	readable := r.analysis().reads.With(r.Values)
	for pointer := range r.encrypted {
		ciphertext, _ := manifest.Lookup(r.Values, pointer)
		_, isText := madeUp(manifest.Text(ciphertext), firstVariant).(string)
		for _, copied := range r.copiesOf(pointer) {
			if keys := readable.At(manifest.Keys(copied)...); keys.IsCompared() || !isText && keys.IsTested() {
				return true
			}
		}
	}
	return false
}

// copiesOf returns the places at which charts see a value: a global is in every subchart too.
func (r *release) copiesOf(pointer string) []string {
	copies := []string{pointer}
	if manifest.Within(pointer, "/global") {
		for prefix := range r.analysis().defaults {
			copies = append(copies, prefix+pointer)
		}
	}
	return copies
}

// renderOtherwise renders with the other made-up values.
func (r *release) renderOtherwise() ([]output.Object, error) {
	r.madeUpVariant = secondVariant
	defer func() { r.madeUpVariant = firstVariant }()
	return r.render(firstVariant)
}

// markUnknown marks the fields that depend on encrypted values or, if more than fields may, the whole result.
func (r *release) markUnknown(objects []output.Object) {
	others, err := r.renderOtherwise()
	if err != nil || len(others) != len(objects) || r.branchesOnEncrypted() {
		r.result.StandIn = doubt.EncryptedValues.Doubt()
	}
	for i := range objects {
		object := &objects[i]
		if len(others) == len(objects) {
			object.Unknown = manifest.Differences(manifest.Map(object.Body), manifest.Map(others[i].Body))
			object.Unknown = slices.DeleteFunc(object.Unknown, func(field string) bool { return slices.Contains(object.Unstable, field) })
		}
		if slices.ContainsFunc(object.Unknown, func(field string) bool { return reachesOthers(object.Body, field) }) {
			r.result.StandIn = doubt.EncryptedValues.Doubt()
		}
		object.Body, _ = manifest.Transform(manifest.Map(object.Body), func(leaf any) any {
			if leaf == madeUpTexts[firstVariant] {
				return encryptedText
			}
			return leaf
		}).(manifest.Map)
	}
}

// reachesOthers reports whether a field has a part in what is said of other objects.
func reachesOthers(object manifest.Object, field string) bool {
	if object.GroupKind().Group == "argoproj.io" {
		return true
	}
	identity := []string{"/apiVersion", "/kind", "/metadata/name", "/metadata/namespace", "/metadata/labels"}
	return slices.ContainsFunc(identity, func(part string) bool { return manifest.Overlap(field, part) })
}

// explainWithMadeUp turns the failure of a render with made-up values into a gap if other values change it, and else
// into a doubtful problem. A template's syntax depends on no value.
func (r *release) explainWithMadeUp(failure error) error {
	explained := r.explain(failure)
	problem, isProblem := errors.AsType[*output.Problem](explained)
	if !isProblem || strings.HasPrefix(failure.Error(), "parse error") {
		return explained
	}
	_, other := r.renderOtherwise()
	failsAlike := other != nil && other.Error() == failure.Error()
	if failsAlike && (problem.Cause.Kind == cause.ValuesBreakSchema || !r.branchesOnEncrypted()) {
		problem.Doubt = doubt.EncryptedValues.Doubt()
		return problem
	}
	reason := "it does not render with " + doubt.EncryptedValues.Doubt().Statement() + ": " + problem.Message
	return new(output.NewGap(output.VariableGap, reason, output.Advice{Action: output.UsePlainValues}))
}
