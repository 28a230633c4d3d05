package jmes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/kyverno/go-jmespath"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// function is one that Kyverno adds to the standard, or that must work in another way here.
type function struct {
	// takes has a word for each argument, with a letter for each type that it may have: string, number, list, map, or ?
	// for any.
	takes string
	run   func(s *Searcher, a arguments) (any, error)
	// shallow is set if it does not look at the items of its arguments, which may then be unknown.
	shallow bool
}

// arguments have the types that their function takes.
type arguments []any

func (a arguments) text(i int) string { return manifest.Text(a[i]) }

func (a arguments) number(i int) float64 {
	number, _ := value.Number(a[i])
	return number
}

func (a arguments) list(i int) []any {
	list, _ := a[i].([]any)
	return list
}

func (a arguments) entries(i int) manifest.Map {
	entries, _ := a[i].(manifest.Map)
	return entries
}

var standardFunctions = sync.OnceValue(jmespath.NewFunctionCaller)

// standardNames lists the functions that are left to the library.
var standardNames = strings.Fields(`abs avg ceil ends_with floor max merge min reverse sort starts_with to_array to_number
	to_string type`)

func (s *Searcher) call(n *node, current any) (any, error) {
	name, _ := n.Value.(string)
	switch name {
	case "map", "sort_by", "max_by", "min_by":
		return s.callWithReference(name, n.Children, current)
	}
	args, err := s.each(n.Children, current)
	if err != nil {
		return nil, err
	}
	if name == "not_null" {
		return firstNotNull(args), nil
	}
	own, isOwn := functions[name]
	if err := s.pay(args, own.shallow); err != nil {
		return nil, err
	}
	var result any
	switch {
	case isOwn:
		if err = checkTypes(own.takes, args); err == nil {
			result, err = own.run(s, args)
		}
	case slices.Contains(standardNames, name):
		result, err = callStandard(name, args)
	default:
		return nil, value.Unsupported("the function " + name)
	}
	if number, isFloat := result.(float64); isFloat && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return nil, value.Unsupported("a number that JSON cannot hold")
	}
	if err != nil {
		return nil, fmt.Errorf("JMESPath function '%s': %w", name, err)
	}
	return result, nil
}

func callStandard(name string, args []any) (any, error) {
	withFloats, _ := manifest.Transform(args, func(leaf any) any {
		if whole, isInt := leaf.(int); isInt {
			return float64(whole)
		}
		return leaf
	}).([]any)
	return guarded(func() (any, error) { return standardFunctions().CallFunction(name, withFloats, nil) })
}

func firstNotNull(args []any) any {
	for _, arg := range args {
		if arg != nil {
			return arg
		}
	}
	return nil
}

// pay spends the budget for reading arguments, and returns an unknown among them as an error.
func (s *Searcher) pay(args []any, shallow bool) error {
	err := s.Budget.Known(args)
	if err == nil || !shallow || s.Budget.IsSpent() {
		return err
	}
	for _, arg := range args {
		if unknown, isUnknown := arg.(value.Unknown); isUnknown {
			return unknown
		}
		// An entry that may be absent leaves the keys unknown.
		entries, _ := arg.(manifest.Map)
		for _, entry := range valuesOf(entries) {
			if unknown, _ := entry.(value.Unknown); unknown.Opaque {
				return unknown
			}
		}
	}
	return nil
}

func checkTypes(takes string, args []any) error {
	words := strings.Fields(takes)
	if len(words) != len(args) {
		return errors.New("incorrect number of arguments")
	}
	for i, word := range words {
		if name := typeOf(args[i]); word != "?" && !strings.Contains(word, name[:1]) {
			return fmt.Errorf("argument #%d has the invalid type %s", i+1, name)
		}
	}
	return nil
}

func typeOf(v any) string {
	switch v.(type) {
	case string:
		return "string"
	case int, float64:
		return "number"
	case []any:
		return "list"
	case manifest.Map:
		return "map"
	case bool:
		return "boolean"
	}
	return "empty (null)"
}

// callWithReference runs a function that takes a list, and an expression for each of its items.
func (s *Searcher) callWithReference(name string, args []node, current any) (any, error) {
	invalid := fmt.Errorf("JMESPath function '%s' takes a list and an expression", name)
	if len(args) != 2 {
		return nil, invalid
	}
	source, reference := &args[0], &args[1]
	if name == "map" {
		source, reference = reference, source
	}
	given, err := s.orNull(source, current)
	if unknown, isUnknown := given.(value.Unknown); isUnknown {
		return nil, unknown
	}
	items, isList := given.([]any)
	if err != nil || !isList || reference.NodeType != jmespath.ASTExpRef {
		return nil, cmp.Or(err, invalid)
	}
	keys := make([]any, len(items))
	for i, item := range items {
		if keys[i], err = s.orNull(&reference.Children[0], item); err != nil {
			return nil, err
		}
	}
	if name == "map" {
		return keys, nil
	}
	if err := s.Budget.Known(keys); err != nil {
		return nil, err
	}
	sorted, err := sortBy(items, keys, name == "max_by")
	if err != nil || name == "sort_by" {
		return sorted, err
	}
	return firstNotNull(sorted), nil
}

func sortBy(items, keys []any, descending bool) ([]any, error) {
	order := make([]int, len(items))
	for i, key := range keys {
		kind := typeOf(key)
		isComparable := kind == typeOf(keys[0]) && (kind == "string" || kind == "number")
		if !isComparable && len(items) > 1 {
			return nil, errors.New("invalid type, must be number or string")
		}
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		if descending {
			i, j = j, i
		}
		if typeOf(keys[i]) == "number" {
			return cmp.Compare(arguments(keys).number(i), arguments(keys).number(j))
		}
		return cmp.Compare(arguments(keys).text(i), arguments(keys).text(j))
	})
	sorted := make([]any, len(items))
	for place, i := range order {
		sorted[place] = items[i]
	}
	return sorted, nil
}
