package apiserver

import "github.com/synclint/synclint/lint/internal/manifest"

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
