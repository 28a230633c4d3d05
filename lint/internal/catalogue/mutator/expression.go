package mutator

import (
	_ "embed" // For the jq functions.
	"fmt"
	"time"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var (
	//go:embed mutator.jq
	mutatorFunctions string
	//go:embed hazard.jq
	hazardFunctions string

	forMutators = &jq.Library{
		Definitions: mutatorFunctions,
		Filters:     map[string]func(any) any{"quantity": canonicalQuantity, "amount": amount, "duration": canonicalDuration},
		Variables:   []string{"$trigger", "$namespace", "$programs"},
	}
	forHazards = &jq.Library{Definitions: hazardFunctions, Variables: []string{"$release", "$namespace"}}
	// forArgoCD has nothing of ours, as Argo CD will run the expression.
	forArgoCD = &jq.Library{}
)

// run gives nothing for an input that the expression fails on: it is not of the shape that the entry is about.
func run(library *jq.Library, expression string, input manifest.Map, variables ...any) []any {
	program, err := library.Compile(expression)
	if err != nil {
		return nil
	}
	outputs, _ := program.Run(jq.DefaultTimeout, input, variables...)
	return outputs
}

// Paths returns, as pointers, the paths that an expression gives for an input. It has a mutator's functions.
func Paths(expression string, input manifest.Map) []string {
	var pointers []string
	for _, output := range run(forMutators, expression, input, make([]any, len(forMutators.Variables))...) {
		steps, _ := output.([]any)
		var pointer string
		for _, step := range steps {
			pointer += manifest.Pointer(manifest.Text(step))
		}
		pointers = append(pointers, pointer)
	}
	return pointers
}

func check(library *jq.Library, field, expression string) error {
	if expression == "" {
		return nil
	}
	if _, err := library.Compile(expression); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

// canonicalQuantity spells a quantity as Go types write it back. Anything else stays as it is.
func canonicalQuantity(value any) any {
	parsed, ok := quantity.Parse(value)
	if !ok {
		return value
	}
	return parsed.String()
}

// amount gives a quantity as a number, and null for anything else.
func amount(value any) any {
	parsed, ok := quantity.Parse(value)
	if !ok {
		return nil
	}
	return parsed.AsApproximateFloat64()
}

// canonicalDuration spells a duration as Go types write it back. Anything else stays as it is.
func canonicalDuration(value any) any {
	text, _ := value.(string)
	parsed, err := time.ParseDuration(text)
	if err != nil {
		return value
	}
	return parsed.String()
}
