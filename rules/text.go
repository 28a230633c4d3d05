package rules

import "strings"

// doc returns a rule's prose. A Go raw string cannot hold a backtick, so ´ stands for one.
func doc(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "´", "`")) + "\n" }
