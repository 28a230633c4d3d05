package parallel

import (
	"slices"
	"testing"
)

func TestEachItemIsDoneOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		counts := make([]int, n)
		if Indexed(n, func(i int) { counts[i]++ }); !slices.Equal(counts, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d items: %v", n, counts)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Each([]string{"broken"}, func(item string) { panic(item) })
}
