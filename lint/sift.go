package lint

import (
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
	id.Resource = strings.Join(slices.DeleteFunc([]string{kind, o.resource.Namespace, o.resource.Name}, func(part string) bool { return part == "" }), "/")
	return id
}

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
	shown, existing := split(shown, r.base.has)
	result.Hidden = Hidden{Suppressed: len(partition(suppressed)), Baselined: len(partition(baselined)), Existing: len(partition(existing))}
	result.Assumptions = append(result.Assumptions, r.base.caveats(shown)...)
	return shown, nil
}

// leaveOut sets aside what is suppressed or in the baseline, and adds the suppressions and entries that match nothing.
func (r *Repository) leaveOut(reported []*occurrence, rules []*Rule, known *knownFindings) (shown, suppressed, baselined []*occurrence) {
	suppressions := r.suppressions(rules)
	shown, suppressed = split(reported, suppressions.hides)
	stale, staleSuppressed := split(suppressions.stale(), suppressions.hides)
	shown, baselined = split(append(shown, stale...), known.has)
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
