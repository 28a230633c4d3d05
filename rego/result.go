package rego

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/lint"
)

// result is one member of a policy's report, as it is cached.
type result struct {
	Rule string
	Body resultBody
}

// resultBody is what a policy writes.
type resultBody struct {
	Object   *int      `json:"object"`
	Field    pointer   `json:"field"`
	Message  string    `json:"message"`
	Headline string    `json:"headline"`
	Label    string    `json:"label"`
	Remedy   string    `json:"remedy"`
	Cause    string    `json:"cause"`
	Severity string    `json:"severity"`
	Effect   string    `json:"effect"`
	Related  []related `json:"related"`
	Edits    []edit    `json:"edits"`
	Unsafe   bool      `json:"unsafe"`
}

type related struct {
	Object  *int    `json:"object"`
	Field   pointer `json:"field"`
	Message string  `json:"message"`
}

type edit struct {
	Action string  `json:"action"`
	Field  pointer `json:"field"`
	Value  any     `json:"value"`
}

// pointer is a JSON pointer, which a policy may also write as a list of keys and indexes.
type pointer string

func (p *pointer) UnmarshalJSON(data []byte) error {
	var field any
	if err := json.Unmarshal(data, &field); err != nil {
		return err
	}
	if text, ok := field.(string); ok && (text == "" || text[0] == '/') {
		*p = pointer(text)
		return nil
	}
	keys, ok := field.([]any)
	for _, key := range keys {
		switch key := key.(type) {
		case string:
			*p += pointer(lint.Pointer(key))
		case float64:
			*p += pointer(lint.Pointer(strconv.Itoa(int(key))))
		default:
			ok = false
		}
	}
	if !ok {
		const forms = `a list such as ["spec", "ports", 0] or a JSON pointer such as "/spec/ports/0"`
		return fmt.Errorf("field must be %s, not %s", forms, data)
	}
	return nil
}

// readResults checks a policy's report on an input that has so many objects.
func readResults(rule string, report *ast.Term, objects int) ([]result, error) {
	if report == nil {
		return nil, errors.New("report is undefined")
	}
	members, ok := report.Value.(ast.Set)
	if !ok {
		return nil, errors.New("report is not a set")
	}
	var results []result
	for _, member := range members.Slice() {
		found := result{Rule: rule}
		if err := found.Body.decode(member); err != nil {
			return nil, err
		}
		if err := found.Body.check(objects); err != nil {
			return nil, err
		}
		results = append(results, found)
	}
	return results, nil
}

func (b *resultBody) decode(term *ast.Term) error {
	if _, ok := term.Value.(ast.Object); !ok {
		return fmt.Errorf(`it is a %s, not an object with "object", "field" and "message"`, ast.ValueName(term.Value))
	}
	value, err := ast.JSON(term.Value)
	if err != nil {
		return err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(b)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if strings.HasSuffix(wrong.Field, "object") {
			return errNoObject
		}
		return fmt.Errorf("%s cannot be of type %s", wrong.Field, wrong.Value)
	}
	if key, ok := strings.CutPrefix(fmt.Sprint(err), "json: unknown field "); ok {
		keys := []string{
			"object", "field", "message", "label", "remedy", "cause", "severity", "effect",
			"related", "edits", "unsafe", "action", "value",
		}
		return fmt.Errorf("it has the unknown key %s%s", key, lint.DidYouMean(strings.Trim(key, `"`), keys))
	}
	return err
}

var actions = []string{string(lint.Set), string(lint.Append), string(lint.Delete), string(lint.Rename)}

var errNoObject = errors.New(`"object" must be the id of an object of the input`)

func (b *resultBody) check(objects int) error {
	isKnown := func(id *int) bool { return id != nil && *id >= 0 && *id < objects }
	if !isKnown(b.Object) {
		return errNoObject
	}
	if b.Message == "" {
		return errors.New(`it has no "message"`)
	}
	for _, place := range b.Related {
		if !isKnown(place.Object) {
			return fmt.Errorf("related: %w", errNoObject)
		}
	}
	for _, change := range b.Edits {
		if err := oneOf("an edit's action", change.Action, actions); err != nil {
			return err
		}
		if change.Field == "" {
			return errors.New(`an edit has no "field"`)
		}
		if key, _ := change.Value.(string); change.Action == string(lint.Rename) && key == "" {
			return errors.New(`an edit that renames needs the new key as its "value"`)
		}
	}
	return cmp.Or(
		oneOf("severity", cmp.Or(b.Severity, severities[0]), severities),
		oneOf("effect", cmp.Or(b.Effect, effects[0]), effects),
	)
}

func (r result) report(subjects []subject) lint.Report {
	b := r.Body
	about := subjects[*b.Object]
	report := lint.Report{
		Severity: lint.Severity(b.Severity), Effect: lint.Effect(b.Effect),
		Object: about.object, Applications: []*lint.Application{about.application}, Cause: b.Cause,
		Message: strings.ReplaceAll(b.Message, "\n", " "), Label: b.Label, Remedy: b.Remedy, Unsafe: b.Unsafe,
		Headline: b.Headline,
	}
	if b.Field != "" {
		report.Fields = []string{string(b.Field)}
	}
	for _, place := range b.Related {
		report.Related = append(report.Related, lint.Place{
			Object: subjects[*place.Object].object, Field: string(place.Field), Message: place.Message,
		})
	}
	for _, change := range b.Edits {
		report.Edits = append(report.Edits, lint.Edit{
			Object: about.object, Field: string(change.Field),
			Action: lint.Action(change.Action), Value: withIntegers(change.Value),
		})
	}
	return report
}

// withIntegers turns whole numbers into int, in place, as an Object's body has them.
func withIntegers(value any) any {
	switch value := value.(type) {
	case float64:
		if value == float64(int(value)) {
			return int(value)
		}
	case []any:
		for i, item := range value {
			value[i] = withIntegers(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withIntegers(item)
		}
	}
	return value
}
