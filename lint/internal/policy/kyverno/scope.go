package kyverno

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/dialect"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// scope is a variable, and through its parents all that were defined before. The first has none of its own.
type scope struct {
	*trial
	parent *scope
	name   string
	// entry is the context entry that gives the value when it is first read, and nil after that.
	entry manifest.Map
	value any
	err   error
	reads []jmes.Read
	// depth counts the foreach loops around it.
	depth int
}

// maxEntries bounds the recursion through context entries that read each other.
const maxEntries = 1000

func (s *scope) withContext(written any) *scope {
	entries, _ := written.([]any)
	if len(entries) > maxEntries {
		s.budget.Exhaust()
		return s
	}
	for _, item := range entries {
		entry, _ := item.(manifest.Map)
		name, _, isNested := strings.Cut(manifest.String(entry, "name"), ".")
		s = &scope{trial: s.trial, parent: s, name: name, entry: entry, depth: s.depth}
		if isNested {
			s.entry = nil
			s.value = value.Unsupported("a context entry with a dot in its name")
		}
	}
	return s
}

// withElement enters a foreach loop.
func (s *scope) withElement(element any, index int) *scope {
	depth := s.depth
	for _, suffix := range []string{"", strconv.Itoa(depth)} {
		s = &scope{trial: s.trial, parent: s, name: "element" + suffix, value: element, depth: depth + 1}
		s = &scope{trial: s.trial, parent: s, name: "elementIndex" + suffix, value: index, depth: depth + 1}
	}
	return s
}

func (s *scope) query(text string) (any, error) { return s.searcher.Search(strings.TrimSpace(text), s) }

// Variable implements jmes.Variables.
func (s *scope) Variable(name string) (any, error) {
	for ; s.parent != nil && s.budget.Spend(1); s = s.parent {
		if s.name == name {
			return s.get()
		}
	}
	switch name {
	case "request":
		return s.requestVariable(), nil
	case "images":
		return s.imagesVariable()
	case "serviceAccountName", "serviceAccountNamespace":
		return value.Lacking(policy.MissingUser, ""), nil
	}
	return nil, jmes.NotFoundError{Key: name}
}

// get counts each use of a variable as reading what the variable read.
func (s *scope) get() (any, error) {
	if s.entry == nil {
		s.budget.Spend(len(s.reads))
		s.searcher.Reads = append(s.searcher.Reads, s.reads...)
		return s.value, s.err
	}
	start := len(s.searcher.Reads)
	s.value, s.err = s.parent.load(s.entry)
	s.reads = slices.Clone(s.searcher.Reads[start:])
	s.entry = nil
	if _, isUnknown := value.MissingIn(s.err); s.err != nil && !isUnknown {
		// A default in the query that reads the entry does not cover a key that the entry lacked, so the cause is not wrapped.
		s.err = fmt.Errorf("context entry %s: %s", s.name, s.err.Error())
	}
	return s.value, s.err
}

func (s *scope) load(entry manifest.Map) (any, error) {
	switch {
	case entry["variable"] != nil:
		return s.loadVariable(manifest.MapAt(entry, "variable"))
	case entry["configMap"] != nil:
		return s.loadConfigMap(manifest.MapAt(entry, "configMap"))
	case entry["imageRegistry"] != nil:
		return value.Lacking(policy.MissingRegistry, ""), nil
	case entry["globalReference"] != nil:
		return value.Lacking(policy.MissingCall, "globalContext"), nil
	case manifest.Get(entry, "apiCall", "service") != nil:
		return value.Lacking(policy.MissingCall, "HTTP"), nil
	case entry["apiCall"] != nil:
		return value.Lacking(policy.MissingCall, "the Kubernetes API"), nil
	}
	return value.Unsupported("this kind of context entry"), nil
}

func (s *scope) loadVariable(variable manifest.Map) (any, error) {
	query, queryErr := s.substituteText(manifest.String(variable, "jmesPath"))
	fallback, fallbackErr := s.substitute(variable["default"])
	result, valueErr := s.substitute(variable["value"])
	if err := cmp.Or(queryErr, fallbackErr, valueErr); err != nil {
		return nil, err
	}
	hasValue := variable["value"] != nil
	var err error
	switch {
	case query != "" && hasValue:
		result, err = s.searcher.Search(query, result)
	case query != "":
		result, err = s.query(query)
	}
	if fallback != nil && (err != nil || result == nil && !hasValue) {
		return fallback, nil //nolint:nilerr // Kyverno takes the default when the query fails.
	}
	if err == nil && result == nil {
		return nil, errors.New("it evaluated to nil")
	}
	return result, err
}

func (s *scope) loadConfigMap(reference manifest.Map) (any, error) {
	name, nameErr := s.substituteText(manifest.String(reference, "name"))
	namespace, namespaceErr := s.substituteText(manifest.String(reference, "namespace"))
	if err := cmp.Or(nameErr, namespaceErr); err != nil {
		return nil, err
	}
	configMap, missing := dialect.ConfigMap(s.cluster, cmp.Or(namespace, s.namespace, "default"), name)
	if configMap == nil {
		return value.Unknown{Missing: missing, Opaque: true}, nil
	}
	if source := (policy.Source{Key: policy.KeyOf(configMap.Body)}); !slices.Contains(s.read, source) {
		s.read = append(s.read, source)
	}
	masked := value.Mask(*configMap)
	return manifest.Map{"data": masked["data"], "metadata": masked["metadata"]}, nil
}

// elements evaluates the list of a foreach loop. Anything else counts as a list of one.
func (s *scope) elements(loop manifest.Map) ([]any, error) {
	result, err := s.query(manifest.String(loop, "list"))
	if unknown, _ := result.(value.Unknown); unknown.Opaque {
		return nil, unknown
	}
	if elements, isList := result.([]any); isList || err != nil {
		return elements, err
	}
	return []any{result}, nil
}
