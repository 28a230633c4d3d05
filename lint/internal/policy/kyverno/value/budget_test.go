package value

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzMatches holds wildcards to the regular expressions that they stand for.
func FuzzMatches(f *testing.F) {
	for _, seed := range [][2]string{{"", ""}, {"*", ""}, {"?", "é"}, {"a*b?d", "abxbcd"}, {"a*b", "ab/c"}, {"*a*a", "a*aa"}, {"a?", "a"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) || len(pattern)+len(text) > 200 {
			return
		}
		translated := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
		want := regexp.MustCompile("(?s)^" + translated + "$").MatchString(text)
		if got := new(Budget).Matches(pattern, text); got != want {
			t.Errorf("%q on %q: got %v", pattern, text, got)
		}
	})
}

func TestMatchingPaysForBacktracking(t *testing.T) {
	var budget Budget
	budget.Matches("*"+strings.Repeat("a", 50_000)+"b", strings.Repeat("a", 100_000))
	if !budget.IsSpent() {
		t.Error("the budget is not spent")
	}
}
