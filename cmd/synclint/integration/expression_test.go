//go:build unix

package integration

import (
	"cmp"
	"regexp"
	"strings"
)

// lookup returns the value of a name such as inputs.path.
type lookup func(name string) string

var placeholder = regexp.MustCompile(`\$\{\{(.*?)\}\}`)

// expand replaces each ${{ }} in text.
func (l lookup) expand(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		return l.evaluate(placeholder.FindStringSubmatch(match)[1])
	})
}

// evaluate knows as much of GitHub's expressions as action.yml uses: names, quoted words, ==, !=, && and ||.
// False is the empty string.
func (l lookup) evaluate(expression string) string {
	if left, right, ok := strings.Cut(expression, "||"); ok {
		return cmp.Or(l.evaluate(left), l.evaluate(right))
	}
	if left, right, ok := strings.Cut(expression, "&&"); ok {
		if first, second := l.evaluate(left), l.evaluate(right); first != "" {
			return second
		}
		return ""
	}
	for operator, want := range map[string]bool{"==": true, "!=": false} {
		if left, right, ok := strings.Cut(expression, operator); ok {
			if strings.EqualFold(l.evaluate(left), l.evaluate(right)) == want {
				return "true"
			}
			return ""
		}
	}
	expression = strings.TrimSpace(expression)
	if strings.HasPrefix(expression, "'") {
		return strings.Trim(expression, "'")
	}
	return l(expression)
}
