package phrase

import (
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	words := strings.Fields
	for _, test := range []struct{ got, want string }{
		{And(nil), ""},
		{And(words("a")), "a"},
		{And(words("a b")), "a and b"},
		{And(words("a b c")), "a, b and c"},
		{Few(words("a b c"), 3), "a, b and c"},
		{Few(words("a b c d"), 3), "a, b and 2 more"},
		{First(nil, 2), ""},
		{First(words("a b"), 2), "a, b"},
		{First(words("a b c"), 2), "a, b and 1 more"},
		{And(Distinct(words("b a b a"))), "b and a"},
		{Count(0, "file"), "0 files"},
		{Count(1, "file"), "1 file"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
