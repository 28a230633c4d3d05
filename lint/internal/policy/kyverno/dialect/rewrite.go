package dialect

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

const (
	orValueFunction = "@orValue"
	boundedFunction = "@bounded"
)

// The cost of a call is counted only when it has returned. So the calls whose result can be far larger than their
// arguments have those limited, in bytes.
const (
	maxSubject = 64 << 10
	maxFiller  = 1 << 10
)

// expanding lists those calls. One with a namespace has its subject as the first argument, and the others as their target.
var expanding = []struct{ namespace, name string }{
	{"", "replace"}, {"", "join"}, {"", "format"}, {"", "flatten"},
	{"regex", "replace"}, {"base64", "encode"}, {"json", "marshal"}, {"json", "encode"}, {"json", "unmarshal"}, {"yaml", "parse"},
}

// replaced holds the calls that have no answer here, by the variable that stands in for them.
var replaced = []struct{ namespace, name, variable string }{
	{"time", "now", clockVariable},
	{"random", "random", randomVariable},
	{"gzip", "compress", gzipVariable},
	{"gzip", "decompress", gzipVariable},
}

func rewrites() []cel.EnvOption {
	macros := []cel.Macro{
		cel.GlobalVarArgMacro("random", func(f cel.MacroExprFactory, _ ast.Expr, _ []ast.Expr) (ast.Expr, *cel.Error) {
			return f.NewIdent(randomVariable), nil
		}),
		// Kyverno lets orValue follow a value that is not optional.
		cel.ReceiverMacro("orValue", 1, func(f cel.MacroExprFactory, target ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
			return f.NewMemberCall("orValue", f.NewCall(orValueFunction, target), args[0]), nil
		}),
	}
	for _, call := range replaced {
		macros = append(macros, cel.ReceiverVarArgMacro(call.name,
			func(f cel.MacroExprFactory, target ast.Expr, _ []ast.Expr) (ast.Expr, *cel.Error) {
				if target.AsIdent() != call.namespace {
					return nil, nil
				}
				return f.NewIdent(call.variable), nil
			}))
	}
	for _, call := range expanding {
		macros = append(macros, cel.ReceiverVarArgMacro(call.name, boundArguments(call.name)))
	}
	same := cel.TypeParamType("T")
	return []cel.EnvOption{
		cel.Macros(macros...),
		cel.Function(orValueFunction, cel.Overload("as_optional", []*cel.Type{cel.DynType}, cel.OptionalType(cel.DynType),
			cel.UnaryBinding(asOptional))),
		cel.Function(boundedFunction, cel.Overload("bounded", []*cel.Type{same, cel.IntType, cel.DynType}, same,
			cel.OverloadIsNonStrict(), cel.FunctionBinding(bounded))),
	}
}

func asOptional(value ref.Val) ref.Val {
	if _, isOptional := value.(*types.Optional); isOptional {
		return value
	}
	return types.OptionalOf(value)
}

func boundArguments(name string) cel.MacroFactory {
	return func(f cel.MacroExprFactory, target ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		bound := func(operand ast.Expr, limit int) ast.Expr {
			return f.NewCall(boundedFunction, operand, f.NewLiteral(types.Int(limit)), f.NewIdent(limitVariable))
		}
		isNamespaced := target.AsIdent() != "" && slices.Contains(expanding, struct{ namespace, name string }{target.AsIdent(), name})
		bounded := make([]ast.Expr, len(args))
		for i, arg := range args {
			limit := maxFiller
			if isNamespaced && i == 0 || name == "format" {
				limit = maxSubject
			}
			bounded[i] = bound(arg, limit)
		}
		if !isNamespaced {
			target = bound(target, maxSubject)
		}
		return f.NewMemberCall(name, target, bounded...), nil
	}
}

// bounded returns its first argument, or the third if the first is larger than the second allows.
func bounded(args ...ref.Val) ref.Val {
	limit, _ := args[1].(types.Int)
	if remaining(args[0], int(limit)) < 0 {
		return args[2]
	}
	return args[0]
}

// remaining takes the size of a value from a number of bytes, and stops when none are left.
func remaining(value ref.Val, bytes int) int {
	switch value := value.(type) {
	case types.String:
		return bytes - 1 - len(value)
	case types.Bytes:
		return bytes - 1 - len(value)
	case traits.Iterable:
		entries, isMap := value.(traits.Mapper)
		for items := value.Iterator(); bytes >= 0 && items.HasNext() == types.True; {
			item := items.Next()
			bytes = remaining(item, bytes)
			if isMap {
				bytes = remaining(entries.Get(item), bytes)
			}
		}
	}
	return bytes - 1
}
