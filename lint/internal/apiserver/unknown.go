package apiserver

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
)

// withoutUnknowns drops the refusals that are of an unknown value, or that some other value in its place would cure.
// A value of the wrong type is unknown to the rest of the object too, though it is refused itself.
func (s *Server) withoutUnknowns(request Request, refusals []Refusal) []Refusal {
	unknown := slices.Concat(request.Unknown, Placeholders(request.Object))
	var mistyped []Refusal
	for _, refusal := range refusals {
		isKnown := !slices.ContainsFunc(unknown, func(field string) bool { return manifest.Within(refusal.Field, field) })
		if refusal.Reason == WrongType && isKnown {
			mistyped = append(mistyped, refusal)
			unknown = append(unknown, refusal.Field)
		}
	}
	if len(unknown) == 0 {
		return refusals
	}
	kept := slices.DeleteFunc(slices.Clone(refusals), func(refusal Refusal) bool {
		return slices.ContainsFunc(unknown, func(field string) bool { return concerns(request, refusal, field) })
	})
	// What no scalar fits is a whole map or list.
	unfitted := slices.DeleteFunc(slices.Clone(refusals), func(refusal Refusal) bool { return refusal.Reason != WrongType })
	for _, guess := range guessesFor(refusals) {
		if len(kept) == 0 {
			break
		}
		trial := request
		trial.Object = withValue(request.Object, unknown, guess)
		remaining := s.attempt(trial, s.emulated()).Refusals
		kept = Common(kept, remaining)
		unfitted = Common(unfitted, remaining)
	}
	if len(unfitted) > 0 {
		kept = slices.DeleteFunc(kept, func(refusal Refusal) bool { return !refusal.IsSelfContained() })
	}
	return tidy(request.Object, append(mistyped, kept...))
}

// Common returns those of the refusals that have a like one among the others.
func Common(refusals, others []Refusal) []Refusal {
	return slices.DeleteFunc(slices.Clone(refusals), func(r Refusal) bool { return !slices.ContainsFunc(others, r.IsLike) })
}

// Placeholders returns the pointers of the entries whose key or value another tool fills in.
func Placeholders(object manifest.Object) []string {
	var pointers []string
	walk(manifest.Map(object), "", func(pointer, key string, child any) bool {
		text, _ := child.(string)
		if object.GroupKind() == manifest.Secret && manifest.Parent(pointer) == "/data" {
			// A chart encodes a placeholder like any value, and the tools look for it there too.
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
				text = string(decoded)
			}
		}
		isFilledIn := isPlaceholder(key) || isPlaceholder(text)
		if isFilledIn {
			pointers = append(pointers, pointer)
		}
		return !isFilledIn
	})
	return pointers
}

// isPlaceholder also finds a value from an encrypted values file that a template has put inside a longer one.
func isPlaceholder(text string) bool {
	return placeholder.Has(text, placeholder.InValue) || strings.Contains(text, "ENC[AES256_GCM,")
}

// concerns reports whether a refusal may be about the unknown value at a pointer.
func concerns(request Request, refusal Refusal, unknown string) bool {
	if manifest.Within(refusal.Field, unknown) {
		return true
	}
	if manifest.Within(unknown, refusal.Field) {
		// These go by what is there, whatever its value. A CEL rule can give any reason.
		return refusal.Reason != TooMany && (refusal.Reason != Forbidden || request.Schema != nil)
	}
	keys := manifest.Keys(unknown)
	isKeyUnknown := len(keys) > 0 && isPlaceholder(keys[len(keys)-1])
	return isKeyUnknown && refusal.Reason == Required
}

// maxGuesses bounds the further validations of one object.
const maxGuesses = 32

// guessesFor returns values that could cure the refusals: one of each type, and those that the refusals name.
func guessesFor(refusals []Refusal) []any {
	guesses := []any{"a", "None", "YQ==", "2000-01-01T00:00:00Z", 0, 1, 1<<31 - 1, true, false}
	for _, refusal := range refusals {
		for _, allowed := range refusal.Allowed {
			guesses = append(guesses, allowed)
		}
		if refusal.Value != nil && !slices.Contains(guesses, refusal.Value) {
			guesses = append(guesses, refusal.Value)
		}
	}
	return guesses[:min(len(guesses), maxGuesses)]
}

// withValue returns a copy of an object with one value at all of the pointers.
func withValue(object manifest.Map, pointers []string, value any) manifest.Object {
	for _, pointer := range pointers {
		if manifest.Has(object, pointer) && pointer != "" {
			object = manifest.Set(object, pointer, value)
		}
	}
	return object
}
