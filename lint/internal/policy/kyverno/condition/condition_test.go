package condition

import (
	"fmt"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestEvaluate(t *testing.T) {
	for condition, want := range map[string]string{
		"abc, Equals, 'a*'":                 "true",
		"'a*', Equals, abc":                 "false",
		"1Gi, Equals, 1024Mi":               "true",
		"1h, Equals, 3600":                  "true",
		"1, Equals, '1'":                    "true",
		"'1', Equals, 1":                    "false",
		"true, NotEquals, 'true'":           "true",
		"null, NotEquals, a":                "false",
		"2Gi, GreaterThan, 500Mi":           "true",
		"'10', GreaterThan, 9":              "true",
		"1.10.0, GreaterThan, 1.9.0":        "true",
		"a, LessThan, b":                    "false",
		"90, DurationGreaterThan, 1m":       "true",
		"[a, b], AnyIn, ['b*']":             "true",
		"[a, b], AllIn, ['b*']":             "false",
		"[a, b], AnyNotIn, [a]":             "true",
		"[a, b], AllNotIn, [a]":             "false",
		"[], AllIn, [a]":                    "true",
		"[80, 443], AnyNotIn, 1-100":        "true",
		`a, AnyIn, '["a"]'`:                 "true",
		"a, AnyNotIn, null":                 "false",
		"[a], NotIn, ['*']":                 "true",
		"[UNKNOWN, b], AnyIn, [b]":          "true",
		"[UNKNOWN, b], AllIn, [a]":          "false",
		"[UNKNOWN, b], AnyIn, [a]":          "unknown",
		"UNKNOWN, GreaterThanOrEquals, '1'": "unknown",
	} {
		parts := manifest.List(value.Mask(policytest.Object(t, "parts: ["+condition+"]")), "parts")
		result, err := Evaluate(manifest.Text(parts[1]), parts[0], parts[2], new(value.Budget))
		got := fmt.Sprint(result.Holds)
		if _, isUnknown := value.MissingIn(err); isUnknown {
			got = "unknown"
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", condition, got, err, want)
		}
	}
}
