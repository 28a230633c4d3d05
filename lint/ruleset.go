package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/session"
	"github.com/synclint/synclint/lint/internal/sift"
)

// ruleSet lets a session run rules: it shows each its Pass, and hands its reports back.
type ruleSet []*Rule

func (rules ruleSet) List() []sift.Rule {
	return convert(rules, func(rule *Rule) sift.Rule {
		return sift.Rule{ID: rule.ID, Severity: sift.Severity(rule.Severity), Effect: string(rule.Effect)}
	})
}

func (rules ruleSet) withID(id string) *Rule {
	return rules[slices.IndexFunc(rules, func(rule *Rule) bool { return rule.ID == id })]
}

func (rules ruleSet) among(listed []sift.Rule) []*Rule {
	return convert(listed, func(rule sift.Rule) *Rule { return rules.withID(rule.ID) })
}

func (rules ruleSet) Start(snapshot *session.Snapshot, comparison *session.Comparison, running []sift.Rule) session.Runner {
	repository, all := newRepository(snapshot, comparison), rules.among(running)
	return func(id string) (_ []sift.Report, err error) {
		pass := &Pass{Repository: repository, rules: all}
		if run := rules.withID(id).Run; run != nil {
			err = run(pass)
		}
		return convert(pass.reports, Report.unwrap), err
	}
}

func (r Report) unwrap() sift.Report {
	return sift.Report{
		Severity:      sift.Severity(r.Severity),
		Effect:        string(r.Effect),
		Doubts:        r.Doubts,
		Object:        r.Object.unwrap(),
		Fields:        r.Fields,
		Apps:          convert(r.Applications, (*Application).unwrap),
		Spared:        convert(r.Spared, (*Application).unwrap),
		FirstInstall:  r.FirstInstall,
		Cause:         r.Cause,
		Topic:         r.Topic,
		Symptom:       r.Symptom,
		Headline:      r.Headline,
		Message:       r.Message,
		Label:         r.Label,
		Remedy:        r.Remedy,
		RemedyForMany: r.RemedyForMany,
		At:            r.At.unwrap(),
		Related:       convert(r.Related, Place.unwrap),
		Blame:         r.Blame.unwrap(),
		Policy:        (*sift.Policy)(r.Policy),
		Edits:         convert(r.Edits, Edit.unwrap),
		Unsafe:        r.Unsafe,
	}
}

func (b *Blame) unwrap() *sift.Blame {
	if b == nil {
		return nil
	}
	return &sift.Blame{
		At:          b.At.unwrap(),
		Headline:    b.Headline,
		Message:     b.Message,
		Label:       b.Label,
		Remedy:      b.Remedy,
		Consequence: b.Consequence,
	}
}

func (p Place) unwrap() sift.Place {
	return sift.Place{
		Object: p.Object.unwrap(), Field: p.Field, Path: p.Path, Line: p.Line, Message: p.Message, Key: p.Key, Masked: p.masked,
	}
}

func (e Edit) unwrap() sift.Edit {
	return sift.Edit{Object: e.Object.unwrap(), Field: e.Field, Action: edit.Action(e.Action), Value: e.Value}
}

func (a *Application) unwrap() *fleet.App { return a.app }

func (o *Object) unwrap() *fleet.Object {
	if o == nil {
		return nil
	}
	return o.object
}

// convert maps a slice. The result is never nil, as a Result's slices are not.
func convert[From, To any](items []From, to func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = to(item)
	}
	return converted
}
