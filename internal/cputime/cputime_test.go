package cputime

import (
	"testing"
	"time"
)

func TestWaitingIsNotCounted(t *testing.T) {
	watch := Start()
	watch.wall = watch.wall.Add(-time.Hour) // As if the process had not been scheduled for so long.
	if got := watch.Elapsed(); got >= time.Hour {
		t.Errorf("got %s", got)
	}
}

func TestOtherThreadsAddNoMoreThanTheTimeThatPassed(t *testing.T) {
	watch := Start()
	watch.cpu -= time.Hour
	if got := watch.Elapsed(); got > time.Since(watch.wall) {
		t.Errorf("got %s", got)
	}
}

func TestWorkIsCounted(t *testing.T) {
	watch := Start()
	for range 100_000_000 {
		if watch.Elapsed() > 0 {
			return
		}
	}
	t.Error("the stopwatch stands still")
}
