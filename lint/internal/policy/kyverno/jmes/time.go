package jmes

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// parseTime does not look at the machine's time zone, as time.Parse would.
func parseTime(layout, text string) (time.Time, error) {
	return time.ParseInLocation(cmp.Or(layout, time.RFC3339), text, time.UTC)
}

func ofTimes(takes string, f func(t []time.Time) any) function {
	return function{takes: takes, run: func(_ *Searcher, a arguments) (any, error) {
		times := make([]time.Time, len(a))
		for i := range a {
			var err error
			if times[i], err = parseTime("", a.text(i)); err != nil {
				return nil, err
			}
		}
		return f(times), nil
	}}
}

func ofTimeAndDuration(f func(time.Time, time.Duration) time.Time) function {
	return function{takes: "s s", run: func(_ *Searcher, a arguments) (any, error) {
		moment, timeErr := parseTime("", a.text(0))
		duration, durationErr := time.ParseDuration(a.text(1))
		return f(moment, duration).Format(time.RFC3339), cmp.Or(timeErr, durationErr)
	}}
}

var (
	timeAdd      = time.Time.Add
	timeTruncate = time.Time.Truncate
)

func timeUTC(t []time.Time) any     { return t[0].UTC().Format(time.RFC3339) }
func timeDiff(t []time.Time) any    { return t[1].Sub(t[0]).String() }
func timeBefore(t []time.Time) any  { return t[0].Before(t[1]) }
func timeAfter(t []time.Time) any   { return t[0].After(t[1]) }
func timeBetween(t []time.Time) any { return t[0].After(t[1]) && t[0].Before(t[2]) }

func timeToCron(t []time.Time) any {
	return fmt.Sprintf("%d %d %d %d %d", t[0].Minute(), t[0].Hour(), t[0].Day(), t[0].Month(), t[0].Weekday())
}

func timeSince(_ *Searcher, a arguments) (any, error) {
	start, err := parseTime(a.text(0), a.text(1))
	if err != nil {
		return nil, err
	}
	if a.text(2) == "" {
		return nil, value.Lacking(policy.MissingClock, "")
	}
	end, err := parseTime(a.text(0), a.text(2))
	return end.Sub(start).String(), err
}

func timeParse(_ *Searcher, a arguments) (any, error) {
	// A layout of digits alone stands for seconds since 1970.
	if _, err := strconv.ParseInt(a.text(0), 10, 64); err == nil {
		epoch, err := strconv.ParseInt(a.text(1), 10, 64)
		return time.Unix(epoch, 0).UTC().Format(time.RFC3339), err
	}
	moment, err := parseTime(a.text(0), a.text(1))
	return moment.Format(time.RFC3339), err
}
