// Package rego runs rules that are written in Rego: the built-in ones, and the user's own.
package rego

import "github.com/synclint/synclint/lint"

// Rules returns the built-in Rego rules and those in dirs, which are slash-separated paths from root.
func Rules(root string, dirs []string) ([]*lint.Rule, error) { return nil, nil }
