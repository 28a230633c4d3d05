// Package memo keeps results for as long as they are in use.
package memo

import "sync"

// maxIdleSweeps lets a result outlast an edit that is taken back, as a fix that fails is.
const maxIdleSweeps = 2

// Table holds results by a key that sums up all that they depend on, so none is ever wrong, only out of use. The zero
// Table is empty. It is safe for concurrent use.
type Table[K comparable, V any] struct {
	lock    sync.Mutex
	entries map[K]*entry[V]
	sweeps  int
}

type entry[V any] struct {
	value func() V
	// used is the number of sweeps before its last use.
	used int
}

// Get returns the result for a key. Only the first caller's compute runs, and the others wait for it.
func (t *Table[K, V]) Get(key K, compute func() V) V {
	t.lock.Lock()
	e := t.use(key)
	if e == nil {
		e = t.put(key, sync.OnceValue(compute))
	}
	t.lock.Unlock()
	return e.value()
}

// Load returns the result for a key, if there is one.
func (t *Table[K, V]) Load(key K) (value V, found bool) {
	t.lock.Lock()
	e := t.use(key)
	t.lock.Unlock()
	if e == nil {
		return value, false
	}
	return e.value(), true
}

// Store sets the result for a key.
func (t *Table[K, V]) Store(key K, value V) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.put(key, func() V { return value })
}

// Sweep forgets the results that have gone out of use. The table's owner calls it after each pass over all its keys.
func (t *Table[K, V]) Sweep() {
	t.lock.Lock()
	defer t.lock.Unlock()
	for key, e := range t.entries {
		if t.sweeps-e.used >= maxIdleSweeps {
			delete(t.entries, key)
		}
	}
	t.sweeps++
}

func (t *Table[K, V]) use(key K) *entry[V] {
	e := t.entries[key]
	if e != nil {
		e.used = t.sweeps
	}
	return e
}

func (t *Table[K, V]) put(key K, value func() V) *entry[V] {
	if t.entries == nil {
		t.entries = map[K]*entry[V]{}
	}
	e := &entry[V]{value: value, used: t.sweeps}
	t.entries[key] = e
	return e
}
