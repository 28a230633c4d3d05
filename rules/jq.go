package rules

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/synclint/synclint/lint"
)

// jqStep matches the first step of a jq path: a key, a quoted key, an index or every item.
var jqStep = regexp.MustCompile(`^(?:\.([A-Za-z_]\w*)|\.?\[?"([^"\\]*)"\]?|\.?\[(\d*)\])\??`)

// asPointer returns the pointer of the plain path that an expression starts with, and the rest of the expression. The
// index 0 stands for every item.
func asPointer(expression string) (pointer, rest string) {
	rest = strings.TrimSpace(expression)
	for step := jqStep.FindStringSubmatch(rest); step != nil; step = jqStep.FindStringSubmatch(rest) {
		pointer += lint.Pointer(cmp.Or(step[1], step[2], step[3], "0"))
		rest = rest[len(step[0]):]
	}
	if rest == "." {
		rest = ""
	}
	return pointer, rest
}

var (
	plainKey  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	wildcards = strings.NewReplacer("[*]", "/*", "[]", "/*")
)

// asJQ returns the jq path that a pointer with wildcards was meant to be.
func asJQ(pointer string) string {
	var path strings.Builder
	for _, key := range strings.Split(wildcards.Replace(pointer), "/")[1:] {
		switch {
		case key == "*" || key == "-":
			path.WriteString("[]?")
		case isIndex(key):
			path.WriteString("[" + key + "]")
		case plainKey.MatchString(key):
			path.WriteString("." + key)
		default:
			fmt.Fprintf(&path, ".%q", unescaper.Replace(key))
		}
	}
	return path.String()
}

// jqFailure is why an expression failed on an object.
type jqFailure int

const (
	jqNoFailure jqFailure = iota
	jqStopped
	jqNotAPath
	jqIteratesNull
	jqMeetsNull
	jqOtherShape
)

// failureOf sorts an error of Object.Select. gojq exports no types for its errors, so only their text tells them apart.
func failureOf(err error) jqFailure {
	switch {
	case err == nil:
		return jqNoFailure
	case errors.Is(err, lint.ErrJQLimit):
		return jqStopped
	case strings.HasPrefix(err.Error(), "invalid path"):
		return jqNotAPath
	case strings.HasPrefix(err.Error(), "cannot iterate over: null"):
		return jqIteratesNull
	case strings.Contains(err.Error(), "null"):
		return jqMeetsNull
	}
	return jqOtherShape
}
