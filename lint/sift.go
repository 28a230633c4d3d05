package lint

// sift runs the result's rules, and returns what is neither suppressed, nor in the baseline, nor in the base revision.
func (r *Repository) sift(result *Result) ([]*occurrence, error) {
	return r.check(result.Rules)
}

// fixKind says whether the edits that a finding's rule proposes can be made.
func (r *Repository) fixKind([]*occurrence) FixKind { return NoFix }
