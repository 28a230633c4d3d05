package denial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Unknown is a policy that could not be evaluated for some objects.
type Unknown struct {
	Policy  policy.Ref
	Missing []policy.Missing
	Objects []*fleet.Object
}

// Unknowns returns each such policy once, in order.
func Unknowns(apps []*fleet.App, verdicts [][]verdict.Judged) []Unknown {
	var all []Unknown
	index := map[policy.Ref]int{}
	for i, app := range apps {
		for _, judged := range verdicts[i] {
			for _, found := range judged.Unknowns {
				if _, isListed := index[found.Policy]; !isListed {
					index[found.Policy] = len(all)
					all = append(all, Unknown{Policy: found.Policy})
				}
				all[index[found.Policy]].add(app.At(judged.Object), found.Missing)
			}
		}
	}
	slices.SortFunc(all, func(a, b Unknown) int { return cmp.Compare(a.Policy.String(), b.Policy.String()) })
	return all
}

func (u *Unknown) add(object *fleet.Object, missing policy.Missing) {
	if len(u.Objects) == 0 || u.Objects[len(u.Objects)-1] != object {
		u.Objects = append(u.Objects, object)
	}
	if !slices.Contains(u.Missing, missing) {
		u.Missing = append(u.Missing, missing)
	}
}

// wordings says what is missing. The names of the things take the place of {}.
var wordings = map[policy.MissingKind]string{
	policy.MissingAuthorizer: "the cluster's authorizer",
	policy.MissingUser:       "the identity of the user",
	policy.MissingNamespace:  "the labels of namespace {}",
	policy.MissingParameter:  "the parameter {}",
	policy.MissingValue:      "a value that is filled in later",
	policy.MissingSecret:     "a value of a Secret",
	policy.MissingAssigned:   "what the cluster puts in {}",
	policy.MissingConversion: "the object as {}",
	policy.MissingSchema:     "the schema of {}",
	policy.MissingDefinition: "a definition that compiles and has no placeholders",
	policy.MissingCall:       "an answer from {}",
	policy.MissingRegistry:   "the image registry",
	policy.MissingClock:      "the time of the request",
	policy.MissingOrder:      "the one key that Kyverno picks of those that fit {}",
	policy.MissingSetting:    "Kyverno's setting {}",
	policy.MissingFeature:    "{}, which synclint does not evaluate",
	policy.MissingInventory:  "the objects that the cluster holds beyond Git",
	policy.MissingBudget:     "more steps than synclint gives one rule",
}

// Needs says, for a report, what is missing.
func (u Unknown) Needs() string {
	names := map[policy.MissingKind][]string{}
	var kinds []policy.MissingKind
	for _, missing := range u.Missing {
		if names[missing.Kind] == nil {
			kinds = append(kinds, missing.Kind)
		}
		names[missing.Kind] = append(names[missing.Kind], missing.Name)
	}
	slices.Sort(kinds)
	var parts []string
	for _, kind := range kinds {
		slices.Sort(names[kind])
		parts = append(parts, strings.ReplaceAll(wordings[kind], "{}", phrase.Few(names[kind], 3)))
	}
	return strings.Join(parts, "; ")
}

// Applications returns the names of those that render the objects, in order.
func (u Unknown) Applications() []string {
	var names []string
	for _, object := range u.Objects {
		names = append(names, object.Owner.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// String returns the sentence that a report gives it.
func (u Unknown) String() string {
	return u.Policy.String() + " was not evaluated for " + phrase.Count(len(u.Objects), "object") +
		" of " + phrase.Few(u.Applications(), 3) + ": it needs " + u.Needs()
}
