package apiserver

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Reason is the way in which a field is invalid.
type Reason string

// The reasons.
const (
	Required    Reason = "required"
	Invalid     Reason = "invalid"
	Unsupported Reason = "unsupported"
	Duplicate   Reason = "duplicate"
	NotFound    Reason = "not-found"
	Forbidden   Reason = "forbidden"
	TooLong     Reason = "too-long"
	TooShort    Reason = "too-short"
	TooMany     Reason = "too-many"
	TooFew      Reason = "too-few"
	WrongType   Reason = "wrong-type"
)

var reasons = map[field.ErrorType]Reason{
	field.ErrorTypeRequired:     Required,
	field.ErrorTypeInvalid:      Invalid,
	field.ErrorTypeNotSupported: Unsupported,
	field.ErrorTypeDuplicate:    Duplicate,
	field.ErrorTypeNotFound:     NotFound,
	field.ErrorTypeForbidden:    Forbidden,
	field.ErrorTypeTooLong:      TooLong,
	field.ErrorTypeTooShort:     TooShort,
	field.ErrorTypeTooMany:      TooMany,
	field.ErrorTypeTooFew:       TooFew,
	field.ErrorTypeTypeInvalid:  WrongType,
}

// Refusal is one reason why the server does not take an object.
type Refusal struct {
	// Field is a pointer into the object of the request. The object need not have the field.
	Field  string
	Reason Reason
	// Value is the scalar at fault, or nil. It is never what a Secret holds.
	Value any
	// OfKey is set if the fault is in the last key of Field, and not in its value. Value is then the key.
	OfKey bool
	// Allowed lists the values that the field can take, if the server says so.
	Allowed []string
	// Detail is the server's own explanation. It may be empty.
	Detail string
	// Omission is set if the refusal is for something that the object leaves out.
	Omission bool
	// Condition is what the refusal depends on that the request does not show.
	Condition Condition
}

// Condition is something that must hold of the cluster for a refusal to happen. The zero Condition always holds.
type Condition struct {
	Kind ConditionKind
	// Minor is a minor version of Kubernetes, for the kinds that name one.
	Minor int
}

// ConditionKind is a kind of Condition.
type ConditionKind int

// The kinds of condition.
const (
	Always ConditionKind = iota
	// OlderThan holds on a cluster before Minor.
	OlderThan
	// GateOff holds unless the cluster turns on a feature gate that is on by default from Minor.
	GateOff
	// NoNewValue holds unless a Kubernetes later than Minor, which is the library's, has added the value.
	NoNewValue
	// DefinedByCRD holds unless an aggregated API server serves the kind.
	DefinedByCRD
	// DefaultNodePorts holds unless the cluster has its own range of node ports.
	DefaultNodePorts
)

// IsLike reports whether two refusals are of the same field, in the same way.
func (r Refusal) IsLike(other Refusal) bool {
	return r.Field == other.Field && r.Reason == other.Reason
}

// IsSelfContained reports whether a refusal would stand whatever else the object had.
func (r Refusal) IsSelfContained() bool {
	isOfValue := r.Reason == Unsupported || r.Reason == TooLong || r.Reason == WrongType
	return !r.Omission && (isOfValue || r.OfKey || manifest.Within(r.Field, "/metadata"))
}

// conditions holds the origins that this package gives to its own errors.
var conditions = map[string]ConditionKind{originNodePorts: DefaultNodePorts, originCustomName: DefinedByCRD}

// refusalOf turns the server's error into a refusal of the object as it is written.
func refusalOf(object manifest.Object, err *field.Error) Refusal {
	refusal := Refusal{
		Reason:    reasons[err.Type],
		Detail:    schemaPrefix.ReplaceAllString(err.Detail, ""),
		Condition: Condition{Kind: conditions[err.Origin]},
	}
	if listsValues.MatchString(refusal.Detail) {
		refusal.Allowed = unquoteAll(refusal.Detail)
		refusal.Detail = ""
	}
	refusal.Field, refusal.OfKey = locate(object, err)
	written, _ := manifest.Lookup(object, refusal.Field)
	// The server's value is a canonical form, a default or a count as often as it is what was written.
	refusal.Value = scalarOf(written)
	if refusal.OfKey {
		refusal.Value = scalarOf(err.BadValue)
	}
	if refusal.Reason == NotFound && strings.Contains(refusal.Field, "/volumeMounts/") {
		refusal.Allowed = volumesFor(object, refusal.Field)
		refusal.Detail = "the pod has no volume of that name"
	}
	refusal.Omission = !refusal.OfKey && (written == nil || refusal.Reason == Required && refusal.Value == nil)
	return withoutSecrets(object, refusal)
}

// volumesFor returns the names of the volumes that a mount could have, other than those that its container mounts.
func volumesFor(object manifest.Object, mountName string) []string {
	mounts := manifest.Parent(manifest.Parent(mountName))
	pod := manifest.Parent(manifest.Parent(manifest.Parent(mounts)))
	namesAt := func(pointer string) (names []string) {
		value, _ := manifest.Lookup(object, pointer)
		items, _ := value.([]any)
		for _, item := range items {
			entries, _ := item.(manifest.Map)
			names = append(names, manifest.String(entries, "name"))
		}
		return names
	}
	mounted := namesAt(mounts)
	return slices.DeleteFunc(namesAt(pod+"/volumes"), func(name string) bool { return slices.Contains(mounted, name) })
}

// listsValues matches the messages that say nothing but which values a field can take.
var listsValues = regexp.MustCompile(`^(supported|valid) values: |^must be '\w+'((,|, or| or) '\w+')*$`)

// schemaPrefix matches the path with which the OpenAPI validator starts its messages.
var schemaPrefix = regexp.MustCompile(`^\S* in body `)

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'\w+'`)

func unquoteAll(text string) []string {
	var values []string
	for _, match := range quoted.FindAllString(text, -1) {
		value, err := strconv.Unquote(match)
		if err != nil {
			value = strings.Trim(match, "'")
		}
		values = append(values, value)
	}
	return values
}

// scalarOf returns a Go value as a JSON scalar, or nil if it is none.
func scalarOf(value any) any {
	switch reflect.Indirect(reflect.ValueOf(value)).Kind() {
	case reflect.Invalid, reflect.Map, reflect.Slice:
		return nil
	}
	decoded, _ := manifest.FromJSON(manifest.JSON(value))
	switch decoded.(type) {
	case manifest.Map, []any:
		return nil
	}
	return decoded
}

// withoutSecrets removes what a refusal would show of a Secret's data.
func withoutSecrets(object manifest.Object, refusal Refusal) Refusal {
	inData := manifest.Within(refusal.Field, "/data") || manifest.Within(refusal.Field, "/stringData")
	if object.GroupKind() != manifest.Secret || !inData || refusal.OfKey {
		return refusal
	}
	refusal.Value = nil
	switch refusal.Reason {
	case Invalid: // The message is a JSON parser's, which quotes its input.
		refusal.Detail = "must be a JSON object"
	case WrongType:
		refusal.Detail = ""
	}
	return refusal
}
