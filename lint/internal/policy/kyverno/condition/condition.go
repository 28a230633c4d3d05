// Package condition has the operators of Kyverno's preconditions and deny conditions.
package condition

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blang/semver/v4"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// Result says whether a condition holds.
type Result struct {
	Holds bool
	// Witness is the item of a list key that makes it hold, or nil.
	Witness any
}

type operator func(key, operand any, budget *value.Budget) Result

// operators holds each by its name in lower case. An operand of a type that one does not take makes it false.
var operators = map[string]operator{
	"equal":     equality(true),
	"equals":    equality(true),
	"notequal":  equality(false),
	"notequals": equality(false),

	"greaterthan":         ordering(order, 1),
	"greaterthanorequals": ordering(order, 1, 0),
	"lessthan":            ordering(order, -1),
	"lessthanorequals":    ordering(order, -1, 0),

	"durationgreaterthan":         ordering(durationOrder, 1),
	"durationgreaterthanorequals": ordering(durationOrder, 1, 0),
	"durationlessthan":            ordering(durationOrder, -1),
	"durationlessthanorequals":    ordering(durationOrder, -1, 0),

	"anyin":    membership{in: true}.evaluate,
	"anynotin": membership{}.evaluate,
	"allin":    membership{in: true, all: true}.evaluate,
	"allnotin": membership{all: true}.evaluate,
	"in":       membership{in: true, all: true, isOld: true}.evaluate,
	"notin":    membership{isOld: true}.evaluate,
}

// IsOperator reports whether Kyverno has an operator.
func IsOperator(name string) bool { return operators[strings.ToLower(name)] != nil }

// Evaluate applies an operator. The error is a value.Unknown if the answer depends on one.
func Evaluate(name string, key, operand any, budget *value.Budget) (Result, error) {
	name = strings.ToLower(name)
	apply := operators[name]
	if apply == nil {
		return Result{}, fmt.Errorf("unknown operator %q", name)
	}
	if err := budget.Known(operand); err != nil {
		return Result{}, err
	}
	err := budget.Known(key)
	if err == nil {
		return apply(key, operand, budget), nil
	}
	// The known items of a list may be enough to decide.
	items, isList := key.([]any)
	isAny := strings.HasPrefix(name, "any")
	if isList && (isAny || strings.HasPrefix(name, "all")) {
		known := slices.DeleteFunc(slices.Clone(items), func(item any) bool { return budget.Known(item) != nil })
		if result := apply(known, operand, budget); result.Holds == isAny {
			return result, nil
		}
	}
	return Result{}, err
}

func equality(wanted bool) operator {
	return func(key, operand any, budget *value.Budget) Result {
		// A null key is neither equal nor unequal to anything.
		return Result{Holds: key != nil && isEqual(key, operand, budget) == wanted}
	}
}

func isEqual(key, operand any, budget *value.Budget) bool {
	if number, isNumber := value.Number(key); isNumber {
		other, isNumeric := numeric(operand)
		return isNumeric && number == other
	}
	text, isText := key.(string)
	if !isText {
		return value.Equal(key, operand)
	}
	if sign, areDurations := spanOrder(key, operand); areDurations {
		return sign == 0
	}
	pattern, isText := operand.(string)
	if quantity, isQuantity := value.Quantity(text); isQuantity {
		other, isQuantity := value.Quantity(pattern)
		return isQuantity && quantity.Equal(other)
	}
	return isText && budget.Matches(pattern, text)
}

func ordering(compare func(key, operand any) (int, bool), accepted ...int) operator {
	return func(key, operand any, _ *value.Budget) Result {
		sign, isOrdered := compare(key, operand)
		return Result{Holds: isOrdered && slices.Contains(accepted, sign)}
	}
}

// order compares as the first that fits of durations, quantities, numbers and semantic versions.
func order(key, operand any) (sign int, isOrdered bool) {
	if sign, areDurations := spanOrder(key, operand); areDurations {
		return sign, true
	}
	keyText, _ := key.(string)
	operandText, _ := operand.(string)
	keyQuantity, keyIsQuantity := value.Quantity(keyText)
	if other, isQuantity := value.Quantity(operandText); isQuantity && keyIsQuantity {
		return keyQuantity.Cmp(other), true
	}
	if number, isNumeric := numeric(key); isNumeric {
		if sign, areDurations := spanOrder(number, operand); areDurations {
			return sign, true
		}
		other, isNumeric := numeric(operand)
		return cmp.Compare(number, other), isNumeric
	}
	version, keyErr := semver.Parse(keyText)
	other, operandErr := semver.Parse(operandText)
	return version.Compare(other), keyErr == nil && operandErr == nil
}

func numeric(v any) (float64, bool) {
	if text, isText := v.(string); isText {
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	}
	return value.Number(v)
}

// spanOrder is durationOrder where at least one side is written as a duration, which "0" is not.
func spanOrder(key, operand any) (sign int, areDurations bool) {
	_, keyIsText := key.(string)
	_, operandIsText := operand.(string)
	if !keyIsText && !operandIsText || key == "0" || operand == "0" {
		return 0, false
	}
	return durationOrder(key, operand)
}

func durationOrder(key, operand any) (sign int, areDurations bool) {
	left, leftIsDuration := durationOf(key)
	right, rightIsDuration := durationOf(operand)
	return cmp.Compare(left, right), leftIsDuration && rightIsDuration
}

// durationOf takes a number for whole seconds.
func durationOf(v any) (time.Duration, bool) {
	if number, isNumber := value.Number(v); isNumber {
		return time.Duration(number) * time.Second, true
	}
	text, _ := v.(string)
	return value.Duration(text)
}

// spelled returns a value as the operators on sets see it.
func spelled(v any) string {
	switch v.(type) {
	case nil, manifest.Map, []any:
		return fmt.Sprint(v)
	}
	return manifest.Text(v)
}
