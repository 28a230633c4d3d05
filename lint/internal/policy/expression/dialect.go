package expression

import (
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types/ref"

	"github.com/synclint/synclint/lint/internal/policy"
)

// Prepare returns the program of an expression that was checked in another environment than the API server's. That
// environment must track and limit costs.
func Prepare(environment *cel.Env, checked *cel.Ast) (*Program, error) {
	text := checked.Source().Content()
	program, err := environment.Program(checked)
	if err != nil {
		return nil, err
	}
	return &Program{Text: strings.TrimSpace(text), program: program, scans: scanningMacro.MatchString(text)}, nil
}

// ScopeOf returns a sealed scope for prepared programs.
func ScopeOf(variables map[string]*Program) *Scope { return &Scope{variables: variables} }

// Extend gives values, on first use, to the variables that the API server does not have. resolve returns nil for others.
func (e *Evaluation) Extend(resolve func(name string) ref.Val) { e.extension = resolve }

// Unknown returns a value that stands for something missing.
func (e *Evaluation) Unknown(missing policy.Missing) ref.Val { return e.unknown(missing) }

// View shows an object other than the request's to the expressions.
func (e *Evaluation) View(object policy.Object) ref.Val { return e.view(&object, false) }
