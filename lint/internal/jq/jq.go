// Package jq runs jq expressions within limits, compiling each once.
package jq

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/itchyny/gojq"

	"github.com/synclint/synclint/lint/internal/limit"
	"github.com/synclint/synclint/lint/internal/manifest"
)

const (
	maxMemory  = 256 << 20
	maxOutputs = 10_000
	// maxLength keeps the compiler, which recurses, within its stack.
	maxLength = 64 << 10
	// DefaultTimeout is Argo CD's limit for an expression in ignoreDifferences.
	DefaultTimeout = time.Second
	// maxTimeout holds whatever the repository sets that limit to.
	maxTimeout = 5 * time.Second
)

// ErrLimit marks an expression that was stopped.
var ErrLimit = errors.New("the expression was stopped")

// errTooMany depends on the input and costs little, so it is not remembered.
var errTooMany = fmt.Errorf("%w: it gave more than the limit of %d outputs", ErrLimit, maxOutputs)

// Program is a compiled expression. It cannot see the environment or any file.
type Program struct {
	// code is nil for an expression that is too long.
	code *gojq.Code
	// risky is the expression, if it is better run in a Sandbox.
	risky string
	// stopped remembers that the program hit a limit, so that it does not cost that time again for every object.
	stopped sync.Map
}

func compile(expression string, options ...gojq.CompilerOption) (*Program, error) {
	if len(expression) > maxLength {
		return &Program{}, nil // Argo CD may well compile it.
	}
	query, err := gojq.Parse(expression)
	if err != nil {
		return nil, err
	}
	code, err := gojq.Compile(query, options...)
	return &Program{code: code}, err
}

// programKey is an expression and its Library, if it has one.
type programKey struct {
	library    *Library
	expression string
}

// programs holds the expressions that were used last.
var programs, _ = lru.New[programKey, func() (*Program, error)](4096) // Only a size below 1 is an error.

// remembered returns what build gives, and calls it only if the key has not been used lately.
func remembered(key programKey, build func() (*Program, error)) (*Program, error) {
	if known, ok := programs.Get(key); ok {
		return known()
	}
	once := sync.OnceValues(build)
	if known, ok, _ := programs.PeekOrAdd(key, once); ok {
		return known()
	}
	return once()
}

// Compile compiles an expression, unless it has done so lately.
func Compile(expression string) (*Program, error) {
	return remembered(programKey{expression: expression}, func() (*Program, error) {
		program, err := compile(expression)
		if err == nil && program.code != nil && !onlySelects(expression) {
			program.risky = expression
		}
		return program, err
	})
}

// Run returns the program's outputs. It leaves input as it is.
func (p *Program) Run(timeout time.Duration, input manifest.Map, variables ...any) (outputs []any, err error) {
	if err, ok := p.stopped.Load(timeout); ok {
		return nil, err.(error)
	}
	if run := sandbox.Load(); run != nil && p.risky != "" {
		outputs, err = (*run)(Query{p.risky, timeout, input}).result()
	} else {
		outputs, err = p.runHere(timeout, input, variables)
	}
	if errors.Is(err, ErrLimit) && err.Error() != errTooMany.Error() {
		p.stopped.Store(timeout, err)
	}
	return outputs, err
}

// runHere does not wait for gojq past a limit, as nothing can interrupt one of its functions.
func (p *Program) runHere(timeout time.Duration, input manifest.Map, variables []any) ([]any, error) {
	if p.code == nil {
		return nil, fmt.Errorf("%w: it is over the length limit of %d KiB", ErrLimit, maxLength>>10)
	}
	ctx, done := limit.Within(context.Background(), min(timeout, maxTimeout), maxMemory)
	defer done()
	// Whenever gojq deletes, it writes to every map of its input, and others are reading those.
	input, variables = manifest.Clone(input), manifest.Clone(variables)
	var outputs []any
	ended := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				ended <- errors.New("jq crashed")
			}
		}()
		ended <- collect(p.code.RunWithContext(ctx, input, variables...), &outputs)
	}()
	select {
	case err := <-ended:
		if err == nil {
			return outputs, nil
		} else if ctx.Err() == nil {
			return nil, err
		}
	case <-ctx.Done():
	}
	return nil, fmt.Errorf("%w: %w", ErrLimit, context.Cause(ctx))
}

func collect(results gojq.Iter, outputs *[]any) error {
	for value, more := results.Next(); more; value, more = results.Next() {
		if err, failed := value.(error); failed {
			return err
		}
		if len(*outputs) == maxOutputs {
			return errTooMany
		}
		*outputs = append(*outputs, value)
	}
	return nil
}
