package reads

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// value holds all that an expression may give. It is never changed once it is made.
type value []term

// term is one thing that an expression may give.
type term struct {
	kind kind
	// text is the text of a textTerm, and the pointer into the values of the other kinds.
	text string
	// entries belongs to a tableTerm.
	entries *table
}

type kind uint8

const (
	// textTerm is text, or any other result that gives no access to the values. It has anyKey where it is not known.
	textTerm kind = iota
	// valuesTerm is a part of the values.
	valuesTerm
	// scopeTerm is a chart's top-level object, which has .Values and .Subcharts.
	scopeTerm
	subchartsTerm
	// tplScopeTerm is what tpl gives to its text: a chart's top-level object, or a table that holds it somewhere.
	tplScopeTerm
	// tableTerm is a dict or list that a template made.
	tableTerm
)

// table holds a dict's entries, or a list's by their indexes.
type table struct {
	// id is equal for two tables with equal entries.
	id      int
	entries map[string]value
}

var unknown = literal(anyKey)

func literal(text string) value { return value{{kind: textTerm, text: text}} }

func union(values ...value) value {
	var all value
	for _, v := range values {
		for _, t := range v {
			if !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
	}
	return all
}

// keys returns the keys that a value may name. One that is not fully known is anyKey.
func (v value) keys() []string {
	var keys []string
	for _, t := range v {
		if t.kind != textTerm || strings.Contains(t.text, anyKey) {
			return []string{anyKey}
		}
		keys = append(keys, t.text)
	}
	return keys
}

// pattern returns a value as text, with anyKey for all that is not known.
func (v value) pattern() string {
	if len(v) == 1 && v[0].kind == textTerm {
		return v[0].text
	}
	return anyKey
}

// signature is equal for two equal values.
func (v value) signature() string {
	var signature []byte
	for _, t := range v {
		signature = fmt.Appendf(signature, "%d%q", t.kind, t.text)
		if t.entries != nil {
			signature = fmt.Appendf(signature, "%d ", t.entries.id)
		}
	}
	return string(signature)
}

// newTable gives one table for equal entries, so that a helper is followed once for each distinct argument.
func (a *analysis) newTable(entries map[string]value) value {
	var signature []byte
	for _, key := range manifest.SortedKeys(entries) {
		signature = fmt.Appendf(signature, "%q(%s)", key, entries[key].signature())
	}
	made := a.tables[string(signature)]
	if made == nil {
		made = &table{id: len(a.tables), entries: entries}
		a.tables[string(signature)] = made
	}
	return value{{kind: tableTerm, entries: made}}
}

// field looks up a key in a value, and notes that the chart reaches it.
func (a *analysis) field(v value, key string) value {
	var found []value
	for _, t := range v {
		found = append(found, a.fieldOf(t, key))
	}
	return union(found...)
}

func (a *analysis) fieldOf(t term, key string) value {
	a.steps++
	below := t.text + manifest.Pointer(key)
	switch t.kind {
	case valuesTerm:
		a.keys.mark(below, 0)
		return value{{kind: valuesTerm, text: below}}
	case subchartsTerm:
		return value{{kind: scopeTerm, text: below}}
	case tableTerm:
		return t.entries.lookup(key)
	case scopeTerm, tplScopeTerm:
		return fieldOfScope(t, key)
	}
	return unknown
}

func fieldOfScope(scope term, key string) value {
	values := term{kind: valuesTerm, text: scope.text}
	subcharts := term{kind: subchartsTerm, text: scope.text}
	switch {
	case key == "Values":
		return value{values}
	case key == "Subcharts":
		return value{subcharts}
	case scope.kind == tplScopeTerm:
		return union(value{scope}, unknown)
	case key == anyKey:
		return union(value{values, subcharts}, unknown)
	}
	return unknown
}

// lookup always allows for an unknown entry, as set and merge can replace one.
func (t *table) lookup(key string) value {
	if key != anyKey {
		return union(unknown, t.entries[key], t.entries[anyKey])
	}
	found := []value{unknown}
	for _, name := range manifest.SortedKeys(t.entries) {
		found = append(found, t.entries[name])
	}
	return union(found...)
}

// note records a use of the parts of the values that a value may be.
func (a *analysis) note(how use, values ...value) {
	for _, v := range values {
		for _, t := range v {
			if t.kind == valuesTerm {
				a.keys.mark(t.text, how)
			}
		}
	}
}

// escape records that values go where they cannot be followed, so that all which they hold may be read.
func (a *analysis) escape(values ...value) {
	for _, v := range values {
		for _, t := range v {
			switch t.kind {
			case valuesTerm, scopeTerm, subchartsTerm:
				a.keys.mark(t.text, whole)
			case tableTerm:
				if !a.escaped[t.entries] {
					a.escaped[t.entries] = true
					a.escape(t.entries.lookup(anyKey))
				}
			}
		}
	}
}
