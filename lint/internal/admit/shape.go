package admit

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// shaper fits a value to a schema, as the API server does. Kubernetes' own pruning and defaulting packages would give
// the same object, but not which fields changed and why, and they cannot read a Go type or the catalogue.
type shaper struct {
	// typed is set while the value is decoded into a Go type, and not checked against a CRD.
	typed bool
	// keepsSpelling leaves zero values and quantities as they are written.
	keepsSpelling bool
	// atomic counts the enclosing values that server-side apply replaces whole.
	atomic int
	// defaults counts those that were added.
	defaults int
	// keys leads to the value at hand.
	keys       []string
	changes    []Change
	violations []Violation
}

const (
	// maxDefaults ends defaults that hold more defaults, and so double at each level.
	maxDefaults = 100_000
	// maxReported bounds the violations and the lost fields of one object. Each is a finding, and explaining them is
	// quadratic.
	maxReported = 200
)

// shaped is an object as it is stored, and how that came about.
type shaped struct {
	object     manifest.Map
	changes    []Change
	violations []Violation
}

var anyObject = &schema.Schema{Open: true, Embedded: true}

func shape(object manifest.Map, root *schema.Schema, typed bool) shaped {
	s := &shaper{typed: typed, keys: make([]string, 0, 16)}
	stored, _ := s.object(object, cmp.Or(root, anyObject))
	slices.SortFunc(s.changes, func(a, b Change) int { return strings.Compare(a.Field, b.Field) })
	slices.SortFunc(s.violations, func(a, b Violation) int { return strings.Compare(a.Field, b.Field) })
	var counts [Unstable + 1]int
	s.changes = slices.DeleteFunc(s.changes, func(c Change) bool {
		counts[c.Kind]++
		return (c.Kind == Dropped || c.Kind == Pruned) && counts[c.Kind] > maxReported
	})
	return shaped{stored, s.changes, s.violations[:min(len(s.violations), maxReported)]}
}

// decoded returns an object pruned and defaulted, but not yet stored.
func decoded(object manifest.Map, root *schema.Schema, typed bool) manifest.Map {
	s := &shaper{typed: typed, keepsSpelling: true, keys: make([]string, 0, 16)}
	object, _ = s.object(object, cmp.Or(root, anyObject))
	return object
}

// RoundTrip returns a value as it comes back from a built-in Go type. A value that does not fit stays as it is.
func RoundTrip(value any, goType *schema.Schema) any {
	s := &shaper{typed: true}
	if stored, _ := s.value(value, goType); len(s.violations) == 0 {
		return stored
	}
	return value
}

func (s *shaper) enter(key string) { s.keys = append(s.keys, key) }
func (s *shaper) leave()           { s.keys = s.keys[:len(s.keys)-1] }

func (s *shaper) change(kind ChangeKind) {
	change := Change{Kind: kind, Field: manifest.Pointer(s.keys...), Stage: mutator.Server, Atomic: s.atomic > 0}
	s.changes = append(s.changes, change)
}

func (s *shaper) violation(kind ViolationKind, detail string) {
	s.violations = append(s.violations, Violation{Kind: kind, Field: manifest.Pointer(s.keys...), Detail: detail})
}

// value returns what is stored for a value, and whether that differs. It copies only what it changes.
func (s *shaper) value(value any, want *schema.Schema) (any, bool) {
	if value == nil || want == nil {
		return value, false
	}
	if !fits(value, want.Type) {
		if text, _ := value.(string); !placeholder.Has(text, placeholder.InValue) {
			s.violation(WrongType, string(want.Type))
		}
		return value, false
	}
	switch value := value.(type) {
	case manifest.Map:
		return s.object(value, want)
	case []any:
		return s.list(value, want)
	}
	if want.Type == schema.Quantity && !s.keepsSpelling {
		parsed, _ := quantity.Parse(value) // It fits.
		if canonical := parsed.String(); value != canonical {
			s.change(Respelt)
			return canonical, true
		}
	}
	return value, false
}

func fits(value any, want schema.Type) bool {
	if want == "" {
		return true
	}
	switch value := value.(type) {
	case manifest.Map:
		return want == schema.Object
	case []any:
		return want == schema.Array || want == schema.Bytes
	case bool:
		return want == schema.Boolean
	case int:
		return want == schema.Integer || want == schema.Number || want == schema.IntOrString || want == schema.Quantity
	case float64:
		return want == schema.Number || want == schema.Quantity
	case string:
		return textFits(value, want)
	}
	return true
}

func textFits(text string, want schema.Type) bool {
	switch want {
	case schema.Quantity:
		_, parses := quantity.Parse(text)
		return parses
	case schema.Bytes:
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil
	}
	return want == schema.String || want == schema.IntOrString
}

// draft is a map that is copied when it is first changed.
type draft struct {
	entries manifest.Map
	changed bool
}

func (d *draft) edit() manifest.Map {
	if !d.changed {
		original := d.entries
		d.entries = make(manifest.Map, len(original)+2)
		maps.Copy(d.entries, original)
		d.changed = true
	}
	return d.entries
}

func (s *shaper) object(entries manifest.Map, want *schema.Schema) (manifest.Map, bool) {
	if want.AtomicMap {
		s.atomic++
		defer func() { s.atomic-- }()
	}
	stored := draft{entries: entries}
	for key, value := range entries {
		s.enter(key)
		switch value, fate := s.entry(key, value, want); fate {
		case replaced:
			stored.edit()[key] = value
		case removed:
			delete(stored.edit(), key)
		}
		s.leave()
	}
	if !s.typed {
		s.addDefaults(&stored, want)
	}
	return stored.entries, stored.changed
}

func (s *shaper) addDefaults(stored *draft, want *schema.Schema) {
	for key, field := range want.Properties {
		isStatus := len(s.keys) == 0 && key == "status"
		if field.Default == nil || isStatus || s.defaults >= maxDefaults {
			continue
		}
		if _, has := stored.entries[key]; has {
			continue
		}
		// The defaults within a default are part of the one change.
		inner := &shaper{defaults: s.defaults + 1}
		stored.edit()[key], _ = inner.value(field.Default, field)
		s.defaults = inner.defaults
		s.enter(key)
		s.change(Defaulted)
		s.leave()
	}
}

// fate is what becomes of one entry of a map.
type fate int

const (
	kept fate = iota
	replaced
	removed
)

func replacedIf(value any, differs bool) (any, fate) {
	if differs {
		return value, replaced
	}
	return value, kept
}

func (s *shaper) entry(key string, value any, parent *schema.Schema) (any, fate) {
	want := parent.Field(key)
	allowsAnyKey := parent.Open || parent.Type == "" && parent.Properties == nil
	switch {
	case len(s.keys) == 1 && key == "status", parent.Embedded && (key == "apiVersion" || key == "kind"):
		return value, kept
	case parent.Embedded && key == "metadata" && value != nil:
		s.typed = true
		defer func() { s.typed = false }()
		return replacedIf(s.value(value, builtin.Metadata()))
	case want == nil && allowsAnyKey:
		return value, kept
	case want == nil:
		s.unknown(key, parent)
		return nil, removed
	case value == nil && !s.typed:
		return nil, s.customNull(want)
	case value == nil, want.OmitsZero && manifest.IsZero(value) && fits(value, want.Type):
		return value, s.drop()
	}
	return replacedIf(s.value(value, want))
}

// customNull handles a null in a custom resource.
func (s *shaper) customNull(want *schema.Schema) fate {
	switch {
	case want.Nullable:
		return kept
	case want.Default != nil:
		return removed // It is then defaulted.
	case want.Type != "":
		s.violation(NullValue, string(want.Type))
	}
	return s.drop()
}

func (s *shaper) drop() fate {
	if s.keepsSpelling {
		return kept
	}
	s.change(Dropped)
	return removed
}

func (s *shaper) unknown(key string, parent *schema.Schema) {
	s.change(Pruned)
	meant := suggest.Closest(key, manifest.SortedKeys(parent.Properties))
	if s.typed && strings.EqualFold(meant, key) {
		s.violation(MiscasedField, meant)
	} else {
		s.violation(UnknownField, meant)
	}
}

func (s *shaper) list(items []any, want *schema.Schema) ([]any, bool) {
	if want.ListType != schema.ListMap {
		s.atomic++
		defer func() { s.atomic-- }()
	}
	stored, changed := items, false
	wantItem := want.Item()
	for i, item := range items {
		s.enter(strconv.Itoa(i))
		if value, differs := s.value(item, wantItem); differs {
			if !changed {
				stored, changed = slices.Clone(items), true
			}
			stored[i] = value
		}
		s.leave()
	}
	// Server-side apply does not look into most of a CRD's schema.
	if want.ListType == schema.ListMap && len(items) > 1 && !slices.Contains(s.keys, "openAPIV3Schema") {
		s.findRepeats(stored, want.ListKeys)
	}
	return stored, changed
}

func (s *shaper) findRepeats(items []any, keys []string) {
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		entries, _ := item.(manifest.Map)
		key := listKey(entries, keys)
		if key != "" && seen[key] {
			s.enter(strconv.Itoa(i))
			s.violation(RepeatedKey, key)
			s.leave()
		}
		seen[key] = true
	}
}

// listKey returns what identifies an item of a keyed list, such as "name: MODE".
func listKey(item manifest.Map, keys []string) string {
	var parts []string
	for _, key := range keys {
		// TCP is the one default of a key in the built-in kinds.
		if value := item[key]; value != nil && (key != "protocol" || value != "TCP") {
			parts = append(parts, key+": "+manifest.Text(value))
		}
	}
	return strings.Join(parts, ", ")
}
