package session

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/impact"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Comparison is a snapshot beside its base revision.
type Comparison struct {
	*fleet.Pairing
	Base *Snapshot
	// Impact is predicted when it is first asked for.
	Impact func() *impact.Impact
	judged func() [][]verdict.Judged
}

// against returns nil if there is no base, or it does not render.
func (s *Snapshot) against(b *base) *Comparison {
	if b == nil || b.snapshot == nil {
		return nil
	}
	c := &Comparison{Pairing: fleet.Pair(b.snapshot.Fleet, s.Fleet), Base: b.snapshot}
	c.Impact = sync.OnceValue(func() *impact.Impact {
		defer s.options.timed("impact", time.Now())
		return impact.Predict(impact.Input{
			Pairing:   c.Pairing,
			BaseFiles: c.Base.Files,
			HeadFiles: s.Files,
			Locator:   s.Locator,
			Sites:     s.Sites,
			Stateful:  s.Config.Catalogue.Stateful,
			Accepted:  sync.OnceValue(func() []string { return s.acceptedDeletions(c.Base.checkout.spec.Commit) }),
		})
	})
	c.judged = sync.OnceValue(func() [][]verdict.Judged {
		change := verdict.Change{Pairing: c.Pairing, BaseSites: c.Base.Sites, Sites: s.Sites()}
		judged := s.Judged(nil)
		apps := s.Fleet.All()
		parallel.Indexed(len(apps), func(i int) { judged[i] = change.Judged(apps[i], judged[i]) })
		return judged
	})
	return c
}

// Compare renders the repository and its merge base.
func (s *Session) Compare(ctx context.Context) (*Snapshot, *Comparison, error) {
	head, err := s.Snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	b, err := s.baseOf(head)
	switch {
	case err != nil:
		return nil, nil, err
	case b == nil:
		return nil, nil, errors.New("there is no base revision to compare with; --since names one")
	case b.failure != nil:
		return nil, nil, fmt.Errorf("the base revision: %w", b.failure)
	}
	return head, head.against(b), nil
}

// deletionTrailer matches the lines of a commit's message that declare deletions to be intended. A squash merge
// indents or bullets the messages that it gathers.
var deletionTrailer = regexp.MustCompile(`(?im)^[ \t*>-]*Synclint-Delete:(.*)$`)

// acceptedDeletions returns the patterns from the options, and from the commits since the merge base.
func (s *Snapshot) acceptedDeletions(commit string) []string {
	lists := slices.Clone(s.options.AllowDelete)
	for _, message := range s.checkout.git.MessagesSince(commit) {
		for _, match := range deletionTrailer.FindAllStringSubmatch(message, -1) {
			lists = append(lists, match[1])
		}
	}
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
