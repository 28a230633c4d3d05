package sift

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/baseline"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Identity is what an occurrence keeps when lines move, messages change and charts are bumped.
type Identity = baseline.Entry

// Identity returns the occurrence's identity.
func (o *Occurrence) Identity() Identity {
	id := Identity{Application: o.Application, Environment: o.Environment, Rule: o.Rule, Cause: o.Cause}
	if o.Resource == (fleet.Key{}) {
		id.Path = o.spot.Path
		return id
	}
	kind := strings.TrimSuffix(o.Resource.Kind+"."+o.Resource.Group, ".")
	parts := []string{kind, o.Resource.Namespace, withoutStamp(o.Resource.Name)}
	id.Resource = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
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

// Subject is an identity with the exact fields in place of the cause.
func (o *Occurrence) Subject() Identity {
	id := o.Identity()
	id.Cause = fmt.Sprintf("%q", append([]string{o.At.Field}, o.Fields...))
	return id
}

// wording returns a key that tells apart the occurrences of one identity by their line and so many on each side of it.
func wording(around int) func(*Occurrence) Identity {
	return func(o *Occurrence) Identity {
		id := o.Identity()
		if file := o.spot.File; file != nil {
			for line := max(o.spot.Line-around, 1); line <= min(o.spot.Line+around, len(file.Lines)); line++ {
				id.Cause += "\n" + strings.TrimSpace(file.Lines[line-1])
			}
		}
		return id
	}
}

// Tally counts the occurrences of each identity.
func Tally(occurrences []*Occurrence) map[Identity]int {
	counts := make(map[Identity]int, len(occurrences))
	for _, o := range occurrences {
		counts[o.Identity()]++
	}
	return counts
}

// PairOff gives each later occurrence an earlier one of its own, with the same key and at least its severity. It
// returns those of both lists that are left over.
func PairOff(later, earlier []*Occurrence, key func(*Occurrence) Identity) (added, gone []*Occurrence) {
	waiting := map[Identity][]*Occurrence{}
	for _, o := range mildestFirst(earlier) {
		waiting[key(o)] = append(waiting[key(o)], o)
	}
	paired := map[*Occurrence]bool{}
	for _, o := range mildestFirst(later) {
		k := key(o)
		i := slices.IndexFunc(waiting[k], func(old *Occurrence) bool { return old.Severity.AtLeast(o.Severity) })
		if i >= 0 {
			paired[o], paired[waiting[k][i]] = true, true
			waiting[k] = waiting[k][i+1:]
		}
	}
	isPaired := func(o *Occurrence) bool { return paired[o] }
	added, _ = split(later, isPaired)
	gone, _ = split(earlier, isPaired)
	return added, gone
}

// mildestFirst is the order in which no occurrence takes a partner that a more severe one needs.
func mildestFirst(occurrences []*Occurrence) []*Occurrence {
	return slices.SortedStableFunc(slices.Values(occurrences), func(a, b *Occurrence) int {
		return cmp.Compare(a.Severity.rank(), b.Severity.rank())
	})
}
