package source

import (
	"maps"
	"sync"
)

// known holds what a Tree has found out, by path. It is safe for concurrent use and, unlike sync.Map, quick to copy.
type known[V any] struct {
	lock   sync.RWMutex
	byPath map[string]V
}

func (k *known[V]) load(name string) (V, bool) {
	k.lock.RLock()
	defer k.lock.RUnlock()
	value, isKnown := k.byPath[name]
	return value, isKnown
}

// keep returns the value that was first given for a path, so that all readers see the same.
func (k *known[V]) keep(name string, value V) V {
	k.lock.Lock()
	defer k.lock.Unlock()
	if first, isKnown := k.byPath[name]; isKnown {
		return first
	}
	if k.byPath == nil {
		k.byPath = map[string]V{}
	}
	k.byPath[name] = value
	return value
}

// carryOver starts with what is known of an earlier state, and is not stale.
func (k *known[V]) carryOver(earlier *known[V], isStale func(name string) bool) {
	earlier.lock.RLock()
	defer earlier.lock.RUnlock()
	k.byPath = maps.Clone(earlier.byPath)
	maps.DeleteFunc(k.byPath, func(name string, _ V) bool { return isStale(name) })
}
