package kyverno

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

type status int

const (
	skipped status = iota
	passed
	// undecided is a rule that may fail, or may change the object.
	undecided
	failed
	// errored is a rule that cannot be applied to the object, on the cluster as well.
	errored
)

// outcome is what one rule makes of one request.
type outcome struct {
	status  status
	message string
	// field points into the object, and source into the rule.
	field, source string
	missing       []policy.Missing
}

// outcomeOf returns that of a rule which ends in an error.
func outcomeOf(err error) outcome {
	if missing, isUnknown := value.MissingIn(err); isUnknown {
		return unsure(missing)
	}
	return outcome{status: errored, message: err.Error()}
}

func unsure(missing ...policy.Missing) outcome { return outcome{status: undecided, missing: missing} }

// missingDefinition stands for a policy or an exception that holds placeholders, or does not compile.
var missingDefinition = policy.Missing{Kind: policy.MissingDefinition}

// given returns the outcome of a rule that applies only if some missing things turn out so.
func (o outcome) given(missing []policy.Missing) outcome {
	if len(missing) == 0 || o.status < undecided {
		return o
	}
	return unsure(slices.Concat(missing, o.missing)...)
}

// maxMessage bounds a message, into which a policy can copy any amount of text.
const maxMessage = 1000

func oneLine(message string) string {
	line := strings.Join(strings.Fields(message), " ")
	if len(line) > maxMessage {
		return strings.ToValidUTF8(line[:maxMessage], "") + "…"
	}
	return line
}

// record adds an outcome to a verdict. The denial has the rule's name, its mode and its sources.
func (e *evaluation) record(verdict *policy.Verdict, d *definition, o outcome, denial policy.Denial) {
	o = o.given(e.seen.Missing)
	if o.status == undecided {
		verdict.AddUnknown(d.ref(), o.missing...)
	}
	if o.status != failed && (o.status != errored || !e.failsClosed(d)) {
		return
	}
	if o.status == errored {
		denial.Kind = policy.Failed
	}
	denial.Policy = d.ref()
	denial.Message = oneLine(o.message)
	if o.field != "" {
		denial.Fields = []string{o.field}
	}
	verdict.Denials = append(verdict.Denials, denial)
}
