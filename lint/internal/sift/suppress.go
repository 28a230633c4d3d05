package sift

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/suggest"
	"github.com/synclint/synclint/lint/internal/suppress"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

// suppressions holds the synclint:ignore comments and the configuration's ignore entries, and notes which are used.
type suppressions struct {
	*sight
	comments     map[string][]suppress.Comment
	usedComments map[commentRule]bool
	// usedEntries is by index.
	usedEntries []bool
}

// commentRule is a comment's place and one of its rules.
type commentRule struct {
	path string
	line int
	rule string
}

func newSuppressions(s *sight) *suppressions {
	return &suppressions{
		sight:        s,
		comments:     map[string][]suppress.Comment{},
		usedComments: map[commentRule]bool{},
		usedEntries:  make([]bool, len(s.Config.Ignore)),
	}
}

func (s *suppressions) commentsIn(path string) []suppress.Comment {
	comments, known := s.comments[path]
	if known {
		return comments
	}
	data, _ := s.Files.Read(path) // What cannot be read has no comments.
	if text, _ := manifest.DecodeText(data); bytes.Contains(text, []byte(suppress.Marker)) {
		comments = suppress.Parse(strings.Split(string(text), "\n"))
	}
	s.comments[path] = comments
	return comments
}

// hides reports whether anything suppresses an occurrence, and counts all that do as used.
func (s *suppressions) hides(o *Occurrence) (hidden bool) {
	for _, spot := range []locate.Spot{o.spot, o.shown} {
		for _, comment := range s.commentsIn(spot.Path) {
			if comment.Covers(max(spot.Line, 1)) && slices.Contains(comment.Rules, o.Rule) {
				s.usedComments[commentRule{spot.Path, comment.Line, o.Rule}] = true
				hidden = true
			}
		}
	}
	for i, entry := range s.Config.Ignore {
		if ignores(entry, o) {
			s.usedEntries[i] = true
			hidden = true
		}
	}
	return hidden
}

func ignores(entry config.Ignore, o *Occurrence) bool {
	resource := o.Resource.Label()
	if strings.Count(entry.Resource, "/") > 1 {
		resource = o.Resource.Kind + "/" + o.Resource.Namespace + "/" + o.Resource.Name
	}
	return (entry.Rule == "" || entry.Rule == o.Rule) &&
		(entry.Application == "" || o.Application != "" && wildcard.Match(entry.Application, o.Application)) &&
		(entry.Resource == "" || o.Resource.Kind != "" && wildcard.Match(entry.Resource, resource)) &&
		(entry.Path == "" || config.MatchesPath(entry.Path, o.spot.Path) || config.MatchesPath(entry.Path, o.shown.Path))
}

// stale reports the comments that are malformed, and the comments and entries that hid nothing.
func (s *suppressions) stale() []*Occurrence {
	if s.staleRule == nil {
		return nil
	}
	occurrences := s.occurrences(append(s.staleComments(), s.staleEntries()...))
	for _, o := range occurrences {
		// A Place has no column, and the line may start with a field that is not at fault.
		for _, comment := range s.comments[o.At.Path] {
			if comment.Line == o.At.Line {
				o.spot.Column, o.shown.Column = comment.Column, comment.Column
			}
		}
	}
	return occurrences
}

func (s *suppressions) staleComments() (reports []Report) {
	isSelected := selectedFiles(s.selection, s.Fleet)
	for path, isComplete := range filesInUse(s.Fleet) {
		comments := s.commentsIn(path)
		if len(comments) == 0 || !isSelected(path) || s.Locator.IsVendored(path) {
			continue
		}
		for _, comment := range comments {
			reports = append(reports, s.review(path, comment, isComplete)...)
		}
	}
	return reports
}

func (s *suppressions) staleEntries() (reports []Report) {
	for i, entry := range s.Config.Ignore {
		if !s.selection.HasNamed(entry.Application) {
			continue
		}
		ruleRan := entry.Rule == "" || s.ran(entry.Rule)
		if !s.usedEntries[i] && ruleRan && s.sawAllOf(entry.Application) {
			reports = append(reports, Report{
				At:      Place{Field: manifest.Index("/ignore", i)},
				Cause:   strings.Join([]string{entry.Rule, entry.Path, entry.Application, entry.Resource}, "|"),
				Message: "this ignore entry suppresses nothing",
				Remedy:  "delete the entry",
			})
		}
	}
	return reports
}

// review returns what is wrong with a comment. isComplete says that all that uses its file was checked in full.
func (s *suppressions) review(path string, comment suppress.Comment, isComplete bool) (reports []Report) {
	const form = "write it as: " + suppress.Marker + " RULE reason"
	report := func(cause, message, remedy string) {
		at := Place{Path: path, Line: comment.Line}
		reports = append(reports, Report{At: at, Cause: cause, Message: message, Remedy: remedy})
	}
	if len(comment.Rules) == 0 {
		report("no rule", "this comment names no rule, so it suppresses nothing", form)
	}
	for _, id := range comment.Rules {
		switch {
		case !s.exists(id):
			report("unknown "+id, fmt.Sprintf("there is no rule %q to suppress%s", id, suggest.Hint(id, s.ids)),
				"name a rule that synclint rules lists")
		case isComplete && s.ran(id) && !s.usedComments[commentRule{path, comment.Line, id}]:
			report("unused "+id, fmt.Sprintf("this comment suppresses no %s finding", id),
				"delete it, or move it onto or above the line of the finding")
		}
	}
	if len(reports) == 0 && comment.Reason == "" {
		report("no reason "+strings.Join(comment.Rules, ","), "this comment gives no reason", form)
	}
	return reports
}
