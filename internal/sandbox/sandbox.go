// Package sandbox says which of OPA's functions a stranger's Rego may call.
package sandbox

import (
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// allowedPrefixes lists OPA's pure functions, beside those without a dot. A family that a later OPA adds is left out
// until it is listed. Most of time.* reads the local zone, crypto.x509.* the clock, and json.*_schema follows $ref.
var allowedPrefixes = []string{
	"array.", "base64.", "base64url.", "bits.", "crypto.md5", "crypto.sha", "glob.", "graph.", "hex.", "internal.",
	"json.filter", "json.is_valid", "json.marshal", "json.patch", "json.remove", "json.unmarshal", "net.cidr_",
	"numbers.", "object.", "regex.", "semver.", "strings.", "time.parse_duration_ns", "time.parse_rfc3339_ns",
	"units.", "urlquery.", "yaml.",
}

// unbounded lists those where one small call can take any amount of memory, and cannot be interrupted.
var unbounded = []string{"bits.lsh", "graph.reachable_paths", "strings.render_template"}

// Forbids reports whether a function may read the network, a file, the environment or the clock, or has no bound.
func Forbids(function *ast.Builtin) bool {
	isInFamily := func(prefix string) bool { return strings.HasPrefix(function.Name, prefix) }
	isListed := !strings.Contains(function.Name, ".") || slices.ContainsFunc(allowedPrefixes, isInFamily)
	return !isListed || function.Nondeterministic || slices.Contains(unbounded, function.Name)
}
