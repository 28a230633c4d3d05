package jq

import (
	"github.com/itchyny/gojq"
)

// Library compiles expressions that share functions and variables.
type Library struct {
	// Definitions is jq text that goes before each expression.
	Definitions string
	// Filters are functions without arguments.
	Filters   map[string]func(input any) any
	Variables []string
}

// Compile compiles an expression, unless it has done so lately.
func (l *Library) Compile(expression string) (*Program, error) {
	return remembered(programKey{l, expression}, func() (*Program, error) {
		options := []gojq.CompilerOption{gojq.WithVariables(l.Variables)}
		for name, filter := range l.Filters {
			options = append(options, gojq.WithFunction(name, 0, 0, func(input any, _ []any) any { return filter(input) }))
		}
		return compile(l.Definitions+expression, options...)
	})
}
