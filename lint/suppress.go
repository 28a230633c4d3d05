package lint

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/suggest"
	"github.com/synclint/synclint/lint/internal/suppress"
)

// suppressions holds the synclint:ignore comments and the configuration's ignore entries, and notes which are used.
type suppressions struct {
	*staleness
	comments map[string][]suppress.Comment
	// usedComments holds a comment's place and one of its rules, and usedEntries is by index.
	usedComments map[commentRule]bool
	usedEntries  []bool
}

type commentRule struct {
	path string
	line int
	rule string
}

func (r *Repository) suppressions(rules []*Rule) *suppressions {
	return &suppressions{
		staleness: newStaleness(r, rules), comments: map[string][]suppress.Comment{},
		usedComments: map[commentRule]bool{}, usedEntries: make([]bool, len(r.config.settings.Ignore)),
	}
}

func (s *suppressions) commentsIn(path string) []suppress.Comment {
	comments, known := s.comments[path]
	if !known {
		data, _ := s.repository.workspace.Local.Read(path) // What cannot be read has no comments.
		if text, _ := manifest.DecodeText(data); bytes.Contains(text, []byte(suppress.Marker)) {
			comments = suppress.Parse(strings.Split(string(text), "\n"))
		}
		s.comments[path] = comments
	}
	return comments
}

// hides reports whether anything suppresses an occurrence, and counts all that do as used.
func (s *suppressions) hides(o *occurrence) (hidden bool) {
	for _, comment := range s.commentsIn(o.spot.Path) {
		if comment.Covers(max(o.spot.Line, 1)) && slices.Contains(comment.Rules, o.rule.ID) {
			s.usedComments[commentRule{o.spot.Path, comment.Line, o.rule.ID}], hidden = true, true
		}
	}
	for i, entry := range s.repository.config.settings.Ignore {
		if ignores(entry, o) {
			s.usedEntries[i], hidden = true, true
		}
	}
	return hidden
}

func ignores(entry config.Ignore, o *occurrence) bool {
	kind, name := o.resource.Kind+"/", o.resource.Name
	if strings.Count(entry.Resource, "/") > 1 {
		kind += o.resource.Namespace + "/"
	}
	return (entry.Rule == "" || entry.Rule == o.rule.ID) &&
		(entry.Application == "" || o.application != "" && argocd.Glob(entry.Application, o.application)) &&
		(entry.Resource == "" || o.resource.Kind != "" && argocd.Glob(entry.Resource, kind+name)) &&
		(entry.Path == "" || config.MatchesPath(entry.Path, o.spot.Path))
}

// stale reports the comments that are malformed, and the comments and entries that hid nothing.
func (s *suppressions) stale() []*occurrence {
	if s.rule == nil {
		return nil
	}
	var reports []Report
	for path, complete := range s.repository.filesInUse() {
		if comments := s.commentsIn(path); len(comments) > 0 && !s.repository.isVendored(path) {
			for _, comment := range comments {
				reports = append(reports, s.review(path, comment, complete)...)
			}
		}
	}
	for i, entry := range s.repository.config.settings.Ignore {
		if !s.usedEntries[i] && (entry.Rule == "" || s.ran(entry.Rule)) && s.sawAllOf(entry.Application) {
			reports = append(reports, Report{
				At: Place{Field: manifest.Index("/ignore", i)}, Cause: strings.Join([]string{entry.Rule, entry.Path, entry.Application, entry.Resource}, "|"),
				Message: "this ignore entry suppresses nothing", Remedy: "delete the entry",
			})
		}
	}
	occurrences := s.occurrences(reports)
	for _, o := range occurrences {
		// A Place has no column, and the line may start with a field that is not at fault.
		for _, comment := range s.comments[o.At.Path] {
			if comment.Line == o.At.Line {
				o.spot.Column = comment.Column
			}
		}
	}
	return occurrences
}

// review returns what is wrong with a comment. complete says that all that uses its file was checked in full.
func (s *suppressions) review(path string, comment suppress.Comment, complete bool) []Report {
	const form = "write it as: " + suppress.Marker + " RULE reason"
	var reports []Report
	report := func(cause, message, remedy string) {
		reports = append(reports, Report{At: Place{Path: path, Line: comment.Line}, Cause: cause, Message: message, Remedy: remedy})
	}
	if len(comment.Rules) == 0 {
		report("no rule", "this comment names no rule, so it suppresses nothing", form)
	}
	for _, id := range comment.Rules {
		switch {
		case !s.exists(id):
			report("unknown "+id, fmt.Sprintf("there is no rule %q to suppress%s", id, suggest.Hint(id, s.ids)), "name a rule that synclint rules lists")
		case complete && s.ran(id) && !s.usedComments[commentRule{path, comment.Line, id}]:
			report("unused "+id, fmt.Sprintf("this comment suppresses no %s finding", id), "delete it, or move it onto or above the line of the finding")
		}
	}
	if len(reports) == 0 && comment.Reason == "" {
		report("no reason "+strings.Join(comment.Rules, ","), "this comment gives no reason", form)
	}
	return reports
}
