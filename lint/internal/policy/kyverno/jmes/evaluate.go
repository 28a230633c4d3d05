package jmes

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kyverno/go-jmespath"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

type node = jmespath.ASTNode

// evaluate returns an unknown as a value where it is only passed on, and as an error where something depends on it.
func (s *Searcher) evaluate(n *node, current any) (any, error) {
	if !s.Budget.Spend(1) {
		return nil, value.ErrSpent
	}
	switch n.NodeType {
	case jmespath.ASTLiteral:
		return n.Value, nil
	case jmespath.ASTIdentity:
		return current, nil
	case jmespath.ASTCurrentNode:
		if _, isRoot := current.(Variables); isRoot {
			return nil, value.Unsupported("@ outside a patch")
		}
		return current, nil
	case jmespath.ASTField:
		key, _ := n.Value.(string)
		return s.field(current, key)
	case jmespath.ASTSubexpression, jmespath.ASTIndexExpression:
		left, err := s.evaluate(&n.Children[0], current)
		if err != nil {
			return nil, err
		}
		return s.evaluate(&n.Children[1], left)
	case jmespath.ASTPipe:
		left, err := s.orNull(&n.Children[0], current)
		if err != nil {
			return nil, err
		}
		return s.orNull(&n.Children[1], left)
	case jmespath.ASTIndex, jmespath.ASTSlice:
		return s.cut(n, current)
	case jmespath.ASTOrExpression, jmespath.ASTAndExpression, jmespath.ASTNotExpression:
		return s.logic(n, current)
	case jmespath.ASTComparator:
		return s.compare(n, current)
	case jmespath.ASTMultiSelectList, jmespath.ASTMultiSelectHash:
		return s.multiSelect(n, current)
	case jmespath.ASTKeyValPair:
		return s.evaluate(&n.Children[0], current)
	case jmespath.ASTFlatten:
		return s.flatten(n, current)
	case jmespath.ASTProjection, jmespath.ASTFilterProjection, jmespath.ASTValueProjection:
		return s.project(n, current)
	case jmespath.ASTFunctionExpression:
		return s.call(n, current)
	}
	return nil, fmt.Errorf("%s is not allowed here", n.NodeType)
}

// orNull takes a missing key for null.
func (s *Searcher) orNull(n *node, current any) (any, error) {
	result, err := s.evaluate(n, current)
	if _, isMissingKey := errors.AsType[NotFoundError](err); isMissingKey {
		return nil, nil //nolint:nilnil // It is JSON's null.
	}
	return result, err
}

func (s *Searcher) field(current any, key string) (any, error) {
	switch current := current.(type) {
	case Variables:
		return current.Variable(key)
	case value.Unknown:
		current.Opaque = true
		return current, nil
	case manifest.Map:
		s.Reads = append(s.Reads, Read{current, key})
		entry, exists := current[key]
		if !exists {
			return nil, NotFoundError{key}
		}
		return entry, nil
	}
	return nil, nil //nolint:nilnil // It is JSON's null.
}

// cut takes an item or a slice of a list.
func (s *Searcher) cut(n *node, current any) (any, error) {
	if unknown, isUnknown := current.(value.Unknown); isUnknown {
		return nil, unknown
	}
	list, isList := current.([]any)
	if !isList {
		return nil, nil //nolint:nilnil // It is JSON's null.
	}
	if n.NodeType == jmespath.ASTSlice {
		s.Budget.Spend(len(list))
	}
	return guarded(func() (any, error) { return jmespath.NewInterpreter().Execute(*n, list) })
}

func (s *Searcher) logic(n *node, current any) (any, error) {
	left, err := s.orNull(&n.Children[0], current)
	if err != nil {
		return nil, err
	}
	holds, err := isTrue(left)
	switch {
	case err != nil:
		return nil, err
	case n.NodeType == jmespath.ASTNotExpression:
		return !holds, nil
	case n.NodeType == jmespath.ASTAndExpression && holds:
		return s.evaluate(&n.Children[1], current)
	case n.NodeType == jmespath.ASTOrExpression && !holds:
		return s.orNull(&n.Children[1], current)
	}
	return left, nil
}

func isTrue(v any) (bool, error) {
	switch v := v.(type) {
	case value.Unknown:
		return false, v
	case int, float64:
		return true, nil
	}
	return !manifest.IsZero(v), nil
}

func (s *Searcher) compare(n *node, current any) (any, error) {
	sides, err := s.each(n.Children, current)
	if err != nil {
		return nil, err
	}
	if err := s.Budget.Known(sides); err != nil {
		return nil, err
	}
	operator := fmt.Sprint(n.Value) // The parser's type for it is private.
	if operator == "tEQ" || operator == "tNE" {
		return value.Equal(sides[0], sides[1]) == (operator == "tEQ"), nil
	}
	left, leftIsNumber := value.Number(sides[0])
	right, rightIsNumber := value.Number(sides[1])
	if !leftIsNumber || !rightIsNumber {
		return nil, nil //nolint:nilnil // It is JSON's null.
	}
	switch operator {
	case "tLT":
		return left < right, nil
	case "tLTE":
		return left <= right, nil
	case "tGT":
		return left > right, nil
	}
	return left >= right, nil
}

func (s *Searcher) each(nodes []node, current any) ([]any, error) {
	results := make([]any, len(nodes))
	for i := range nodes {
		var err error
		if results[i], err = s.orNull(&nodes[i], current); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (s *Searcher) multiSelect(n *node, current any) (any, error) {
	if unknown, isUnknown := current.(value.Unknown); isUnknown {
		return nil, unknown
	}
	if current == nil {
		return nil, nil //nolint:nilnil // It is JSON's null.
	}
	results, err := s.each(n.Children, current)
	if err != nil || n.NodeType == jmespath.ASTMultiSelectList {
		return results, err
	}
	entries := make(manifest.Map, len(results))
	for i, result := range results {
		key, _ := n.Children[i].Value.(string)
		entries[key] = result
	}
	return entries, nil
}

// source evaluates what a projection goes through. All but [*] take any error there for null.
func (s *Searcher) source(n *node, current any) (any, error) {
	result, err := s.orNull(&n.Children[0], current)
	if unknown, isUnknown := result.(value.Unknown); isUnknown {
		return nil, unknown
	}
	if _, isUnknown := value.MissingIn(err); isUnknown || n.NodeType == jmespath.ASTProjection {
		return result, err
	}
	if err != nil {
		result = nil
	}
	return result, nil
}

func (s *Searcher) flatten(n *node, current any) (any, error) {
	source, err := s.source(n, current)
	list, isList := source.([]any)
	if !isList {
		return nil, err
	}
	flat := []any{}
	for _, item := range list {
		if isOpaque(item) {
			return item, nil
		}
		inner, isList := item.([]any)
		if !isList {
			inner = []any{item}
		}
		if !s.Budget.Spend(1 + len(inner)) {
			return nil, value.ErrSpent
		}
		flat = append(flat, inner...)
	}
	return flat, nil
}

func (s *Searcher) project(n *node, current any) (any, error) {
	source, err := s.source(n, current)
	items, isSource := source.([]any)
	if n.NodeType == jmespath.ASTValueProjection {
		var entries manifest.Map
		entries, isSource = source.(manifest.Map)
		items = valuesOf(entries)
	}
	if !isSource {
		return nil, err
	}
	results := []any{}
	for _, item := range items {
		selected, err := s.selects(n, item)
		if err != nil {
			return nil, err
		}
		if !selected {
			continue
		}
		result, err := s.orNull(&n.Children[1], item)
		if err != nil || isOpaque(result) {
			return result, err
		}
		if result != nil {
			results = append(results, result)
		}
	}
	return results, nil
}

func (s *Searcher) selects(n *node, item any) (bool, error) {
	if n.NodeType != jmespath.ASTFilterProjection {
		return true, nil
	}
	result, err := s.orNull(&n.Children[2], item)
	if err != nil {
		return false, err
	}
	return isTrue(result)
}

func isOpaque(v any) bool {
	unknown, _ := v.(value.Unknown)
	return unknown.Opaque
}

func valuesOf(entries manifest.Map) []any {
	values := make([]any, 0, len(entries))
	for _, key := range manifest.SortedKeys(entries) {
		values = append(values, entries[key])
	}
	return slices.Clip(values)
}

// guarded runs code of the library, which panics on some arguments of the wrong type.
func guarded(run func() (any, error)) (result any, err error) {
	defer func() {
		if recover() != nil {
			err = value.Unsupported("an argument on which Kyverno panics")
		}
	}()
	return run()
}
