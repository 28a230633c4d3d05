package suppress

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1 # synclint:ignore x why not\nb: 1":                                    "1-1 [x] why not;",
		"# synclint:ignore x,y, z -- see #12\n\n# more\na:\n  b: 1\n\n  c: 1\nd: 1": "4-7 [x y z] see #12;",
		"# synclint:ignore x one\n#synclint:ignore y two\na: 1":                     "3-3 [x] one;3-3 [y] two;",
		"l: # synclint:ignore x r\n- a\n# c\n- b\nm: 1":                             "1-4 [x] r;",
		"l:\n# synclint:ignore x r\n- a: 1\n  b: 1\n- c":                            "3-4 [x] r;",
		"a: it's # old # synclint:ignore x r # other":                               "1-1 [x] r;",
		"a: # synclint:ignore x r\n---\n  b: 1":                                     "1-1 [x] r;",
		"{{- /* synclint:ignore x r */ -}}\n{{- if .a }}\na:\n{{- end }}\n  b: 1":   "3-5 [x] r;",
		"a: 1 {{/* synclint:ignore x r */}}\n{{ include \"b\" . }}":                 "1-1 [x] r;",
		"a: # synclint:ignore x r\n{{ toYaml .a | indent 2 }}\nb: 1":                "1-2 [x] r;",
		"{# synclint:ignore x r #}\na: 1":                                           "2-2 [x] r;",
		"  // synclint:ignore x r\n  a: 1,":                                         "2-2 [x] r;",
		"a: 1\n# synclint:ignore x\n---\nb: 1":                                      "0-0 [x] ;",
		"a: 1 # synclint:ignore":                                                    "1-1 [] ;",
		`a: "b \" # synclint:ignore x r"`:                                           "",
		"a: 'it''s # synclint:ignore x r'":                                          "",
		"a: b# synclint:ignore x r\n# use synclint:ignore x\n# synclint:ignored":    "",
	} {
		var got strings.Builder
		for _, c := range Parse(strings.Split(text, "\n")) {
			fmt.Fprintf(&got, "%d-%d %v %s;", c.First, c.Last, c.Rules, c.Reason)
		}
		if got.String() != want {
			t.Errorf("%q: got %q, want %q", text, &got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: 'b' # synclint:ignore x,y why\n  c: 1\n")
	f.Add("{{/* synclint:ignore x */}}\n# synclint:ignore\n- a\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, c := range Parse(lines) {
			if !strings.Contains(lines[c.Line-1], Marker) || c.Last < c.First || c.Last > len(lines) || c.First != 0 && c.First < c.Line {
				t.Fatalf("%+v is out of place", c)
			}
		}
	})
}
