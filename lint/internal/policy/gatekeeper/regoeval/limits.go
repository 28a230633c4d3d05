package regoeval

import (
	"errors"
	"fmt"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/internal/cputime"
)

const (
	// maxSteps bounds both time and memory. A step is an expression, a unification, or one value or bytesPerStep of text
	// that a function is given.
	maxSteps     = 2_000_000
	bytesPerStep = 16
	// maxTime is for the work inside OPA that takes no steps and cannot be interrupted.
	maxTime = 10 * time.Second
)

var errTooSlow = errors.New("it ran past the time limit")

// multiplying holds the functions whose result can be as large as the product of their operands.
var multiplying = map[string]bool{
	ast.Concat.Name: true, ast.Replace.Name: true, ast.ReplaceN.Name: true, ast.RegexReplace.Name: true,
}

// supervised returns what work does, or an error if that panics or takes too much CPU time.
func supervised[T any](work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	watch := cputime.Start()
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("internal error in OPA: %v", cause)
			}
			done <- o
		}()
		o.value, o.err = work()
	}()
	for watch.Elapsed() < maxTime {
		select {
		case o := <-done:
			return o.value, o.err
		case <-time.After(time.Second):
		}
	}
	var none T
	return none, errTooSlow
}
