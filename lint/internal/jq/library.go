package jq

import (
	"sync"

	"github.com/itchyny/gojq"
)

// Library compiles expressions that share functions and variables.
type Library struct {
	// Definitions is jq text that goes before each expression.
	Definitions string
	// Filters are functions without arguments.
	Filters   map[string]func(input any) any
	Variables []string

	programs sync.Map // expression to func() (*Program, error)
}

// Compile compiles an expression, once.
func (l *Library) Compile(expression string) (*Program, error) {
	compile, ok := l.programs.Load(expression)
	if !ok {
		compile, _ = l.programs.LoadOrStore(expression, sync.OnceValues(func() (*Program, error) {
			query, err := gojq.Parse(l.Definitions + expression)
			if err != nil {
				return nil, err
			}
			options := []gojq.CompilerOption{gojq.WithVariables(l.Variables)}
			for name, filter := range l.Filters {
				options = append(options, gojq.WithFunction(name, 0, 0, func(input any, _ []any) any { return filter(input) }))
			}
			code, err := gojq.Compile(query, options...)
			return &Program{code: code}, err
		}))
	}
	return compile.(func() (*Program, error))()
}
