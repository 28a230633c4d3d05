package locate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// How much each likeness counts. The field's own name outweighs any number of hints about the object.
const (
	sameName    = 3000
	alikeName   = 2000
	alikeParent = 1000
)

// fitsNames rates a path of the values by its names alone, for a field whose action cannot be read: that of a vendor's
// template, or of a helper. One of its last two keys must resemble the field. The others tell which of several
// components it is for, and must all fit if the value is so common that it could agree by chance.
func fitsNames(body manifest.Object, pointer string) func(keys []string) int {
	fieldPath := withoutIndexes(manifest.Keys(pointer))
	if len(fieldPath) == 0 {
		return func([]string) int { return 0 }
	}
	field := fieldPath[len(fieldPath)-1]
	value, _ := manifest.Lookup(body, pointer)
	sibling, _ := manifest.Lookup(body, manifest.Parent(pointer)+"/name")
	identity := plainName(body.Kind() + body.Name() + manifest.Text(sibling))
	isHint := func(key string) bool {
		inPath := slices.ContainsFunc(fieldPath, func(name string) bool { return areAlike(name, key) })
		return inPath || strings.Contains(identity, plainName(key))
	}
	return func(keys []string) (fit int) {
		keys = withoutIndexes(keys)
		last := len(keys) - 1
		switch {
		case last < 0:
			return 0
		case keys[last] == field:
			fit = sameName
		case areAlike(keys[last], field):
			fit = alikeName
		case last > 0 && areAlike(keys[last-1], field) && !isCommon(value):
			fit = alikeParent
		default:
			return 0
		}
		// A key with a dot, as Argo CD's settings have, is no name that two things share by chance.
		mustAllFit := isCommon(value) && !strings.Contains(keys[last], ".")
		for _, key := range keys[:last] {
			switch {
			case isHint(key):
				fit += len(key) // repoServer says more about repo-server than server does.
			case mustAllFit && key != "global":
				return 0
			}
		}
		return fit
	}
}

var commonValue = regexp.MustCompile(`^(true|false|\d?)$`)

func isCommon(value any) bool { return commonValue.MatchString(manifest.Text(value)) }

func withoutIndexes(keys []string) []string { return slices.DeleteFunc(slices.Clone(keys), isIndex) }

var separators = strings.NewReplacer("-", "", "_", "")

// plainName makes repoServer and repo-server equal.
func plainName(name string) string { return separators.Replace(strings.ToLower(name)) }

// stemLength is how many letters two names must share to be taken for one thing, as replicas and replicaCount are.
const stemLength = 5

func areAlike(a, b string) bool {
	a, b = plainName(a), plainName(b)
	stem := func(name string) string { return name[:min(len(name), stemLength)] }
	return a != "" && b != "" && (strings.Contains(a, stem(b)) || strings.Contains(b, stem(a)))
}
