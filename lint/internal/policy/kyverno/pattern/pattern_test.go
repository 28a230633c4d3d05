package pattern

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		pattern, value string
		want           Status
		field          string
	}{
		{"a: '?*'", "a: x", Pass, ""},
		{"a: '?*'", "a: ''", Fail, "/a"},
		{"a: '*'", "", Fail, "/a"},
		{"a: 'x | y'", "a: 'y'", Pass, ""},
		{"a: '!x & !y'", "a: 'y'", Fail, "/a"},
		{"a: '!x'", "", Fail, "/a"},
		{"a: '<=1Gi'", "a: 1024Mi", Pass, ""},
		{"a: '<1h'", "a: 3601s", Fail, "/a"},
		{"a: '<1'", "", Pass, ""},
		{"a: 1-5", "a: 5", Pass, ""},
		{"a: '1!-5'", "a: 5", Fail, "/a"},
		{"a: 'false'", "a: false", Pass, ""},
		{"a: false", "a: 'false'", Fail, "/a"},
		{"a: 1", "a: '1'", Pass, ""},
		{"a: null", "a: 0", Pass, ""},
		{"a: ['x*']", "a: [xa, b]", Fail, "/a/1"},

		{"=(a): 1", "", Pass, ""},
		{"=(a): 1", "a: 2", Fail, "/a"},
		{"X(a): 'null'", "a: 1", Fail, "/a"},
		{"(a): 1, b: 1", "a: 2", Skip, ""},
		{"(a): 1, b: 1", "a: 1", Fail, "/b"},
		{"l: [{(a): 1, b: 1}]", "l: [{a: 2}, {a: 1, b: 1}]", Pass, ""},
		{"l: [{(a): 1, b: 1}]", "l: [{a: 2}]", Skip, ""},
		{"^(l): [{a: 1}]", "l: [{a: 2}, {a: 1}]", Pass, ""},
		{"^(l): [{a: 1}]", "l: [{a: 2}]", Fail, "/l"},
		{"l: [{<(a): 1}], b: 1", "l: [{a: 2}]", Skip, ""},
		{"l: [{<(a): 1}], b: 1", "l: [{a: 2}, {a: 1}]", Fail, "/b"},
		{"metadata: {labels: {'a/*': x}}", "metadata: {labels: {a/b: z}}", Fail, "/metadata/labels/a~1b"},
		{"metadata: {labels: {'a*': x}}", "metadata: {labels: {ab: x, ac: z}}", Pass | Fail, ""},

		{"a: x", "a: UNKNOWN", Pass | Fail, ""},
		{"a: '*'", "a: UNKNOWN", Pass, ""},
		{"a: x, b: x", "a: UNKNOWN, b: z", Fail, "/b"},
		{"(a): x, b: x", "a: UNKNOWN, b: x", Pass | Skip, ""},
		{"(a): x, b: x", "a: UNKNOWN, b: z", Fail | Skip, ""},
	} {
		written := manifest.Map(policytest.Object(t, "{"+test.pattern+"}").Body)
		got := Compile(written).Match(value.Mask(policytest.Object(t, "{"+test.value+"}")), new(value.Budget))
		if got.Status != test.want || test.want == Fail && got.Field != test.field {
			t.Errorf("{%s} on {%s}: got %+v, want %d at %q", test.pattern, test.value, got, test.want, test.field)
		}
	}
}
