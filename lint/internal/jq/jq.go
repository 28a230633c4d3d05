// Package jq runs jq expressions within limits, compiling each once.
package jq

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/itchyny/gojq"

	"github.com/synclint/synclint/lint/internal/limit"
	"github.com/synclint/synclint/lint/internal/manifest"
)

const (
	maxMemory  = 256 << 20
	maxOutputs = 10_000
	// DefaultTimeout is Argo CD's limit for an expression in ignoreDifferences.
	DefaultTimeout = time.Second
)

// ErrLimit marks an expression that was stopped.
var ErrLimit = errors.New("the expression was stopped")

// Program is a compiled expression. It cannot see the environment or any file.
type Program struct {
	code *gojq.Code
	// stopped remembers that the program hit a limit, so that it does not cost that time again for every object.
	stopped sync.Map
}

var programs sync.Map // expression and variables to func() (*Program, error)

// Compile compiles an expression that may use the given variables.
func Compile(expression string, variables ...string) (*Program, error) {
	key := expression
	for _, variable := range variables {
		key += "\x00" + variable
	}
	compile, ok := programs.Load(key)
	if !ok {
		compile, _ = programs.LoadOrStore(key, sync.OnceValues(func() (*Program, error) {
			query, err := gojq.Parse(expression)
			if err != nil {
				return nil, err
			}
			code, err := gojq.Compile(query, gojq.WithVariables(variables))
			return &Program{code: code}, err
		}))
	}
	return compile.(func() (*Program, error))()
}

// Run returns the program's outputs. It leaves input as it is.
func (p *Program) Run(timeout time.Duration, input manifest.Map, variables ...any) ([]any, error) {
	if err, ok := p.stopped.Load(timeout); ok {
		return nil, err.(error)
	}
	ctx, done := limit.Within(context.Background(), timeout, maxMemory)
	defer done()
	var outputs []any
	for results := p.code.RunWithContext(ctx, input, variables...); ; {
		value, more := results.Next()
		err, failed := value.(error)
		switch {
		case !more:
			return outputs, nil
		case failed && ctx.Err() != nil:
			err = fmt.Errorf("%w: %w", ErrLimit, context.Cause(ctx))
			p.stopped.Store(timeout, err)
			return nil, err
		case failed:
			return nil, err
		case len(outputs) == maxOutputs:
			return nil, fmt.Errorf("%w: it gave more than the limit of %d outputs", ErrLimit, maxOutputs)
		}
		outputs = append(outputs, value)
	}
}
