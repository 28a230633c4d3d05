package jq

import (
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Query is one run of an expression. It is serialisable, as is its Answer.
type Query struct {
	Expression string
	Timeout    time.Duration
	Input      manifest.Object
}

// Answer is the outcome of a Query.
type Answer struct {
	// Outputs is a JSON list.
	Outputs []byte
	// Failure is jq's own error, and Limit says which limit stopped it.
	Failure, Limit string
}

// Sandbox answers queries in another process, where one step such as "x" * 2e9 cannot take this one's memory.
type Sandbox func(Query) Answer

// The sandbox belongs to the process, as the compiled programs and the memory that it protects do.
var sandbox atomic.Pointer[Sandbox]

// UseSandbox sends there, from now on, each expression from Compile that could build a large value.
func UseSandbox(run Sandbox) { sandbox.Store(&run) }

// Answer runs the query in this process.
func (q Query) Answer() Answer {
	program, err := Compile(q.Expression)
	var outputs []any
	if err == nil {
		outputs, err = program.runHere(q.Timeout, q.Input, nil)
	}
	switch {
	case errors.Is(err, ErrLimit):
		return Answer{Limit: err.Error()[len(ErrLimit.Error()+": "):]}
	case err != nil:
		return Answer{Failure: err.Error()}
	}
	return Answer{Outputs: manifest.JSON(outputs)}
}

func (a Answer) result() ([]any, error) {
	switch {
	case a.Limit != "":
		return nil, fmt.Errorf("%w: %s", ErrLimit, a.Limit)
	case a.Outputs == nil:
		return nil, errors.New(a.Failure)
	}
	value, err := manifest.FromJSON(a.Outputs)
	outputs, _ := value.([]any)
	return outputs, err
}

const (
	plainString = `"(?:[^"\\]|\\[^(])*"`
	plainIndex  = `\[\s*(?:-?\d+|` + plainString + `)?\s*\]`
	plainWord   = `(?:del|path|select|and|or|not|true|false|null|has|type|length|test|startswith|endswith|contains|any|all|IN)\b`
)

var selection = regexp.MustCompile(`^(?:\s|\.\w*|\d+\b|[?|(),;<>]|[=!<>]=|//|` + plainString + `|` + plainIndex + `|` + plainWord + `)*$`)

// onlySelects reports whether an expression does no more than walk and test its input, as nearly all do.
func onlySelects(expression string) bool { return selection.MatchString(expression) }
