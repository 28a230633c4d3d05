package reference

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/site"
)

// objects finds the references that narrowly miss the name of something in the same namespace.
func (s *search) objects(app *fleet.App) (missing []Missing) {
	cluster := s.sites.Destination(app)
	type use struct {
		user fleet.Index
		of   fleet.Key
	}
	seen := map[use]bool{}
	for _, need := range s.sites.Needs(app) {
		isMade := site.HasAtFirst(app, need.To) || len(cluster.Makers(need.To)) > 0
		if isMade || seen[use{need.User, need.To}] || need.Doubt.Exists() || len(cluster.Unrendered(need.To.Namespace)) > 0 {
			continue
		}
		seen[use{need.User, need.To}] = true
		meant, found := nearMiss(cluster, need.To)
		if found && !s.elsewhere.makes(need.To, app) {
			missing = append(missing, Missing{need.To, app.At(need.User), need.Field, meant.Name, cluster.Makers(meant)[0]})
		}
	}
	return missing
}

// generatorHash is what Kustomize adds to a generated name. It mends only the references that it can find.
var generatorHash = regexp.MustCompile(`-[bcdfghkmt24-9]{10}$`)

// nearMiss returns what a reference was probably meant for.
func nearMiss(cluster site.Site, wanted fleet.Key) (fleet.Key, bool) {
	if placeholder.Has(wanted.Name, placeholder.InProject) {
		return fleet.Key{}, false
	}
	for _, key := range cluster.MadeIn(wanted.GroupKind, wanted.Namespace) {
		name := generatorHash.ReplaceAllString(key.Name, "")
		// One that has its users may be a sibling of the missing one, unless only a letter sets them apart.
		isInUse := len(cluster.Users(key)) > 0
		if name == wanted.Name || isSlipFor(wanted.Name, name) && (!isInUse || levenshtein.ComputeDistance(wanted.Name, name) == 1) {
			return key, true
		}
	}
	return fleet.Key{}, false
}

// maxSlip is two letters swapped.
const maxSlip = 2

// isSlipFor reports whether one name is a slip of the pen for another. Names that differ in a number or in a short
// word, as db-ro and db-rw do, are of a series.
func isSlipFor(name, meant string) bool {
	if name == meant || levenshtein.ComputeDistance(name, meant) > maxSlip {
		return false
	}
	words, meantWords := wordsOf(name), wordsOf(meant)
	if len(words) != len(meantWords) {
		return strings.Join(words, "") == strings.Join(meantWords, "")
	}
	for i, word := range words {
		if word != meantWords[i] && !isSlipInWord(word, meantWords[i]) {
			return false
		}
	}
	return true
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' })
}

// isSlipInWord allows one letter more, less or other, or two swapped, in a word that is long enough to tell.
func isSlipInWord(word, meant string) bool {
	const shortest = 4
	if max(len(word), len(meant)) < shortest || strings.ContainsAny(word+meant, "0123456789") {
		return false
	}
	letters := func(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
	return levenshtein.ComputeDistance(word, meant) == 1 || bytes.Equal(letters(word), letters(meant))
}
