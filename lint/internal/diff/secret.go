package diff

import (
	"github.com/synclint/synclint/lint/internal/manifest"
)

const mask = "***"

// Masked returns the result without the values of a Secret. It still shows which of them differ.
func (r Result) Masked(kind manifest.GroupKind) Result {
	if kind != manifest.Secret || r.Live == nil {
		return r
	}
	live, desired := r.Live, r.Desired
	for key, value := range manifest.MapAt(r.Live, "data") {
		shown := mask
		if !manifest.Equal(value, manifest.Get(r.Desired, "data", key)) {
			shown += " (another value)"
		}
		live = manifest.Set(live, manifest.Pointer("data", key), shown)
	}
	for key := range manifest.MapAt(r.Desired, "data") {
		desired = manifest.Set(desired, manifest.Pointer("data", key), mask)
	}
	return Result{Desired: maskedBeyondData(desired), Live: maskedBeyondData(live), Fields: r.Fields}
}

// maskedBeyondData masks whatever else a Secret holds, as a misspelt key or an annotation may have its values too.
func maskedBeyondData(secret manifest.Map) manifest.Map {
	masked, _ := manifest.Transform(secret, func(any) any { return mask }).(manifest.Map)
	for _, field := range []string{"/apiVersion", "/kind", "/type", "/metadata/name", "/metadata/namespace"} {
		if value, has := manifest.Lookup(secret, field); has {
			masked = manifest.Set(masked, field, value)
		}
	}
	if data := manifest.MapAt(secret, "data"); data != nil {
		masked["data"] = data
	}
	return masked
}
