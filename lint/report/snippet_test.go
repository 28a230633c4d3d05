package report

import (
	"strings"
	"testing"
)

func TestExcerpt(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, test := range []struct {
		name, line        string
		column, endColumn int
		want              excerpt
	}{
		{"plain", "a: false", 4, 9, excerpt{"a: false", 3, 5}},
		{"tabs", "\ta:\tb", 2, 6, excerpt{"    a:    b", 4, 7}},
		{"wide", "名前: 値x", 5, 7, excerpt{"名前: 値x", 6, 3}},
		{"combining", "e\u0301: b", 5, 6, excerpt{"e\u0301: b", 3, 1}},
		{"escaped", "\x1b\xff: b", 5, 6, excerpt{`\x1b\xff: b`, 10, 1}},
		{"defused", "##[a]: b", 8, 9, excerpt{`##\[a]: b`, 8, 1}},
		{"carriage return", "a: b\r", 4, 5, excerpt{"a: b", 3, 1}},
		{"no end", "a: b", 4, 0, excerpt{"a: b", 3, 1}},
		{"no column", "a: b", 0, 0, excerpt{"a: b", 0, 0}},
		{"past the end", "a: b", 40, 50, excerpt{"a: b", 4, 1}},
		{"long, marked early", "a: " + x(500), 1, 2, excerpt{"a: " + x(97) + "...", 0, 1}},
		{"long, marked late", x(500) + "HERE" + x(500), 501, 505, excerpt{"..." + x(30) + "HERE" + x(66) + "...", 33, 4}},
		{"long, all marked", x(500), 1, 501, excerpt{x(100) + "...", 0, 100}},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := newExcerpt(test.line, at("a.yaml", 1, test.column, test.endColumn)); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
