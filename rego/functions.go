package rego

import (
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/builtins"
	"github.com/open-policy-agent/opa/v1/types"

	"github.com/synclint/synclint/internal/sandbox"
	"github.com/synclint/synclint/lint"
)

var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.AllowNet = []string{}
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, sandbox.Forbids)
	allowed.Builtins = append(allowed.Builtins, closestFunction)
	return allowed
})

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
