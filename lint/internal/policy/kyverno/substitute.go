package kyverno

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/pattern"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// substitution replaces the variables, {{ query }}, and the references, $(path), in one document.
type substitution struct {
	*scope
	document any
	// keys leads from the document to the value at hand, without anchors.
	keys []string
	// isPatch is set if the document has the shape of the object, so that {{ @ }} stands for the object's value there.
	isPatch bool
}

// substitute returns a document in which a text that depends on something unknown is a value.Unknown.
func (s *scope) substitute(document any) (any, error) {
	return (&substitution{scope: s, document: document}).replace(document)
}

// substitutePatch is substitute for a patchStrategicMerge.
func (s *scope) substitutePatch(document any) (any, error) {
	return (&substitution{scope: s, document: document, isPatch: true}).replace(document)
}

// substituteText returns an unknown value as an error.
func (s *scope) substituteText(text string) (string, error) {
	result, err := s.substitute(text)
	if err == nil {
		err = s.budget.Known(result)
	}
	if err != nil {
		return "", err
	}
	return manifest.Text(result), nil
}

// message leaves a variable as it is written if it has no value here.
func (s *scope) message(text string) string {
	if whole, err := s.substituteText(text); err == nil {
		return whole
	}
	var message strings.Builder
	for start, end := findVariable(text); start >= 0; start, end = findVariable(text) {
		part, err := s.substituteText(text[start:end])
		if err != nil {
			part = text[start:end]
		}
		message.WriteString(text[:start] + part)
		text = text[end:]
	}
	return message.String() + text
}

// isConstant reports whether substitution leaves a document as it is.
func isConstant(document any) bool {
	switch document := document.(type) {
	case string:
		return !strings.Contains(document, "{{") && !strings.Contains(document, "$(")
	case []any:
		return !slices.ContainsFunc(document, func(item any) bool { return !isConstant(item) })
	case manifest.Map:
		for key, entry := range document {
			if !isConstant(key) || !isConstant(entry) {
				return false
			}
		}
	}
	return true
}

func (s *substitution) replace(written any) (any, error) {
	if !s.budget.Spend(1) {
		return nil, value.ErrSpent
	}
	switch written := written.(type) {
	case string:
		return s.replaceText(written)
	case []any:
		result := make([]any, len(written))
		for i, item := range written {
			var err error
			if result[i], err = s.replaceBelow(strconv.Itoa(i), item); err != nil {
				return nil, err
			}
		}
		return result, nil
	case manifest.Map:
		return s.replaceMap(written)
	}
	return written, nil
}

func (s *substitution) replaceMap(written manifest.Map) (any, error) {
	result := make(manifest.Map, len(written))
	for _, key := range manifest.SortedKeys(written) {
		replaced, err := s.replaceText(key)
		if unknown, isUnknown := replaced.(value.Unknown); isUnknown {
			return nil, unknown
		}
		if err != nil {
			return nil, err
		}
		newKey, isText := replaced.(string)
		if replaced == nil {
			newKey = key
		} else if !isText {
			return nil, fmt.Errorf("the key %s does not give a string", key)
		}
		_, name := pattern.ParseKey(key)
		if result[newKey], err = s.replaceBelow(name, written[key]); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (s *substitution) replaceBelow(key string, written any) (any, error) {
	s.keys = append(s.keys, key)
	result, err := s.replace(written)
	s.keys = s.keys[:len(s.keys)-1]
	return result, err
}

// replaceText keeps the type of a variable that is the whole text. What a variable brings in is searched for variables
// again, unless it is written {{- so }}.
func (s *substitution) replaceText(text string) (any, error) {
	if isConstant(text) {
		return text, nil
	}
	text, err := s.replaceReferences(text)
	if err != nil {
		return nil, err
	}
	for start, end := findVariable(text); start >= 0; start, end = findVariable(text) {
		query, isShallow := queryOf(text[start:end])
		result, err := s.lookUp(query)
		if err != nil {
			return nil, fmt.Errorf("failed to resolve %s: %w", query, err)
		}
		if end-start == len(text) {
			return result, s.budget.Read(result)
		}
		if err := s.budget.Known(result); err != nil {
			missing, _ := value.MissingIn(err)
			return value.Unknown{Missing: missing}, nil
		}
		inserted, isText := result.(string)
		if !isText {
			inserted = string(manifest.JSON(result))
		}
		if isShallow {
			inserted = strings.ReplaceAll(inserted, "{{", `\{{`)
		}
		if !s.budget.SpendText(len(text) + len(inserted)) {
			return nil, value.ErrSpent
		}
		text = text[:start] + inserted + text[end:]
	}
	return strings.ReplaceAll(text, `\{{`, "{{"), nil
}

func (s *substitution) lookUp(query string) (any, error) {
	if query != "@" || !s.isPatch {
		return s.query(query)
	}
	found, exists := manifest.Lookup(s.masked(), manifest.Pointer(s.keys...))
	if !exists {
		return nil, fmt.Errorf("the object has no %s", strings.Join(s.keys, "."))
	}
	return found, nil
}

func queryOf(variable string) (query string, isShallow bool) {
	query, isShallow = strings.CutPrefix(strings.TrimSpace(variable[2:len(variable)-2]), "-")
	return strings.TrimSpace(query), isShallow
}

// findVariable returns the first {{ }} that is not escaped and holds no other, or -1. It may hold single braces, one deep.
func findVariable(text string) (start, end int) {
	for start = range len(text) {
		if !strings.HasPrefix(text[start:], "{{") || start > 0 && text[start-1] == '\\' {
			continue
		}
		if length := variableLength(text[start:]); length > 0 {
			return start, start + length
		}
	}
	return -1, -1
}

func variableLength(text string) int {
	isInBraces := false
	for i := 2; i < len(text); i++ {
		switch {
		case text[i] == '{' && isInBraces:
			return 0
		case text[i] == '{':
			isInBraces = true
		case text[i] == '}' && isInBraces:
			isInBraces = false
		case strings.HasPrefix(text[i:], "}}"):
			return i + 2
		case text[i] == '}':
			return 0
		}
	}
	return 0
}

var referenceSyntax = regexp.MustCompile(`\\?\$\(([<>!]?=?)([^ )]+)\)`)

// replaceReferences copies other values of the document, each after the operator that its reference may start with.
func (s *substitution) replaceReferences(text string) (string, error) {
	var err error
	replaced := referenceSyntax.ReplaceAllStringFunc(text, func(reference string) string {
		if unescaped, isEscaped := strings.CutPrefix(reference, `\`); isEscaped {
			return unescaped
		}
		parts := referenceSyntax.FindStringSubmatch(reference)
		target := parts[2]
		if !path.IsAbs(target) {
			target = path.Join(manifest.Pointer(s.keys...), target)
		}
		found := manifest.Text(s.find(manifest.Keys(target)))
		if found == "" || !s.budget.SpendText(len(found)) {
			err = value.Unsupported("the reference " + reference)
			return ""
		}
		return parts[1] + found
	})
	return replaced, err
}

// find returns the scalar that some keys without anchors lead to, or nil.
func (s *substitution) find(keys []string) any {
	current := s.document
	for _, key := range keys {
		entries, _ := current.(manifest.Map)
		s.budget.Spend(1 + len(entries))
		for _, written := range manifest.SortedKeys(entries) {
			if _, name := pattern.ParseKey(written); name == key {
				key = written
				break
			}
		}
		current, _ = manifest.Child(current, key)
	}
	switch current.(type) {
	case string, int, float64:
		return current
	}
	return nil
}
