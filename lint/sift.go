package lint

import "slices"

// sift runs the result's rules, and returns what is neither suppressed, nor in the baseline, nor in the base revision.
func (r *Repository) sift(result *Result) ([]*occurrence, error) {
	known, err := r.config.readBaseline()
	if err != nil {
		return nil, err
	}
	if err := r.openBase(result.Rules, known); err != nil {
		return nil, err
	}
	if r.reported, err = r.check(result.Rules); err != nil {
		return nil, err
	}
	shown, suppressed, baselined := r.leaveOut(r.reported, result.Rules, known)
	shown, existing := r.base.split(shown)
	result.Hidden = Hidden{Suppressed: len(partition(suppressed)), Baselined: len(partition(baselined)), Existing: len(partition(existing))}
	result.Assumptions = append(result.Assumptions, r.base.caveats(r, shown)...)
	return shown, nil
}

// leaveOut sets aside what is suppressed or in the baseline, and adds the suppressions and entries that match nothing.
func (r *Repository) leaveOut(reported []*occurrence, rules []*Rule, known *knownFindings) (shown, suppressed, baselined []*occurrence) {
	suppressions := r.suppressions(rules)
	shown, suppressed = split(reported, suppressions.hides)
	stale, staleSuppressed := split(suppressions.stale(), suppressions.hides)
	shown, baselined = known.split(append(shown, stale...))
	gone, goneSuppressed := split(known.stale(suppressions.staleness, slices.Concat(reported, stale)), suppressions.hides)
	return append(shown, gone...), slices.Concat(suppressed, staleSuppressed, goneSuppressed), baselined
}

func split(occurrences []*occurrence, hides func(*occurrence) bool) (shown, hidden []*occurrence) {
	for _, o := range occurrences {
		if hides(o) {
			hidden = append(hidden, o)
		} else {
			shown = append(shown, o)
		}
	}
	return shown, hidden
}
