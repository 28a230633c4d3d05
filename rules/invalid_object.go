package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

var invalidObject = &lint.Rule{
	ID:       "invalid-object",
	Summary:  "An object that the API server's validation refuses.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("invalid-object"),
	Run: func(pass *lint.Pass) error {
		for _, refusal := range withoutEchoes(pass.Refusals()) {
			switch {
			case isAnotherRules(refusal):
			case refusal.Reason == "":
				pass.Report(undecided(refusal))
			default:
				pass.Report(describeRefusal(refusal))
			}
		}
		return nil
	},
}

// defaultsTo names the sibling from which the API server fills in a port that is left out.
var defaultsTo = map[string]string{"targetPort": "port", "hostPort": "containerPort"}

// withoutEchoes leaves out the refusal of a default that only copies a refused field.
func withoutEchoes(refusals []lint.Refusal) []lint.Refusal {
	refused := map[lint.Place]bool{}
	for _, refusal := range refusals {
		refused[lint.Place{Object: refusal.Object, Field: refusal.Field}] = true
	}
	return slices.DeleteFunc(refusals, func(refusal lint.Refusal) bool {
		parent, key := splitPointer(refusal.Field)
		original := lint.Place{Object: refusal.Object, Field: parent + "/" + defaultsTo[key]}
		return refused[original] && !has(refusal.Object, refusal.Field)
	})
}

// isAnotherRules reports whether a refusal is for a tool's file, or for a label that was meant as Argo CD's annotation.
func isAnotherRules(refusal lint.Refusal) bool {
	parent, key := splitPointer(refusal.Field)
	isMisplaced := key == "argocd.argoproj.io/sync-wave" || key == "argocd.argoproj.io/sync-options"
	return toolGroups[refusal.Object.Group] != "" || parent == "/metadata/labels" && isMisplaced
}

func undecided(refusal lint.Refusal) lint.Report {
	return lint.Report{
		Object:   refusal.Object,
		At:       refusal.At,
		Severity: lint.Note,
		Effect:   lint.NoEffect,
		Cause:    "undecided",
		Headline: "an object could not be validated in full",
		Message:  fmt.Sprintf("%s could not be validated in full: %s", refusal.Object, refusal.Detail),
	}
}

func describeRefusal(refusal lint.Refusal) lint.Report {
	object := refusal.Object
	report := lint.Report{
		Object:  object,
		Fields:  []string{refusal.Field},
		At:      refusal.At,
		Cause:   strings.TrimSpace(refusal.Reason + " " + keysOf([]string{refusal.Field})[0]),
		Label:   strings.ReplaceAll(refusal.Reason, "-", " "),
		Message: fmt.Sprintf("the API server refuses %s, as %s", object, refusalClause(refusal)),
		Remedy:  remedyFor(refusal),
		Doubts:  refusal.Doubts,
	}
	report.Headline = "the API server refuses an object"
	report.Topic = report.Cause + " " + refusal.Detail
	if refusal.Field == "" {
		report.Fields = nil
		report.At.Field = "/kind"
	}
	if refusal.Meant != "" {
		report.Edits = []lint.Edit{{Object: object, Field: refusal.Field, Action: lint.Set, Value: refusal.Meant}}
		report.Unsafe = true
	}
	if refusal.At.Object == object && !object.IsEditable() {
		report.Remedy += "; if it does not come from your values, use another version of the source"
	}
	switch {
	case refusal.OfPatch:
		report.Severity = lint.Note
		report.Effect = lint.NoEffect
		report.Remedy = "nothing needs to change if this is a patch; otherwise " + report.Remedy
	case object.Application != nil:
		report.Symptom = failsToSync
	}
	return report
}

// refusalClause says what is wrong, as a clause.
func refusalClause(refusal lint.Refusal) string {
	field := cmp.Or(dotted(refusal.Field), "the object")
	_, isWritten := refusal.Object.Get(refusal.Field)
	var fault string
	switch {
	case refusal.OfKey:
		parent, _ := splitPointer(refusal.Field)
		fault = fmt.Sprintf("%s has the key %s", dotted(parent), shownValue(refusal.Value))
	case !isWritten && refusal.Value == nil:
		fault = field + " is missing"
	case refusal.Reason == "required" && refusal.Detail == "":
		fault = field + " is empty"
	case refusal.Reason == "duplicate" && refusal.Value != nil:
		fault = fmt.Sprintf("%s repeats %s", field, shownValue(refusal.Value))
	case refusal.Value != nil:
		fault = fmt.Sprintf("%s is %s", field, shownValue(refusal.Value))
		if refusal.Detail == "" {
			fault += ", which " + cmp.Or(predicates[refusal.Reason], "is invalid")
		}
	default:
		fault = field + " " + cmp.Or(predicates[refusal.Reason], "is invalid")
	}
	if refusal.Detail != "" {
		fault += ": " + shownDetail(refusal.Detail)
	}
	return fault
}

var predicates = map[string]string{
	"required":    "is incomplete",
	"unsupported": "is not supported",
	"duplicate":   "repeats an earlier item",
	"not-found":   "is not found",
	"forbidden":   "is forbidden",
	"too-long":    "is too long",
	"too-short":   "is too short",
	"too-many":    "has too many items",
	"too-few":     "has too few items",
}

// A message has room for this many characters of a value, and of the server's explanation.
const (
	maxShownValue  = 80
	maxShownDetail = 300
)

func shownValue(value any) string {
	text, isText := value.(string)
	if !isText {
		return fmt.Sprint(value)
	}
	if characters := []rune(text); len(characters) > maxShownValue {
		return fmt.Sprintf("%q... (%d characters)", string(characters[:maxShownValue]), len(characters))
	}
	return strconv.Quote(text)
}

// examples matches what the server appends to its explanation of a name's syntax.
var examples = regexp.MustCompile(` \((e\.g\. .*)?regex used for validation is .*\)`)

func shownDetail(detail string) string {
	firstLine, _, _ := strings.Cut(examples.ReplaceAllString(detail, ""), "\n")
	if characters := []rune(firstLine); len(characters) > maxShownDetail {
		return string(characters[:maxShownDetail]) + "..."
	}
	return firstLine
}

func remedyFor(refusal lint.Refusal) string {
	const maxShownAllowed = 12
	key := keysOf([]string{refusal.Field})[0]
	_, isWritten := refusal.Object.Get(refusal.Field)
	switch {
	case refusal.Meant != "":
		return fmt.Sprintf("did you mean %q?", refusal.Meant)
	case refusal.At.Object != refusal.Object:
		return "Argo CD takes this value from the Application's " + dotted(refusal.At.Field) + "; correct it there"
	case refusal.Reason == "not-found":
		return "declare it, or correct the name"
	case len(refusal.Allowed) > 0:
		allowed := slices.DeleteFunc(slices.Clone(refusal.Allowed), func(value string) bool { return value == "" })
		return "set " + key + " to one of " + phrase.Few(allowed, maxShownAllowed)
	case refusal.Reason == "duplicate":
		return "rename or delete one of them"
	case !isWritten:
		return "set " + key
	}
	return "correct " + cmp.Or(key, "the object")
}
