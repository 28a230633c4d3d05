package lint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// An Application's objects that one line makes are named one by one up to this many, and summed up beyond.
const maxObjectsApart = 3

// maxRelated bounds a finding's related places.
const maxRelated = 20

type groupKey struct {
	rule, path   string
	line, column int
	severity     Severity
	effect       Effect
	kind, cause  string
}

// partition puts together the occurrences that have one cause. The parts come in no fixed order.
func partition(occurrences []*occurrence) [][]*occurrence {
	// Rules may report in any order.
	slices.SortStableFunc(occurrences, func(a, b *occurrence) int {
		return cmp.Or(
			strings.Compare(a.application, b.application), strings.Compare(a.resource.Name, b.resource.Name),
			strings.Compare(a.resource.Namespace, b.resource.Namespace), slices.Compare(a.Fields, b.Fields), strings.Compare(a.Message, b.Message),
		)
	})
	groups := map[groupKey][]*occurrence{}
	for _, o := range occurrences {
		key := groupKey{o.rule.ID, o.spot.Path, o.spot.Line, o.spot.Column, o.Severity, o.Effect, o.resource.Kind, o.Cause}
		groups[key] = append(groups[key], o)
	}
	var parts [][]*occurrence
	for _, group := range groups {
		parts = append(parts, byObject(group)...)
	}
	return parts
}

// group makes one finding of the occurrences that have one cause.
func (r *Repository) group(occurrences []*occurrence) []Finding {
	findings := []Finding{}
	for _, part := range partition(occurrences) {
		findings = append(findings, r.finding(part))
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			strings.Compare(a.Location.Path, b.Location.Path), a.Location.Line-b.Location.Line, a.Location.Column-b.Location.Column,
			b.Severity.rank()-a.Severity.rank(), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Fingerprint, b.Fingerprint),
			strings.Compare(a.Message, b.Message), strings.Compare(string(a.Effect), string(b.Effect)),
		)
	})
	seen := map[string]int{}
	for i := range findings {
		plain := findings[i].Fingerprint
		if seen[plain]++; seen[plain] > 1 {
			findings[i].Fingerprint = fmt.Sprintf("%s-%d", plain, seen[plain])
		}
	}
	return findings
}

// byObject splits a group so that each part has one object of each Application, unless that makes many parts.
func byObject(group []*occurrence) [][]*occurrence {
	var parts [][]*occurrence
	number := 0
	for i, o := range group {
		if i == 0 || o.application != group[i-1].application {
			number = 0
		} else if o.resource.Name != group[i-1].resource.Name {
			number++
		}
		if number == maxObjectsApart {
			return [][]*occurrence{group}
		}
		if number == len(parts) {
			parts = append(parts, nil)
		}
		parts[number] = append(parts[number], o)
	}
	return parts
}

func (r *Repository) finding(group []*occurrence) Finding {
	first := group[0]
	f := Finding{
		Rule: first.rule.ID, Severity: first.Severity, Effect: first.Effect, Label: first.Label, Remedy: first.Remedy, Resource: first.resource,
		Applications: []string{}, Fields: []string{}, Related: []Related{}, Fix: r.fixKind(group), occurrences: group,
	}
	f.Location, f.Snippet = r.location(first.spot)
	others := map[Resource]bool{}
	for _, o := range group {
		if o.application != "" {
			f.Applications = append(f.Applications, o.application)
		}
		if o.resource.Name == f.Resource.Name {
			f.Fields = appendMissing(f.Fields, o.Fields...)
		} else if o.application == first.application {
			others[o.resource] = true
		}
		for _, place := range o.Related {
			if len(f.Related) < maxRelated {
				if location, _ := r.location(r.spot(place)); location != f.Location && location.Path != "" {
					f.Related = appendMissing(f.Related, Related{location, place.Message})
				}
			}
		}
	}
	f.Applications = slices.Compact(f.Applications)
	if f.Message = strings.ReplaceAll(first.Message, "{apps}", nameList(f.Applications)); len(others) > 0 {
		f.Message += fmt.Sprintf(" (likewise %d more of that kind)", len(others))
		f.Remedy = cmp.Or(first.RemedyForMany, f.Remedy)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Rule, f.Location.Path, f.Resource.Group, f.Resource.Kind, f.Resource.Name, first.Cause}))
	f.Fingerprint = fmt.Sprintf("%x", sum[:8])
	return f
}

func appendMissing[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// nameList returns "a", "a and b", "a, b and c" or "a, b and 38 more".
func nameList(names []string) string {
	switch last := len(names) - 1; {
	case last < 0:
		return "the Applications"
	case last == 0:
		return names[0]
	case last <= 2:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return fmt.Sprintf("%s, %s and %d more", names[0], names[1], len(names)-2)
}
