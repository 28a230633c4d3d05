package plan

import (
	"cmp"
	"strconv"
	"time"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Forever is the RetryTime of an Application that never gives up.
const Forever = 365 * 24 * time.Hour

// RetryTime returns for how long a failing sync is tried again, counting only the pauses.
func RetryTime(app *fleet.App) time.Duration {
	limit := app.Retries()
	if limit < 0 || limit > 10000 {
		return Forever
	}
	backoff := manifest.MapAt(app.Object, "spec", "syncPolicy", "retry", "backoff")
	pause := duration(backoff["duration"], 5*time.Second)
	longest := duration(backoff["maxDuration"], 3*time.Minute)
	factor, _ := backoff["factor"].(int)
	factor = cmp.Or(factor, 2)
	// The upper bound keeps the product from overflowing.
	factor = min(max(factor, 1), 100)
	var total time.Duration
	for range limit {
		pause = min(pause, longest)
		total = min(total+pause, Forever)
		pause *= time.Duration(factor)
	}
	return total
}

// duration reads a Go duration, or a number of seconds.
func duration(value any, otherwise time.Duration) time.Duration {
	text := manifest.Text(value)
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	if parsed, err := time.ParseDuration(text); err == nil && parsed > 0 {
		return min(parsed, Forever)
	}
	return otherwise
}
