package limit

import (
	"context"
	"runtime"
	"testing"
	"time"
)

func TestTimeLimit(t *testing.T) {
	ctx, done := Within(t.Context(), time.Millisecond, 1<<40)
	defer done()
	if <-ctx.Done(); context.Cause(ctx).Error() != "it ran past the time limit of 1ms" {
		t.Error(context.Cause(ctx))
	}
}

func TestMemoryLimit(t *testing.T) {
	ctx, done := Within(t.Context(), time.Minute, 4<<20)
	defer done()
	var kept [][]byte
	for ; ctx.Err() == nil; time.Sleep(PollInterval / 5) {
		kept = append(kept, make([]byte, 1<<20))
	}
	if runtime.KeepAlive(kept); context.Cause(ctx).Error() != "it needed more than the memory limit of 4 MiB" {
		t.Error(context.Cause(ctx))
	}
}
