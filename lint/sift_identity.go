package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/baseline"
)

// identity is what an occurrence keeps when lines move, messages change and charts are bumped.
type identity = baseline.Entry

func (o *occurrence) identity() identity {
	id := identity{Application: o.application, Rule: o.rule.ID, Cause: o.Cause}
	if o.resource == (Resource{}) {
		id.Path = o.spot.Path
		return id
	}
	kind := strings.TrimSuffix(o.resource.Kind+"."+o.resource.Group, ".")
	id.Resource = strings.Join(slices.DeleteFunc([]string{kind, o.resource.Namespace, withoutStamp(o.resource.Name)}, func(part string) bool { return part == "" }), "/")
	return id
}

var (
	versionInName = regexp.MustCompile(`([-.])v?\d+([-.]\d+){2}\b`)
	// Kustomize's hashes have ten characters of their own alphabet, and others are hexadecimal.
	hashInName = regexp.MustCompile(`-([bcdfghkmt24-9]{10}|[0-9a-f]{7,})$`)
)

// withoutStamp puts * for the version or hash that gives a Job or a generated ConfigMap a new name with each release.
func withoutStamp(name string) string {
	return hashInName.ReplaceAllString(versionInName.ReplaceAllString(name, "$1*"), "-*")
}

// subject is an identity with the exact fields in place of the cause.
func (o *occurrence) subject() identity {
	id := o.identity()
	id.Cause = fmt.Sprintf("%q", append([]string{o.At.Field}, o.Fields...))
	return id
}

// wording returns a key that tells apart the occurrences of one identity by their line and so many on each side of it.
func wording(around int) func(*occurrence) identity {
	return func(o *occurrence) identity {
		id := o.identity()
		if file := o.spot.File; file != nil {
			for line := max(o.spot.Line-around, 1); line <= min(o.spot.Line+around, len(file.Lines)); line++ {
				id.Cause += "\n" + strings.TrimSpace(file.Lines[line-1])
			}
		}
		return id
	}
}

// tally counts the occurrences of each identity.
func tally(occurrences []*occurrence) map[identity]int {
	counts := make(map[identity]int, len(occurrences))
	for _, o := range occurrences {
		counts[o.identity()]++
	}
	return counts
}

// pairOff gives each later occurrence an earlier one of its own, with the same key and at least its severity. It returns
// those of both lists that are left over.
func pairOff(later, earlier []*occurrence, key func(*occurrence) identity) (added, gone []*occurrence) {
	// With the mildest first in both, no occurrence takes a partner that a more severe one needs.
	mildestFirst := func(list []*occurrence) []*occurrence {
		return slices.SortedStableFunc(slices.Values(list), func(a, b *occurrence) int { return a.Severity.rank() - b.Severity.rank() })
	}
	waiting, paired := map[identity][]*occurrence{}, map[*occurrence]bool{}
	for _, o := range mildestFirst(earlier) {
		waiting[key(o)] = append(waiting[key(o)], o)
	}
	for _, o := range mildestFirst(later) {
		k := key(o)
		if i := slices.IndexFunc(waiting[k], func(old *occurrence) bool { return old.Severity.AtLeast(o.Severity) }); i >= 0 {
			paired[o], paired[waiting[k][i]], waiting[k] = true, true, waiting[k][i+1:]
		}
	}
	isPaired := func(o *occurrence) bool { return paired[o] }
	added, _ = split(later, isPaired)
	gone, _ = split(earlier, isPaired)
	return added, gone
}
