package memo

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestOnlyOneCallerComputes(t *testing.T) {
	var table Table[string, int64]
	var calls atomic.Int64
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			if got := table.Get("key", func() int64 { return calls.Add(1) }); got != 1 {
				t.Errorf("got the result of call %d", got)
			}
		})
	}
	callers.Wait()
}

func TestSweepsForgetOnlyWhatIsOutOfUse(t *testing.T) {
	var table Table[string, int]
	table.Store("used", 1)
	table.Store("idle", 2)
	for range maxIdleSweeps + 1 {
		if _, found := table.Load("used"); !found {
			t.Fatal("a result in use is gone")
		}
		table.Sweep()
	}
	if _, found := table.Load("idle"); found {
		t.Error("an idle result is kept")
	}
}
