package lint

import (
	"context"
	"time"
)

// SetClock replaces the clock by which ignore entries expire.
func (c *Config) SetClock(now func() time.Time) { c.now = now }

// Redo lints a session's repository, and counts the renders and the verdicts that the session did not hold yet.
func (s *Session) Redo(ctx context.Context, rules []*Rule) (renders, verdicts int, err error) {
	prepared, err := s.session.Prepare(ctx, ruleSet(rules))
	if err != nil {
		return 0, 0, err
	}
	_, err = prepared.Run()
	return prepared.Head.Rendered, prepared.Head.Verdicts().Judged, err
}
