package fix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/sift"
)

// ruling says whether a batch of fixes may stay.
type ruling struct {
	// objection is "" if it may.
	objection string
	// culprits holds the objections to the fixes that seem to be at fault, by fingerprint.
	culprits map[string]string
}

func (r ruling) approves() bool { return r.objection == "" }

// hearing compares the states before and after a batch of fixes.
type hearing struct {
	before, after State
	batch         []sift.Finding
	// byIdentity and byApplication lead to the fingerprints of the batch's findings.
	byIdentity    map[sift.Identity][]string
	byApplication map[string][]string
	ruling        ruling
}

func judge(before, after State, batch []sift.Finding) ruling {
	h := &hearing{
		before: before, after: after, batch: batch,
		byIdentity:    map[sift.Identity][]string{},
		byApplication: map[string][]string{},
		ruling:        ruling{culprits: map[string]string{}},
	}
	for _, finding := range batch {
		for _, o := range finding.Occurrences {
			h.byIdentity[o.Identity()] = append(h.byIdentity[o.Identity()], finding.Fingerprint)
			h.byApplication[o.Application] = append(h.byApplication[o.Application], finding.Fingerprint)
		}
	}
	h.checkDeletions()
	h.checkFindings()
	h.checkCoverage()
	h.checkApplications()
	return h.ruling
}

// object rejects the batch, and the suspect if there is only one.
func (h *hearing) object(suspects []string, objection string) {
	h.ruling.objection = cmp.Or(h.ruling.objection, objection)
	if suspects = phrase.Distinct(suspects); len(suspects) == 1 {
		h.ruling.culprits[suspects[0]] = cmp.Or(h.ruling.culprits[suspects[0]], objection)
	}
}

// checkFindings objects to a finding that stays, and to a new one.
func (h *hearing) checkFindings() {
	fixed := map[*sift.Occurrence]bool{}
	for _, finding := range h.batch {
		for _, o := range finding.Occurrences {
			fixed[o] = true
		}
	}
	others := slices.DeleteFunc(slices.Clone(h.before.Reported), func(o *sift.Occurrence) bool { return fixed[o] })
	unmatched, gone := sift.PairOff(h.after.Reported, others, (*sift.Occurrence).Identity)
	// An edit may change the text that a neighbouring finding's cause quotes.
	unmatched, _ = sift.PairOff(unmatched, gone, (*sift.Occurrence).Subject)
	for _, o := range unmatched {
		message := o.MessageFor(o.Application)
		isFairPrice := o.Severity == sift.Note && !isNote(h.batch[0])
		if suspects := h.byIdentity[o.Identity()]; len(suspects) > 0 {
			h.object(suspects, "the edit would leave this: "+message)
		} else if !isFairPrice {
			h.object(h.byApplication[o.Application], fmt.Sprintf("the edit would bring %s: %s", o.Rule, message))
		}
	}
}

// checkCoverage objects if an Application is gone, renders fewer objects or has more gaps.
func (h *hearing) checkCoverage() {
	objectsBefore, gapsBefore := h.before.extent()
	objectsAfter, gapsAfter := h.after.extent()
	shrunk := map[string]bool{}
	for name, count := range objectsBefore {
		if objectsAfter[name] < count {
			shrunk[name] = true
		}
	}
	for name, count := range gapsAfter {
		if count > gapsBefore[name] {
			shrunk[name] = true
		}
	}
	for _, name := range manifest.SortedKeys(shrunk) {
		h.object(h.byApplication[name], "after the edit less of "+name+" would render")
	}
}

// extent counts each Application's objects, itself included, and its gaps.
func (s State) extent() (objects, gaps map[string]int) {
	objects, gaps = map[string]int{}, map[string]int{}
	for _, app := range s.Fleet.All() {
		objects[app.Name()] += 1 + len(app.Objects)
	}
	for _, entry := range s.Coverage {
		gaps[entry.Name] += len(entry.Gaps)
	}
	return objects, gaps
}
