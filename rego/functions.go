package rego

import (
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/builtins"
	"github.com/open-policy-agent/opa/v1/types"

	"github.com/synclint/synclint/lint"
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

var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.AllowNet = []string{}
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, isForbidden)
	allowed.Builtins = append(allowed.Builtins, closestFunction)
	return allowed
})

func isForbidden(function *ast.Builtin) bool {
	isInFamily := func(prefix string) bool { return strings.HasPrefix(function.Name, prefix) }
	isListed := !strings.Contains(function.Name, ".") || slices.ContainsFunc(allowedPrefixes, isInFamily)
	return !isListed || function.Nondeterministic || slices.Contains(unbounded, function.Name)
}

// texts is the type of a set or array of strings.
var texts = types.NewAny(types.NewSet(types.S), types.NewArray(nil, types.S))

var closestFunction = &ast.Builtin{
	Name: "synclint.closest",
	Decl: types.NewFunction(types.Args(types.S, texts), types.S),
}

// closest returns the candidate that a word is a misspelling of, or nil, which is undefined.
func closest(word, among *ast.Term) (*ast.Term, error) {
	text, err := builtins.StringOperand(word.Value, 1)
	if err != nil {
		return nil, err
	}
	candidates, err := builtins.StringSliceOperand(among.Value, 2)
	if err != nil {
		return nil, err
	}
	meant := lint.Closest(string(text), candidates)
	if meant == "" {
		return nil, nil
	}
	return ast.StringTerm(meant), nil
}

var closestBuiltin = &topdown.Builtin{
	Decl: closestFunction,
	Func: func(call topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
		result, err := closest(operands[0], operands[1])
		if err != nil {
			message := closestFunction.Name + ": " + err.Error()
			return &topdown.Error{Code: topdown.TypeErr, Message: message, Location: call.Location}
		}
		if result == nil {
			return nil
		}
		return yield(result)
	},
}
