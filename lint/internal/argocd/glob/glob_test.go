package glob

import (
	"strings"
	"testing"
)

// The answers are those of gobwas/glob v0.2.3.
func TestMatch(t *testing.T) {
	for _, test := range []struct{ pattern, separators, matching, others string }{
		{"*.yaml", "", "a.yaml apps/a.yaml", "a.yml"},
		{"*.yaml", "/", "a.yaml", "apps/a.yaml"},
		{"host/**", "/", "host/a/b", "host"},
		{"{a,b}.{yaml,yml}", "", "a.yml b.yaml", "c.yaml"},
		{"[!a]?[x-z]", "", "bcy", "aby bba"},
		{`\*`, "", "*", "a"},
		{"{a,b", "", "a b", "{a,b"},
		{"[a-z0-9]", "", "", "a 0"},
		{"[a", "", "", "a [a"},
		// A prefix and a suffix may overlap, unless the star stops at separators.
		{"apps/*/a.yaml", "", "apps/a.yaml apps/x/a.yaml", "a.yaml"},
		{"team-*-prod", "", "team-prod team-a-prod", "teamprod"},
		{"apps/*/a.yaml", "/", "apps/x/a.yaml", "apps/a.yaml"},
		{"apps/**/*.yaml", "", "apps/x/a.yaml", "apps/a.yaml"},
		{"{apps/**/*.yaml,projects/*.yaml}", "", "apps/a.yaml apps/x/b.yaml projects/c.yaml", "d.yaml"},
		// Braces beside text take the width of their last alternative.
		{"{*.yaml,a.json}", "", "web.yaml a.json", "b.json"},
		{"x/{*.yaml,a.json}", "", "x/b.yaml x/a.json", "x/web.yaml"},
		{"x/{a.json,*.yaml}", "", "x/b.yaml x/a.json x/web.yaml", "x/b.json"},
		// An alternative with two stars is never found in front of a star.
		{"{a*b*c,d}*", "", "d", "abc"},
	} {
		pattern := Compile(test.pattern, test.separators)
		for want, texts := range map[bool]string{true: test.matching, false: test.others} {
			for text := range strings.FieldsSeq(texts) {
				if pattern.Match(text) != want {
					t.Errorf("%q with the separators %q on %q: want %v", test.pattern, test.separators, text, want)
				}
			}
		}
	}
}

func TestManyStarsEnd(t *testing.T) {
	if Compile(strings.Repeat("*a", 30)+"*b*", "").Match(strings.Repeat("a", 100)) {
		t.Error("it matches a text without b")
	}
}
