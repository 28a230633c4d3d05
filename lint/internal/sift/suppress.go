package sift

import (
	"bytes"
	"fmt"
	"maps"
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
	if !known {
		comments = s.readComments(path)
		s.comments[path] = comments
	}
	return comments
}

func (t *Tree) readComments(path string) []suppress.Comment {
	data, _ := t.Files.Read(path) // What cannot be read has no comments.
	text, _ := manifest.DecodeText(data)
	if !bytes.Contains(text, []byte(suppress.Marker)) {
		return nil
	}
	return suppress.Parse(strings.Split(string(text), "\n"))
}

// FindComments looks for the files in use that have comments. Sifting does so if need be, but on one core.
func (t *Tree) FindComments() {
	t.findingComments.Do(func() {
		t.commented = filesInUse(t.Fleet)
		maps.DeleteFunc(t.commented, func(path string, _ bool) bool { return len(t.readComments(path)) == 0 })
	})
}

// hides reports whether anything suppresses an occurrence, and counts all that do as used. The occurrence is told of
// those that match it in vain.
func (s *suppressions) hides(o *Occurrence) bool {
	byComment := s.commentHides(o)
	byEntry := s.entryHides(o)
	return byComment || byEntry
}

func (s *suppressions) commentHides(o *Occurrence) (hidden bool) {
	for _, spot := range []locate.Spot{o.spot, o.shown} {
		for _, comment := range s.commentsIn(spot.Path) {
			switch {
			case !comment.Covers(max(spot.Line, 1)) || !slices.Contains(comment.Rules, o.Rule):
			case s.Config.Enforces(o.Rule):
				o.notHiddenBy(commentPlace(spot.Path, comment), "this comment does not count, as the rule is enforced")
			default:
				s.usedComments[commentRule{spot.Path, comment.Line, o.Rule}] = true
				hidden = true
			}
		}
	}
	return hidden
}

func (s *suppressions) entryHides(o *Occurrence) (hidden bool) {
	for i, entry := range s.Config.Ignore {
		switch {
		case !ignores(entry, o):
		case s.Config.Enforces(o.Rule):
			o.notHiddenBy(entryPlace(i), "this ignore entry does not count, as the rule is enforced")
		case entry.HasExpired(s.now):
			o.notHiddenBy(entryPlace(i), "this ignore entry expired after "+entry.Expires)
		default:
			s.usedEntries[i] = true
			hidden = true
		}
	}
	return hidden
}

func commentPlace(path string, comment suppress.Comment) Place {
	return Place{Path: path, Line: comment.Line, column: comment.Column}
}

func entryPlace(index int) Place { return Place{Field: manifest.Index("/ignore", index)} }

// notHiddenBy gives the occurrence a related place that was meant to hide it. It comes first, as reports show only a few.
func (o *Occurrence) notHiddenBy(place Place, why string) {
	place.Message = why
	own := *o.Report // Other Applications may share the report.
	own.Related = append([]Place{place}, own.Related...)
	o.Report = &own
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

// stale reports the comments that are malformed, and the comments and entries that hid nothing, or may not.
func (s *suppressions) stale() []*Occurrence {
	if s.staleRule == nil {
		return nil
	}
	return s.occurrences(append(s.staleComments(), s.staleEntries()...))
}

func (s *suppressions) staleComments() (reports []Report) {
	isSelected := selectedFiles(s.selection, s.Fleet)
	s.FindComments()
	for path, isComplete := range s.commented {
		if !isSelected(path) || s.Locator.IsVendored(path) {
			continue
		}
		for _, comment := range s.commentsIn(path) {
			reports = append(reports, s.review(path, comment, isComplete)...)
		}
	}
	return reports
}

func (s *suppressions) staleEntries() (reports []Report) {
	for i, entry := range s.Config.Ignore {
		report := Report{
			At:    entryPlace(i),
			Cause: strings.Join([]string{entry.Rule, entry.Path, entry.Application, entry.Resource}, "|"),
		}
		ruleRan := entry.Rule == "" || s.ran(entry.Rule)
		switch {
		case !s.selection.HasNamed(entry.Application):
			continue
		case s.Config.Enforces(entry.Rule):
			report.Cause = "enforced " + report.Cause
			report.Message = cannotHide("this ignore entry", entry.Rule)
			report.Remedy = "delete the entry, and mend what the rule reports"
		case entry.HasExpired(s.now):
			report.At.Field += "/expires"
			report.Cause = "expired " + report.Cause
			report.Message = "this ignore entry expired after " + entry.Expires + ", so it suppresses nothing"
			report.Remedy = "mend what it hid and delete the entry, or give it a later date"
		case !s.usedEntries[i] && ruleRan && s.sawAllOf(entry.Application):
			report.Message = "this ignore entry suppresses nothing"
			report.Remedy = "delete the entry"
		default:
			continue
		}
		reports = append(reports, report)
	}
	return reports
}

func cannotHide(suppression, rule string) string {
	return suppression + " cannot hide " + rule + ", which the configuration enforces"
}

// review returns what is wrong with a comment. isComplete says that all that uses its file was checked in full.
func (s *suppressions) review(path string, comment suppress.Comment, isComplete bool) (reports []Report) {
	const form = "write it as: " + suppress.Marker + " RULE reason"
	report := func(cause, message, remedy string) {
		reports = append(reports, Report{At: commentPlace(path, comment), Cause: cause, Message: message, Remedy: remedy})
	}
	if len(comment.Rules) == 0 {
		report("no rule", "this comment names no rule, so it suppresses nothing", form)
	}
	for _, id := range comment.Rules {
		switch {
		case !s.exists(id):
			report("unknown "+id, fmt.Sprintf("there is no rule %q to suppress%s", id, suggest.Hint(id, s.ids)),
				"name a rule that synclint rules lists")
		case s.Config.Enforces(id):
			report("enforced "+id, cannotHide("this comment", id), "take the rule out of the comment, and mend what it reports")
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
