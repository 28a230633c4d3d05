package cluster

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// admission does to an object what the API server does. Kubernetes' own pruning and defaulting packages would give the
// same object, but not which fields changed and why, and they cannot read a Go type or the catalogue.
type admission struct {
	// typed is set while the value is decoded into a Go type, and not checked against a CRD.
	typed bool
	// atomic counts the enclosing values that server-side apply replaces whole.
	atomic  int
	keys    []string
	changes []Change
	faults  []Fault
	// defaults counts those that were added.
	defaults int
}

const (
	// maxDefaults ends defaults that hold more defaults, and so double at each level.
	maxDefaults = 100_000
	// maxReported bounds the faults and the lost fields of one object. Each is a finding, and explaining them is quadratic.
	maxReported = 200
)

func admit(object manifest.Map, shape *schema.Schema, typed bool) (manifest.Map, *admission) {
	a := &admission{typed: typed, keys: make([]string, 0, 16)}
	if shape == nil {
		shape = &schema.Schema{Open: true, Embedded: true}
	}
	stored, _ := a.object(object, shape)
	slices.SortFunc(a.changes, func(x, y Change) int { return strings.Compare(x.Field, y.Field) })
	slices.SortFunc(a.faults, func(x, y Fault) int { return strings.Compare(x.Field, y.Field) })
	var counts [Unstable + 1]int
	a.changes = slices.DeleteFunc(a.changes, func(c Change) bool {
		counts[c.Kind]++
		return (c.Kind == Dropped || c.Kind == Pruned) && counts[c.Kind] > maxReported
	})
	a.faults = a.faults[:min(len(a.faults), maxReported)]
	return stored, a
}

// RoundTrip returns a value as it comes back from a built-in Go type. A value that does not fit stays as it is.
func RoundTrip(value any, shape *schema.Schema) any {
	a := &admission{typed: true}
	if stored, _ := a.value(value, shape); len(a.faults) == 0 {
		return stored
	}
	return value
}

func (a *admission) change(kind ChangeKind) {
	a.changes = append(a.changes, Change{Kind: kind, Field: manifest.Pointer(a.keys...), Stage: mutator.Server, Atomic: a.atomic > 0})
}

func (a *admission) fault(kind FaultKind, detail string) {
	a.faults = append(a.faults, Fault{Kind: kind, Field: manifest.Pointer(a.keys...), Detail: detail})
}

// value returns what is stored for a value, and whether that differs. It copies only what it changes.
func (a *admission) value(value any, shape *schema.Schema) (any, bool) {
	if value == nil || shape == nil {
		return value, false
	}
	if !fits(value, shape.Type) {
		if text, _ := value.(string); !placeholder.MatchString(text) {
			a.fault(WrongType, string(shape.Type))
		}
		return value, false
	}
	switch value := value.(type) {
	case manifest.Map:
		return a.object(value, shape)
	case []any:
		return a.list(value, shape)
	}
	if shape.Type == schema.Quantity {
		parsed, _ := quantity.Parse(value) // It fits.
		if canonical := parsed.String(); value != canonical {
			a.change(Respelt)
			return canonical, true
		}
	}
	return value, false
}

// placeholder matches what a plugin or a secrets tool fills in before Argo CD sees it.
var placeholder = regexp.MustCompile(`<[\w-]+(:[^>]*)?>|\$\{?[A-Za-z_]|^ENC\[|^ref\+|\{\{`)

func fits(value any, want schema.Type) bool {
	switch value := value.(type) {
	case manifest.Map:
		return want == "" || want == schema.Object
	case []any:
		return want == "" || want == schema.Array || want == schema.Bytes
	case bool:
		return want == "" || want == schema.Boolean
	case int:
		return want == "" || want == schema.Integer || want == schema.Number || want == schema.IntOrString || want == schema.Quantity
	case float64:
		return want == "" || want == schema.Number || want == schema.Quantity
	case string:
		switch want {
		case schema.Quantity:
			_, parses := quantity.Parse(value)
			return parses
		case schema.Bytes:
			_, err := base64.StdEncoding.DecodeString(value)
			return err == nil
		}
		return want == "" || want == schema.String || want == schema.IntOrString
	}
	return true
}

func (a *admission) object(entries manifest.Map, shape *schema.Schema) (manifest.Map, bool) {
	if shape.AtomicMap {
		a.atomic++
		defer func() { a.atomic-- }()
	}
	stored, changed := entries, false
	put := func(key string, value any, keep bool) {
		if !changed {
			stored, changed = make(manifest.Map, len(entries)+2), true
			maps.Copy(stored, entries)
		}
		if stored[key] = value; !keep {
			delete(stored, key)
		}
	}
	for key, value := range entries {
		a.keys = append(a.keys, key)
		if value, keep, differs := a.entry(key, value, shape); differs {
			put(key, value, keep)
		}
		a.keys = a.keys[:len(a.keys)-1]
	}
	if a.typed {
		return stored, changed
	}
	for key, field := range shape.Properties {
		if _, has := stored[key]; !has && field.Default != nil && (len(a.keys) > 0 || key != "status") && a.defaults < maxDefaults {
			inner := &admission{defaults: a.defaults + 1}
			value, _ := inner.value(field.Default, field)
			a.defaults = inner.defaults
			put(key, value, true)
			a.keys = append(a.keys, key)
			a.change(Defaulted)
			a.keys = a.keys[:len(a.keys)-1]
		}
	}
	return stored, changed
}

func (a *admission) entry(key string, value any, parent *schema.Schema) (stored any, keep, differs bool) {
	shape := parent.Field(key)
	switch {
	case len(a.keys) == 1 && key == "status", parent.Embedded && (key == "apiVersion" || key == "kind"):
		return value, true, false
	case parent.Embedded && key == "metadata" && value != nil:
		a.typed = true
		stored, differs = a.value(value, builtin.Metadata())
		a.typed = false
		return stored, true, differs
	case shape == nil && (parent.Open || parent.Type == "" && parent.Properties == nil):
		return value, true, false
	case shape == nil:
		a.unknown(key, parent)
		return nil, false, true
	case value == nil && !a.typed && shape.Nullable:
		return nil, true, false
	case value == nil && !a.typed && shape.Default != nil:
		return nil, false, true // It is then defaulted.
	case value == nil && !a.typed && shape.Type != "":
		a.fault(NullValue, string(shape.Type))
		fallthrough
	case value == nil, shape.OmitsZero && manifest.IsZero(value) && fits(value, shape.Type):
		a.change(Dropped)
		return nil, false, true
	}
	stored, differs = a.value(value, shape)
	return stored, true, differs
}

func (a *admission) unknown(key string, parent *schema.Schema) {
	meant := suggest.Closest(key, manifest.SortedKeys(parent.Properties))
	if a.change(Pruned); a.typed && strings.EqualFold(meant, key) {
		a.fault(MiscasedField, meant)
	} else {
		a.fault(UnknownField, meant)
	}
}

func (a *admission) list(items []any, shape *schema.Schema) ([]any, bool) {
	if shape.ListType != schema.ListMap {
		a.atomic++
		defer func() { a.atomic-- }()
	}
	stored, changed := items, false
	var seen map[string]bool
	// Server-side apply does not look into most of a CRD's schema.
	if shape.ListType == schema.ListMap && len(items) > 1 && !slices.Contains(a.keys, "openAPIV3Schema") {
		seen = make(map[string]bool, len(items))
	}
	for i, item := range items {
		a.keys = append(a.keys, strconv.Itoa(i))
		value, differs := a.value(item, shape.Items)
		if differs && !changed {
			stored, changed = slices.Clone(items), true
		}
		if differs {
			stored[i] = value
		}
		if entries, isMap := value.(manifest.Map); isMap && seen != nil {
			key := listKey(entries, shape.ListKeys)
			if seen[key] && key != "" {
				a.fault(RepeatedKey, key)
			}
			seen[key] = true
		}
		a.keys = a.keys[:len(a.keys)-1]
	}
	return stored, changed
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
