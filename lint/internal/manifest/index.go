package manifest

import "strings"

// IsIndex reports whether a key of a pointer can be the index of a list.
func IsIndex(key string) bool { return key != "" && strings.Trim(key, "0123456789") == "" }
