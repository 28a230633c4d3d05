package jmes

import (
	"errors"
	"math"
	"strconv"
	"time"

	"gopkg.in/inf.v0"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

var (
	errOperands = errors.New("the types of the operands do not go together")
	errZero     = errors.New("the divisor is zero")
	errFraction = errors.New("an operand is not a whole number")
)

type unit int

const (
	plain unit = iota
	amount
	span
)

// operand is a number, a quantity or a duration. Its number is set for all three, and counts seconds for a duration.
type operand struct {
	unit     unit
	number   float64
	quantity resource.Quantity
	duration time.Duration
}

func operandOf(v any) (operand, bool) {
	if number, isNumber := value.Number(v); isNumber {
		quantity, isQuantity := value.Quantity(strconv.FormatFloat(number, 'f', -1, 64))
		return operand{number: number, quantity: quantity}, isQuantity
	}
	text, _ := v.(string)
	if quantity, isQuantity := value.Quantity(text); isQuantity {
		return operand{unit: amount, number: quantity.AsApproximateFloat64(), quantity: quantity}, true
	}
	duration, isDuration := value.Duration(text)
	return operand{unit: span, number: duration.Seconds(), duration: duration}, isDuration
}

type operation func(a, b operand) (any, error)

func (o operation) apply(left, right any) (any, error) {
	a, leftIsValid := operandOf(left)
	b, rightIsValid := operandOf(right)
	if !leftIsValid || !rightIsValid {
		return nil, errors.New("an operand is no number, quantity or duration")
	}
	return o(a, b)
}

func arithmetic(o operation) function {
	return function{takes: "? ?", run: func(_ *Searcher, a arguments) (any, error) { return o.apply(a[0], a[1]) }}
}

func add(a, b operand) (any, error) {
	switch {
	case a.unit != b.unit:
		return nil, errOperands
	case a.unit == amount:
		a.quantity.Add(b.quantity)
		return a.quantity.String(), nil
	case a.unit == span:
		return (a.duration + b.duration).String(), nil
	}
	return a.number + b.number, nil
}

func subtract(a, b operand) (any, error) {
	b.number = -b.number
	b.duration = -b.duration
	b.quantity.Neg()
	return add(a, b)
}

func multiply(a, b operand) (any, error) {
	if a.unit == plain {
		a, b = b, a
	}
	switch {
	case b.unit != plain:
		return nil, errOperands
	case a.unit == amount:
		return a.withAmount(new(inf.Dec).Mul(a.quantity.AsDec(), b.quantity.AsDec())), nil
	case a.unit == span:
		return seconds(a.number * b.number), nil
	}
	return a.number * b.number, nil
}

func divide(a, b operand) (any, error) {
	switch {
	case a.unit != b.unit && b.unit != plain:
		return nil, errOperands
	case b.number == 0:
		return nil, errZero
	case a.unit == b.unit:
		return a.number / b.number, nil
	case a.unit == span:
		return seconds(a.number / b.number), nil
	}
	dividend, divisor := a.quantity.AsDec(), b.quantity.AsDec()
	return a.withAmount(new(inf.Dec).QuoRound(dividend, divisor, max(dividend.Scale(), divisor.Scale()), inf.RoundDown)), nil
}

func modulo(a, b operand) (any, error) {
	switch {
	case a.unit != b.unit:
		return nil, errOperands
	case b.number == 0:
		return nil, errZero
	case a.unit == span:
		return (a.duration % b.duration).String(), nil
	case !isWhole(a.number) || !isWhole(b.number):
		return nil, errFraction
	case a.unit == amount:
		return resource.NewQuantity(int64(math.Mod(a.number, b.number)), a.quantity.Format).String(), nil
	}
	return math.Mod(a.number, b.number), nil
}

func (o operand) withAmount(amount *inf.Dec) string {
	return resource.NewDecimalQuantity(*amount, o.quantity.Format).String()
}

func seconds(number float64) string { return time.Duration(number * float64(time.Second)).String() }

func isWhole(number float64) bool { return number == math.Trunc(number) }

func sum(_ *Searcher, a arguments) (any, error) {
	terms := a.list(0)
	if len(terms) == 0 {
		return nil, errors.New("at least one element in the array is required")
	}
	total := terms[0]
	for _, term := range terms[1:] {
		var err error
		if total, err = operation(add).apply(total, term); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func round(_ *Searcher, a arguments) (any, error) {
	places := a.number(1)
	if !isWhole(places) || places < 0 {
		return nil, errors.New("the number of places is not a natural number")
	}
	scale := math.Pow(10, places)
	return math.Round(a.number(0)*scale) / scale, nil
}
