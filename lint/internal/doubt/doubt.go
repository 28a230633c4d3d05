// Package doubt names what a conclusion depends on that the repository does not show. A finding with a doubt is at
// most a warning.
package doubt

import (
	"slices"
	"strings"
)

// Doubt is one thing that is unseen, guessed or made up. The zero Doubt is none.
type Doubt struct {
	Kind Kind
	// Subject and Detail fill in the kind's wording.
	Subject, Detail string
}

// None is the absence of doubt.
var None Doubt

// Doubt returns the doubt of a kind that is about nothing in particular.
func (k Kind) Doubt() Doubt { return Doubt{Kind: k} }

// Of returns the doubt of this kind about a subject.
func (k Kind) Of(subject string) Doubt { return Doubt{Kind: k, Subject: subject} }

// With returns the doubt with a detail.
func (d Doubt) With(detail string) Doubt {
	d.Detail = detail
	return d
}

// Exists reports whether there is any doubt.
func (d Doubt) Exists() bool { return d.Kind != 0 }

// IsAboutRoot reports whether the doubt is only a guess at how, or whether, a root is applied.
func (d Doubt) IsAboutRoot() bool {
	return slices.Contains([]Kind{DefaultValues, EachValuesFile, WithoutKustomization, RepositoryAlias, AppliedAsRoot}, d.Kind)
}

// String returns a clause that can follow a claim, such as "unless it is created elsewhere". It is empty for None.
func (d Doubt) String() string {
	if !d.Exists() {
		return ""
	}
	return wordings[d.Kind].lead + " " + d.Statement()
}

// Statement returns the clause without the words that lead into it.
func (d Doubt) Statement() string {
	return strings.NewReplacer("{subject}", d.Subject, "{detail}", d.Detail).Replace(wordings[d.Kind].statement)
}

// Clauses returns the String of each doubt.
func Clauses(doubts []Doubt) []string {
	var clauses []string
	for _, d := range doubts {
		clauses = append(clauses, d.String())
	}
	return clauses
}
