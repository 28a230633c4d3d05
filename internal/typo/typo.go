// Package typo tells a slip of the fingers from another name. It is stricter than a "did you mean", as its answer alone
// makes a finding, and real kinds and groups are often much alike.
package typo

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// A kind of this length may have two slips, and a label of a group needs this length to have one.
const (
	longKind  = 10
	longLabel = 4
)

// OfKind reports whether written is a misspelling of a kind.
func OfKind(written, kind string) bool {
	if strings.EqualFold(written, kind) {
		return written != kind
	}
	// Another capital or digit makes another word: TCPRoute and TLSRoute, L2Advertisement and L3Advertisement.
	if written == "" || !isSubsequence(initials(written), initials(kind)) {
		return false
	}
	written, kind = strings.ToLower(written), strings.ToLower(kind)
	if isOneSlip(written, kind) {
		return true
	}
	mayHaveTwo := len(kind) >= longKind && len(written) <= len(kind)+2 && written[0] == kind[0]
	return mayHaveTwo && levenshtein.ComputeDistance(written, kind) == 2
}

func initials(kind string) []rune {
	return slices.DeleteFunc([]rune(kind), unicode.IsLower)
}

func isSubsequence(part, whole []rune) bool {
	for _, r := range whole {
		if len(part) > 0 && part[0] == r {
			part = part[1:]
		}
	}
	return len(part) == 0
}

var punctuation = strings.NewReplacer(".", "", "-", "", "_", "")

// OfGroup reports whether written is a misspelling of an API group.
func OfGroup(written, group string) bool {
	if written == group || written == "" || group == "" {
		return false
	}
	written = strings.ToLower(written)
	if punctuation.Replace(written) == punctuation.Replace(group) {
		return true
	}
	have, want := strings.Split(written, "."), strings.Split(group, ".")
	last := len(want) - 1
	// The top-level domain is wrong, or left out.
	if last > 0 && (slices.Equal(have, want[:last]) || slices.Equal(have[:len(have)-1], want[:last])) {
		return true
	}
	// Kubernetes' own groups are easily cut short or padded: rbac.k8s.io, network.k8s.io, apps.k8s.io.
	isOwn := last == 0 || strings.HasSuffix(group, ".k8s.io")
	if isOwn && written == have[0]+".k8s.io" && len(have[0]) >= longLabel && strings.HasPrefix(want[0], have[0]) {
		return true
	}
	// Short first labels name sibling services: ecs.aws.upbound.io and eks.aws.upbound.io.
	isSibling := have[0] != want[0] && len(want[0]) < longLabel
	return !isSibling && isOneSlip(written, group)
}

// isOneSlip reports whether two words differ by one letter, or by the order of two neighbours.
func isOneSlip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	a, b = a[i:], b[i:]
	if len(a) != len(b) {
		return a == b[1:]
	}
	isSwap := len(a) >= 2 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return a != "" && (isSwap || a[1:] == b[1:])
}
