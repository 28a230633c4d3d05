package sift

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/fleet"
)

const (
	dataLoss = "data-loss"
	// maxLossesNamed is how many further objects a message about lost data names, before it counts them.
	maxLossesNamed = 5
)

// write words a finding for all its occurrences.
func (f *Finding) write() {
	first := f.Occurrence
	f.Message = withApps(first.lead(), f.Applications)
	f.say(withApps(first.Message, f.Applications))
	if f.Effect == dataLoss {
		f.nameLosses()
	} else {
		f.countOthers()
	}
	if len(f.Environments) > 0 {
		f.say(" (environment: " + phrase.Few(f.Environments, maxNamed) + ")")
	}
}

// say adds to the message, and so to the detail.
func (f *Finding) say(text string) {
	f.Message += text
	if f.Headline != "" {
		f.Detail += text
	}
}

// countOthers counts the further objects of the first Application. Other Applications have their own copies of those.
func (f *Finding) countOthers() {
	others := map[fleet.Key]bool{}
	for _, o := range f.Occurrences {
		if o.Application == f.Application && o.Resource.Name != f.Resource.Name {
			others[o.Resource] = true
		}
	}
	if len(others) > 0 {
		f.say(fmt.Sprintf(" (likewise %d more of that kind)", len(others)))
		f.Remedy = cmp.Or(f.RemedyForMany, f.Remedy)
	}
}

// nameLosses names the further objects of every Application, as each holds data of its own. The remedy gets the lines
// to paste for all of them.
func (f *Finding) nameLosses() {
	var others, remedies []string
	for _, o := range f.Occurrences {
		if o.Resource.Name != f.Resource.Name {
			others = append(others, o.Resource.Label())
		}
		if _, toPaste, hasLines := strings.Cut(o.Remedy, "\n"); hasLines {
			remedies = append(remedies, toPaste)
		}
	}
	if len(others) == 0 {
		return
	}
	f.say(" (likewise " + phrase.Few(phrase.Distinct(others), maxLossesNamed) + ")")
	advice, _, _ := strings.Cut(f.Remedy, "\n")
	f.Remedy = cmp.Or(f.RemedyForMany, strings.Join(append([]string{advice}, phrase.Distinct(remedies)...), "\n"))
}
