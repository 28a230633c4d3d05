package sift

import (
	"fmt"

	"github.com/synclint/synclint/lint/internal/baseline"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
)

// Baseline is a file of known findings. A nil Baseline is empty.
type Baseline struct {
	// Path leads from the top of the repository, or is the name of a file elsewhere.
	Path    string
	Entries map[Identity]baseline.Listing
}

// split sets aside the occurrences that are listed. Where there are more than an entry counts, nothing tells which of
// them is new, so all are shown.
func (b *Baseline) split(settings *config.Config, occurrences []*Occurrence) (shown, listed []*Occurrence) {
	if b == nil {
		return occurrences, nil
	}
	counts := b.tally(occurrences)
	return split(occurrences, func(o *Occurrence) bool {
		listing, isListed := b.Entries[b.entryOf(o)]
		if isListed && settings.Enforces(o.Rule) {
			o.notHiddenBy(Place{Path: b.Path, Line: listing.Line}, "this baseline entry does not count, as the rule is enforced")
			return false
		}
		return counts[b.entryOf(o)] <= listing.Count
	})
}

// entryOf returns the entry that would list an occurrence. One without an environment serves all that have none of
// their own.
func (b *Baseline) entryOf(o *Occurrence) Identity {
	id := o.Identity()
	if _, isListed := b.Entries[id]; !isListed {
		id.Environment = ""
	}
	return id
}

func (b *Baseline) tally(occurrences []*Occurrence) map[Identity]int {
	counts := make(map[Identity]int, len(occurrences))
	for _, o := range occurrences {
		counts[b.entryOf(o)]++
	}
	return counts
}

// stale reports the entries that match less than they count, although the run looked where they point, and those of
// enforced rules.
func (b *Baseline) stale(s *sight, found []*Occurrence) []*Occurrence {
	if b == nil || s.staleRule == nil {
		return nil
	}
	present := b.tally(found)
	var sawAllOf memo.Table[string, bool]
	var reports []Report
	for entry, listing := range b.Entries {
		isSilenced := s.exists(entry.Rule) && !s.ran(entry.Rule) && entry.Rule != staleRuleID
		switch {
		case !selectsEntry(s.selection, entry):
		case s.Config.Enforces(entry.Rule):
			reports = append(reports, b.forbidden(entry))
		case present[entry] >= listing.Count || isSilenced:
		case sawAllOf.Get(entry.Application, func() bool { return s.sawAllOf(entry.Application) }):
			reports = append(reports, b.surplus(entry, present[entry]))
		}
	}
	return s.occurrences(reports)
}

func (b *Baseline) forbidden(entry Identity) Report {
	return Report{
		At:      Place{Path: b.Path, Line: b.Entries[entry].Line},
		Cause:   "enforced " + string(manifest.JSON(entry)),
		Message: cannotHide("the baseline", entry.Rule),
		Remedy:  "delete the entry, or run synclint check --write-baseline " + b.Path,
	}
}

func (b *Baseline) surplus(entry Identity, left int) Report {
	about := entry.Rule + " for " + entry.Resource + entry.Path
	if entry.Application != "" {
		about += " in " + entry.Application
	}
	if entry.Environment != "" {
		about += " of " + entry.Environment
	}
	listing := b.Entries[entry]
	report := Report{
		At:       Place{Path: b.Path, Line: listing.Line},
		Cause:    string(manifest.JSON(entry)),
		Topic:    "baseline",
		Headline: "the baseline is out of date",
		Message:  "the baseline lists a finding that is gone: " + about,
		Remedy:   "delete the entry",
	}
	if left > 0 {
		report.Message = fmt.Sprintf("the baseline counts %d of %s, and there are fewer now", listing.Count, about)
		report.Remedy = fmt.Sprintf("lower the count to %d", left)
	}
	report.Remedy += ", or run synclint check --write-baseline " + b.Path
	return report
}

// Record moves the findings into a baseline, but for those of enforced rules, and returns its text. Old entries stay if
// their Application could not be checked in full, or if the run was not about them.
func (r *Result) Record(old map[Identity]baseline.Listing) []byte {
	var found []*Occurrence
	var enforced []Finding
	for _, finding := range r.Findings {
		if r.Config.Enforces(finding.Rule) {
			enforced = append(enforced, finding)
		} else {
			found = append(found, finding.Occurrences...)
		}
	}
	hasGaps := map[string]bool{}
	for _, app := range r.Fleet.Apps {
		hasGaps[app.Name()] = hasGaps[app.Name()] || app.HasGaps()
	}
	counts := Tally(found)
	// An entry may also stand for a namesake of what is selected.
	_, outside := r.selected(r.Unwanted)
	others := (&Baseline{Entries: old}).tally(outside)
	for entry, listing := range old {
		isSelected := r.Selection.HasRule(entry.Rule) && selectsEntry(r.Selection, entry)
		switch {
		case isSelected && r.Config.Enforces(entry.Rule):
		case hasGaps[entry.Application] || !isSelected:
			counts[entry] = max(counts[entry], listing.Count)
		case others[entry] > 0:
			counts[entry] += min(others[entry], listing.Count)
		}
	}
	r.Hidden.Baselined = len(r.Findings) - len(enforced)
	r.Findings = enforced
	return baseline.Format(counts)
}
