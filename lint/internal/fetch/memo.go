package fetch

import (
	"context"
	"sync"
)

// memo loads each key once, failures included, however many goroutines ask.
type memo[T any] struct {
	entries sync.Map // string to *memoEntry[T]
}

type memoEntry[T any] struct {
	turn   chan struct{} // A lock for which waiting can be cancelled.
	loaded bool
	value  T
	err    error
}

func (m *memo[T]) get(ctx context.Context, key string, load func() (T, error)) (T, error) {
	found, _ := m.entries.LoadOrStore(key, &memoEntry[T]{turn: make(chan struct{}, 1)})
	entry := found.(*memoEntry[T])
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
	if !entry.loaded {
		entry.value, entry.err = load()
		// Being cancelled says nothing about the key.
		entry.loaded = entry.err == nil || ctx.Err() == nil
	}
	return entry.value, entry.err
}
