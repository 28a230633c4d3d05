package report

import "testing"

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`plain "text" \n, 日本語, é`: `plain "text" \n, 日本語, é`,
		"a\tb\r\nc":               `a b\r\nc`,
		"\x1b[2J\x07\x7f\u009b":   `\x1b[2J\a\x7f\u009b`,
		"a\u202eb\u2066\u2028":    `a\u202eb\u2066\u2028`,
		"\xff\ufffd":              "\\xff\ufffd",
		"::error::x":              `\::error::x`,
		" \u00a0::error::x":       " \u00a0\\::error::x",
		":\u034f:error::x":        `:\u034f:error::x`,
		"listen on ::1":           "listen on ::1",
		"a ###[error] ##vso[x]":   `a ###\[error] ##vso\[x]`,
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
