package expression

import (
	"errors"
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

var errUnknown = errors.New("a value is unknown")

// view shows an object to CEL.
type view struct {
	evaluation *Evaluation
	object     policy.Object
	// traced is set for the request's object, whose reads are recorded.
	traced bool
}

func (e *Evaluation) view(object *policy.Object, traced bool) ref.Val {
	if object == nil {
		return types.NullValue
	}
	v := &view{evaluation: e, object: withoutSecrets(*object), traced: traced}
	return v.value(manifest.Map(object.Body), "")
}

// withoutSecrets marks a Secret's values as unknown.
func withoutSecrets(object policy.Object) policy.Object {
	if object.Body.GroupKind() != manifest.Secret {
		return object
	}
	for _, section := range []string{"data", "stringData"} {
		for key := range manifest.MapAt(object.Body, section) {
			object = object.WithUnknown(manifest.Pointer(section, key), policy.Missing{Kind: policy.MissingSecret})
		}
	}
	return object
}

func (v *view) value(value any, field string) ref.Val {
	if missing, isUnknown := v.object.Unknown[field]; isUnknown {
		return v.evaluation.unknown(missing)
	}
	switch value := value.(type) {
	case manifest.Map:
		return &mapView{Mapper: types.NewStringInterfaceMap(types.DefaultTypeAdapter, value), view: v, entries: value, field: field}
	case []any:
		items := make([]ref.Val, len(value))
		for i, item := range value {
			items[i] = v.value(item, manifest.Index(field, i))
			// The functions on lists take an unknown item for one that differs.
			if types.IsUnknown(items[i]) {
				return items[i]
			}
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// mapView is a map in an object.
type mapView struct {
	traits.Mapper
	view    *view
	entries manifest.Map
	field   string
	// seen keeps the values that were read, so that reading a long list in a loop takes no more time than it costs.
	seen map[string]ref.Val
}

func (m *mapView) Find(key ref.Val) (ref.Val, bool) {
	name, isString := key.(types.String)
	if !isString {
		return m.Mapper.Find(key)
	}
	field := m.field + manifest.Pointer(string(name))
	if m.view.traced {
		m.view.evaluation.trail.read(field)
	}
	if value, wasRead := m.seen[field]; wasRead {
		return value, true
	}
	entry, exists := m.entries[string(name)]
	if _, isUnknown := m.view.object.Unknown[field]; !exists && !isUnknown {
		return nil, false
	}
	if m.seen == nil {
		m.seen = map[string]ref.Val{}
	}
	m.seen[field] = m.view.value(entry, field)
	return m.seen[field], true
}

func (m *mapView) Get(key ref.Val) ref.Val {
	value, found := m.Find(key)
	if !found {
		return types.ValOrErr(value, "no such key: %v", key)
	}
	return value
}

func (m *mapView) Contains(key ref.Val) ref.Val {
	value, found := m.Find(key)
	name, _ := key.Value().(string)
	if _, isWritten := m.entries[name]; found && !isWritten {
		return value // It may be absent.
	}
	return types.Bool(found)
}

// Iterator goes in the order of the keys, so that a result never depends on chance.
func (m *mapView) Iterator() traits.Iterator {
	return types.NewStringList(types.DefaultTypeAdapter, manifest.SortedKeys(m.entries)).Iterator()
}

func (m *mapView) IsZeroValue() bool { return len(m.entries) == 0 }

func (m *mapView) Equal(other ref.Val) ref.Val {
	if _, isMap := other.(traits.Mapper); !isMap {
		return types.False
	}
	m.blur()
	return m.Mapper.Equal(other)
}

func (m *mapView) Value() any {
	m.blur()
	return m.Mapper.Value()
}

func (m *mapView) ConvertToNative(to reflect.Type) (any, error) {
	if m.blur() {
		return nil, errUnknown
	}
	return m.Mapper.ConvertToNative(to)
}

func (m *mapView) ConvertToType(to ref.Type) ref.Val {
	if to == types.MapType {
		return m
	}
	return m.Mapper.ConvertToType(to)
}

// blur records that the whole map is used, and reports whether it holds something unknown.
func (m *mapView) blur() bool {
	e := m.view.evaluation
	unknowns := m.view.object.UnknownAt(m.field)
	for _, missing := range unknowns {
		if !slices.Contains(e.blurred, missing) {
			e.blurred = append(e.blurred, missing)
		}
	}
	return len(unknowns) > 0
}

// trail sums up the fields that an expression has read.
type trail struct {
	// last is the latest of them.
	last  string
	scans bool
}

func (t *trail) read(field string) { t.last = field }

func (t *trail) follow(other trail) {
	if other.last != "" {
		t.last = other.last
		t.scans = t.scans || other.scans
	}
}

// culprit returns the field that decided. CEL stops as soon as it knows the answer, so that is the last one read. After a
// scan, all that can be told is the list.
func (t trail) culprit() string {
	if !t.scans {
		return t.last
	}
	keys := manifest.Keys(t.last)
	index := slices.IndexFunc(keys, func(key string) bool { return key != "" && key[0] >= '0' && key[0] <= '9' })
	if index <= 0 {
		return t.last
	}
	return manifest.Pointer(keys[:index]...)
}
