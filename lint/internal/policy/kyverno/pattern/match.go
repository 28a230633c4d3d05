package pattern

import (
	"cmp"
	"strconv"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// Status is a set of the ways in which a match can end. It has several only where a value is unknown.
type Status uint8

// The ways.
const (
	Pass Status = 1 << iota
	Fail
	// Skip means that a condition does not hold, so that the pattern says nothing about the value.
	Skip
	// globalSkip is a Skip that a sibling which passes does not outweigh.
	globalSkip

	skips = Skip | globalSkip
)

// Result is how a match ends.
type Result struct {
	Status Status
	// Field points at what fails or is lacking.
	Field string
	// Missing is set if Status has several ways.
	Missing policy.Missing
	// IsError is set for a failure that Kyverno reports as an error, because an anchor's key is nowhere in the value.
	IsError   bool
	isNegated bool
}

var passed = Result{Status: Pass}

// Match matches a value, which may hold a value.Unknown.
func (p *Pattern) Match(v any, budget *value.Budget) Result {
	m := matcher{budget: budget}
	result := m.match(p, v)
	if result.Status&globalSkip != 0 {
		result.Status = result.Status&^globalSkip | Skip
	}
	if result.Status == Fail && !result.isNegated {
		for _, found := range m.anchored {
			result.IsError = result.IsError || !found
		}
	}
	return result
}

type matcher struct {
	budget *value.Budget
	// anchored says for each condition and existence anchor that was tried whether any map had its key.
	anchored map[string]bool
}

func undecided(unknown value.Unknown) Result {
	return Result{Status: Pass | Fail, Missing: unknown.Missing}
}

func decided(holds bool) Result {
	if holds {
		return passed
	}
	return Result{Status: Fail}
}

// at returns the result for a value as one for its parent.
func (r Result) at(key string) Result {
	if r.Status&Fail != 0 {
		r.Field = manifest.Pointer(key) + r.Field
	}
	return r
}

// then returns the result of going on to another test, where this one ends in one of some ways.
func (r Result) then(goesOn Status, next Result) Result {
	next.Status |= r.Status &^ goesOn
	next.Missing = cmp.Or(r.Missing, next.Missing)
	return next
}

// as returns the result with some ways taken for another.
func (r Result) as(ways, other Status) Result {
	if r.Status&ways != 0 {
		r.Status = r.Status&^ways | other
	}
	return r
}

func (m *matcher) match(p *Pattern, v any) Result {
	if !m.budget.Spend(1) {
		return undecided(value.ErrSpent)
	}
	if unknown, isUnknown := p.written.(value.Unknown); isUnknown {
		return undecided(unknown)
	}
	if unknown, isUnknown := v.(value.Unknown); isUnknown {
		if p.written == "*" && !unknown.Opaque {
			return passed
		}
		return undecided(unknown)
	}
	switch p.written.(type) {
	case manifest.Map:
		entries, isMap := v.(manifest.Map)
		if !isMap {
			return Result{Status: Fail, Field: p.firstRequired()}
		}
		return m.matchMap(p, entries)
	case []any:
		items, isList := v.([]any)
		if !isList || len(p.items) == 0 {
			return decided(false)
		}
		return m.matchList(p, items)
	}
	items, isList := v.([]any)
	if !isList {
		return decided(p.holdsFor(v, m.budget))
	}
	result := passed
	for i := 0; i < len(items) && result.Status&Pass != 0; i++ {
		next := m.matchScalar(p, items[i])
		if next.Status == Fail {
			next.Field = manifest.Index("", i)
		}
		result = result.then(Pass, next)
	}
	return result
}

func (m *matcher) matchScalar(p *Pattern, v any) Result {
	if unknown, isUnknown := v.(value.Unknown); isUnknown {
		return undecided(unknown)
	}
	return decided(p.holdsFor(v, m.budget))
}

// firstRequired points at the first field that a pattern asks for.
func (p *Pattern) firstRequired() string {
	for _, e := range p.plain {
		if e.anchor == None {
			return manifest.Pointer(e.key) + e.firstRequired()
		}
	}
	return ""
}

func (m *matcher) matchList(p *Pattern, items []any) Result {
	switch p.items[0].written.(type) {
	case manifest.Map:
		return m.matchItems(items, func(int) *Pattern { return p.items[0] })
	case []any:
		if len(items) < len(p.items) {
			return decided(false)
		}
		return m.matchItems(items[:len(p.items)], func(i int) *Pattern { return p.items[i] })
	}
	return m.match(p.items[0], items)
}

func (m *matcher) matchItems(items []any, patternFor func(int) *Pattern) Result {
	var all tally
	for i, item := range items {
		result := m.match(patternFor(i), item).as(globalSkip, Skip)
		if result.Status&Fail != 0 {
			result = result.at(strconv.Itoa(i))
		}
		if !all.add(result) {
			break
		}
	}
	return all.result()
}

// tally joins tests that end at the first failure, and that are skipped only if each of them is.
type tally struct {
	// ended holds the ways in which the tests so far can have ended the whole.
	ended                   Result
	count, mayPass, maySkip int
	isOver                  bool
}

// add reports whether later tests still matter.
func (t *tally) add(r Result) bool {
	t.count++
	if r.Status&Pass != 0 {
		t.mayPass++
	}
	if r.Status&Skip != 0 {
		t.maySkip++
	}
	t.isOver = r.Status&(Pass|Skip) == 0
	r.Status &^= Pass | Skip
	t.ended = t.ended.then(0, r)
	return !t.isOver
}

func (t *tally) result() Result {
	result := t.ended
	if t.isOver {
		return result
	}
	if t.mayPass > 0 || t.count == 0 {
		result.Status |= Pass
	}
	if t.maySkip == t.count && t.count > 0 {
		result.Status |= Skip
	}
	return result
}

func (m *matcher) matchMap(p *Pattern, entries manifest.Map) Result {
	m.noteAnchors(p, entries)
	result := passed
	for _, e := range p.conditions {
		result = result.then(Pass, m.matchEntry(e, entries))
		if result.Status&Pass == 0 {
			return result
		}
	}
	// A condition that holds counts as an anchor that was applied.
	var anchors tally
	if len(p.conditions) > 0 {
		anchors.add(passed)
	}
	for _, e := range p.anchors {
		if !anchors.add(m.matchEntry(e, entries)) {
			break
		}
	}
	result = result.then(Pass, anchors.result().as(globalSkip, Skip))
	for i := 0; i < len(p.plain) && result.Status&Pass != 0; i++ {
		result = result.then(Pass, m.matchEntry(p.plain[i], entries))
	}
	return result
}

func (m *matcher) noteAnchors(p *Pattern, entries manifest.Map) {
	for _, list := range [][]entry{p.conditions, p.anchors} {
		for _, e := range list {
			if e.anchor != Condition && e.anchor != Existence {
				continue
			}
			if m.anchored == nil {
				m.anchored = map[string]bool{}
			}
			_, exists := entries[m.keyOf(e, entries)]
			m.anchored[e.sortKey()] = m.anchored[e.sortKey()] || exists
		}
	}
}

// keyOf returns the key that an entry stands for. Of several that fit a wildcard, Kyverno takes any one.
func (m *matcher) keyOf(e entry, entries manifest.Map) string {
	if keys := m.keysOf(e, entries); len(keys) > 0 {
		return keys[0]
	}
	return e.key
}

func (m *matcher) keysOf(e entry, entries manifest.Map) []string {
	if !e.isGlob {
		return nil
	}
	var keys []string
	for _, key := range manifest.SortedKeys(entries) {
		if m.budget.Matches(e.key, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (m *matcher) matchEntry(e entry, entries manifest.Map) Result {
	keys := m.keysOf(e, entries)
	if len(keys) == 0 {
		return m.matchKey(e, e.key, entries)
	}
	result := m.matchKey(e, keys[0], entries)
	for _, key := range keys[1:] {
		if other := m.matchKey(e, key, entries); other.Status != result.Status {
			result.Status |= other.Status
			result.Missing = cmp.Or(result.Missing, other.Missing, policy.Missing{Kind: policy.MissingOrder, Name: e.key})
		}
	}
	return result
}

func (m *matcher) matchKey(e entry, key string, entries manifest.Map) Result {
	v, exists := entries[key]
	unknown, _ := v.(value.Unknown)
	switch {
	case e.anchor == None && e.written == "*" && !unknown.Opaque:
		return decided(v != nil).at(key)
	case e.anchor == None:
		return m.match(e.Pattern, v).at(key)
	case e.anchor == Condition && !exists:
		return Result{Status: Skip}
	case !exists:
		return passed
	case e.anchor == Condition:
		return m.match(e.Pattern, v).as(Fail|skips, Skip)
	case e.anchor == Global:
		return m.match(e.Pattern, v).as(Fail|skips, globalSkip)
	case unknown.Opaque:
		return undecided(unknown)
	case e.anchor == Negation:
		return Result{Status: Fail, isNegated: true}.at(key)
	case e.anchor == Existence:
		return m.matchSome(e.Pattern, v).at(key)
	}
	return m.match(e.Pattern, v).at(key)
}

// matchSome asks that each item of a pattern fits some item of a list.
func (m *matcher) matchSome(p *Pattern, v any) Result {
	items, isList := v.([]any)
	_, wantsList := p.written.([]any)
	result := decided(isList && wantsList)
	for i := 0; i < len(p.items) && result.Status&Pass != 0; i++ {
		some := decided(false)
		for j := 0; j < len(items) && some.Status&Fail != 0; j++ {
			one := m.match(p.items[i], items[j]).as(skips, Fail)
			some = some.then(Fail, Result{Status: one.Status, Missing: one.Missing})
		}
		result = result.then(Pass, some)
	}
	return result
}
