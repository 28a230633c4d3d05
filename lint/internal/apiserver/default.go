package apiserver

import (
	"maps"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Default returns a built-in object as admission plugins see it: pruned and defaulted, in its own version. A value
// that its field cannot hold, such as a placeholder for a number, is left out. Any other object comes back as it is.
func (s *Server) Default(object manifest.Object) (defaulted manifest.Object) {
	defer func() {
		if recover() != nil { // Validation meets the same panic, and reports it.
			defaulted = object
		}
	}()
	defaulted = object
	emulating(s.emulated(), func() {
		internal, _, err := decode(object)
		if err != nil {
			return
		}
		if encoded, err := encode(internal, kindOf(object)); err == nil {
			defaulted = encoded
		}
	})
	return defaulted
}

// AddDefaults returns a built-in object with its kind's defaults where it has nothing. Unlike Default it drops, converts
// and respells nothing. Any other object comes back as it is.
func (s *Server) AddDefaults(object manifest.Object) (filled manifest.Object) {
	defer func() {
		if recover() != nil { // Validation meets the same panic, and reports it.
			filled = object
		}
	}()
	empty, err := scheme.New(kindOf(object))
	if err != nil {
		return object
	}
	typed, _, err := decodeInto(empty, object)
	if err != nil {
		return object
	}
	// The Go types write nothing but valid JSON.
	plain, _ := manifest.FromJSON(manifest.JSON(typed))
	emulating(s.emulated(), func() { scheme.Default(typed) })
	defaulted, _ := manifest.FromJSON(manifest.JSON(typed))
	filled, _ = withAdded(manifest.Map(object), plain, defaulted).(manifest.Map)
	return filled
}

// withAdded gives a value what defaulting has changed in its Go form, from plain to defaulted.
func withAdded(value, plain, defaulted any) any {
	if manifest.Equal(plain, defaulted) {
		return value
	}
	switch defaulted := defaulted.(type) {
	case manifest.Map:
		written, _ := value.(manifest.Map)
		filled := make(manifest.Map, len(defaulted))
		maps.Copy(filled, written)
		for key, after := range defaulted {
			before, _ := manifest.Child(plain, key)
			if !manifest.Equal(before, after) {
				filled[key] = withAdded(written[key], before, after)
			}
		}
		return filled
	case []any:
		written, _ := value.([]any)
		before, _ := plain.([]any)
		if len(written) != len(defaulted) || len(before) != len(defaulted) {
			return defaulted
		}
		filled := make([]any, len(written))
		for i := range filled {
			filled[i] = withAdded(written[i], before[i], defaulted[i])
		}
		return filled
	}
	return defaulted
}
