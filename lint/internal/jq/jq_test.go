package jq

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func run(t *testing.T, expression string, timeout time.Duration, input manifest.Map) ([]any, error) {
	t.Helper()
	program, err := Compile(expression)
	if err != nil {
		t.Fatal(err)
	}
	return program.Run(timeout, input)
}

func TestRunLeavesItsInput(t *testing.T) {
	input := manifest.Map{"a": []any{manifest.Map{"b": 1, "c": 2}}}
	outputs, err := run(t, "del(.a[].b)", maxTimeout, input)
	if got := string(manifest.JSON([]any{outputs, input})); err != nil || got != `[[{"a":[{"c":2}]}],{"a":[{"b":1,"c":2}]}]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLimitsAreNamed(t *testing.T) {
	for _, c := range []struct {
		expression string
		timeout    time.Duration
		limit      string
	}{
		{"last(repeat(1))", 50 * time.Millisecond, "time limit of 50ms"},
		{"repeat(1)", time.Hour, "limit of 10000 outputs"},
		{strings.Repeat("(", 1<<20) + "." + strings.Repeat(")", 1<<20), time.Second, "length limit of 64 KiB"},
	} {
		if _, err := run(t, c.expression, c.timeout, nil); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), c.limit) {
			t.Errorf("%.20s: got %v, want %s", c.expression, err, c.limit)
		}
	}
}

func TestAStuckFunctionIsLeftBehindAndNotCalledAgain(t *testing.T) {
	calls := make(chan bool, 2)
	stuck := func(input any) any {
		calls <- true
		for t.Context().Err() == nil { // Only work counts against the limit.
			runtime.Gosched()
		}
		return input
	}
	library := Library{Filters: map[string]func(any) any{"stuck": stuck}}
	program, _ := library.Compile("stuck")
	for range 2 {
		if _, err := program.Run(time.Hour, nil); !errors.Is(err, ErrLimit) || !strings.HasSuffix(err.Error(), "time limit of 5s") {
			t.Fatal(err)
		}
	}
	if len(calls) > 1 {
		t.Error("it was called twice")
	}
}

func TestNothingOutsideIsVisible(t *testing.T) {
	t.Setenv("PLANTED", "value")
	if outputs, err := run(t, "$ENV.PLANTED, env.PLANTED", maxTimeout, nil); err != nil || !manifest.Equal(outputs, []any{nil, nil}) {
		t.Errorf("got %v, %v", outputs, err)
	}
	for _, expression := range []string{`import "a" as a; .`, `include "a"; .`, "input"} {
		if _, err := Compile(expression); err == nil {
			t.Errorf("%s compiles", expression)
		}
	}
}

func TestLibrary(t *testing.T) {
	library := Library{Definitions: "def twice: . * 2;", Variables: []string{"$n"}}
	program, _ := library.Compile(".a + $n | twice")
	if outputs, err := program.Run(maxTimeout, manifest.Map{"a": 1}, 2); err != nil || !manifest.Equal(outputs, []any{6}) {
		t.Errorf("got %v, %v", outputs, err)
	}
}

func TestOnlyWhatSelectsStaysOutOfTheSandbox(t *testing.T) {
	for expression, want := range map[string]bool{
		`del(.webhooks[]?.clientConfig.caBundle)`: true, `path(.a[0]["b/c"]."d" | select(.name == "x*y" and (.n | test("^a\\.") | not)))`: true,
		`"x" * 9`: false, `[., .]`: false, `{a: .}`: false, `. + .`: false, `"\(.)\(.)"`: false, `.[9] = 1`: false, `.a |= 1`: false,
		`tojson`: false, `def f: f; f`: false, `paths`: false, "# \"\n[., .] # \"": false,
	} {
		if onlySelects(expression) != want {
			t.Errorf("%s: want %t", expression, want)
		}
	}
}

func TestAnswersCarryOutputsAndErrors(t *testing.T) {
	ask := func(expression string) ([]any, error) {
		return Query{expression, maxTimeout, manifest.Object{"a": 1}}.Answer().result()
	}
	if outputs, err := ask(".a, [1.5]"); err != nil || !manifest.Equal(outputs, []any{1, []any{1.5}}) {
		t.Errorf("got %v, %v", outputs, err)
	}
	if _, err := ask(".b[]"); err == nil || errors.Is(err, ErrLimit) || !strings.HasPrefix(err.Error(), "cannot iterate over: null") {
		t.Errorf("a failure: %v", err)
	}
	if _, err := ask("repeat(1)"); !errors.Is(err, ErrLimit) || err.Error() != "the expression was stopped: it gave more than the limit of 10000 outputs" {
		t.Errorf("a limit: %v", err)
	}
}

// gojq writes to the maps that it passes on, which crashes a goroutine that reads them.
func TestRunWorksOnACopy(t *testing.T) {
	input := manifest.Map{"gone": 1, "kept": manifest.Map{"a": 1}}
	outputs, err := run(t, "del(.gone)", time.Second, input)
	if err != nil {
		t.Fatal(err)
	}
	clear(manifest.MapAt(outputs[0].(manifest.Map), "kept"))
	if !manifest.Has(input, "/kept/a") {
		t.Error("the output shares a map with the input")
	}
}
