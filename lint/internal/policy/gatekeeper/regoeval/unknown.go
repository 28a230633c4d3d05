package regoeval

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// unknown is a value that is not known. It travels through Rego as its mark.
type unknown struct {
	policy.Missing
	presence presence
}

// presence is what is known of a field all the same.
type presence int

const (
	mayBeAbsent presence = iota
	mayBeFalse
	isTruthy
)

// A mark has only characters that no format escapes.
const markPrefix = "synclint-unknown-"

var markPattern = regexp.MustCompile(markPrefix + `(\d)-(\d+)-([0-9a-f]*)-`)

func (u unknown) mark() string {
	return fmt.Sprintf("%s%d-%d-%x-", markPrefix, u.presence, u.Kind, u.Name)
}

// unknownIn returns the unknown that a string is, or was formatted from.
func unknownIn(value ast.Value) (unknown, bool) {
	text, isText := value.(ast.String)
	if !isText || !strings.Contains(string(text), markPrefix) {
		return unknown{}, false
	}
	parts := markPattern.FindStringSubmatch(string(text))
	if parts == nil {
		return unknown{}, false
	}
	// The pattern admits only digits. A template that forges a mark makes no more than its own verdict unknown.
	there, _ := strconv.Atoi(parts[1])
	kind, _ := strconv.Atoi(parts[2])
	name, _ := hex.DecodeString(parts[3])
	return unknown{policy.Missing{Kind: policy.MissingKind(kind), Name: string(name)}, presence(there)}, true
}

// marked returns the body of an object with a mark for each unknown value.
func marked(object policy.Object) manifest.Map {
	body := manifest.Map(object.Body)
	for _, field := range manifest.SortedKeys(object.Unknown) {
		u := unknown{Missing: object.Unknown[field], presence: presenceOf(object, field)}
		// What may be absent may bring its parents with it.
		for manifest.Parent(field) != "" && !manifest.Has(body, manifest.Parent(field)) {
			field = manifest.Parent(field)
		}
		parent, _ := manifest.Lookup(body, manifest.Parent(field))
		if _, isMarked := parent.(string); !isMarked && field != "" {
			body = manifest.Set(body, field, u.mark())
		}
	}
	return body
}

func presenceOf(object policy.Object, field string) presence {
	isText := strings.Contains(field, "/metadata/")
	switch {
	case !manifest.Has(object.Body, field):
		return mayBeAbsent
	case object.Unknown[field].Kind == policy.MissingValue && !isText:
		return mayBeFalse
	}
	return isTruthy
}

// termOf converts a value. Unless fields is nil, it records there where each term stands.
func termOf(value any, field string, fields map[*ast.Term]string) *ast.Term {
	child := func(item any, key string) *ast.Term {
		if fields == nil {
			return termOf(item, "", nil)
		}
		return termOf(item, field+manifest.Pointer(key), fields)
	}
	term := ast.NewTerm(ast.Null{})
	switch value := value.(type) {
	case string:
		term.Value = ast.String(value)
	case bool:
		term.Value = ast.Boolean(value)
	case int, int64, uint64, float64:
		term.Value = ast.Number(manifest.JSON(value))
	case []any:
		items := make([]*ast.Term, len(value))
		for i, item := range value {
			items[i] = child(item, strconv.Itoa(i))
		}
		term.Value = ast.NewArray(items...)
	case manifest.Map:
		entries := make([][2]*ast.Term, 0, len(value))
		for key, item := range value {
			entries = append(entries, ast.Item(ast.StringTerm(key), child(item, key)))
		}
		term.Value = ast.NewObject(entries...)
	}
	if fields != nil {
		fields[term] = field
	}
	return term
}
