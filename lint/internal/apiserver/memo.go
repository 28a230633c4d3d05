package apiserver

import (
	"crypto/sha256"
	"sync"
)

type digest [sha256.Size]byte

func digestOf(text []byte) digest { return sha256.Sum256(text) }

// memo works out a value once for each digest, however many goroutines ask at the same time.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key digest, work func() T) T {
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(work))
	return once.(func() T)()
}
