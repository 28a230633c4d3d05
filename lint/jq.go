package lint

import "github.com/synclint/synclint/lint/internal/jq"

// ErrJQLimit is in the error of an Object.Select that a limit stopped. That error does not quote the object.
var ErrJQLimit = jq.ErrLimit
