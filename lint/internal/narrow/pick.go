package narrow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/suggest"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

// criterion is one value of one flag.
type criterion struct {
	matches func(*fleet.App) bool
	// mayGenerate says whether an ApplicationSet's template could give a match. It is nil if matches tells that too.
	mayGenerate func(template manifest.Map) bool
	// isMetByFile is set if it matches a file whose Applications could not be read.
	isMetByFile bool
	// complaint says that nothing matches, and what would.
	complaint func() string
}

// maxListed bounds the values that a complaint offers.
const maxListed = 8

// pick returns the Applications that match a value of each flag. The error has a line for each value that matches none.
func (f Filter) pick(in Input) ([]*fleet.App, error) {
	all := in.apps()
	picked := slices.Clone(all)
	var complaints []error
	isMetByFile := false
	for _, alternatives := range f.criteria(in) {
		for _, c := range alternatives {
			isMetByFile = isMetByFile || c.isMetByFile
			if !c.isMetByFile && !slices.ContainsFunc(all, c.matches) {
				complaints = append(complaints, errors.New(c.complaint()))
			}
		}
		picked = slices.DeleteFunc(picked, func(app *fleet.App) bool {
			return !slices.ContainsFunc(alternatives, func(c criterion) bool { return c.admits(app) })
		})
	}
	if len(complaints) == 0 && len(picked) == 0 && !isMetByFile {
		f.Rules = nil
		complaints = append(complaints, fmt.Errorf("no Application matches all of %s, although each matches some", f))
	}
	if len(complaints) > 0 {
		complaints = append(complaints, hidingPlaces(in.Head))
	}
	return picked, errors.Join(complaints...)
}

// admits also takes an ApplicationSet whose gap may hide a match, so that the gap is not passed over.
func (c criterion) admits(app *fleet.App) bool {
	mayHide := app.IsSet && app.HasGaps() && c.mayGenerate != nil
	return c.matches(app) || mayHide && c.mayGenerate(templateOf(app))
}

// criteria returns a list for each flag that is given.
func (f Filter) criteria(in Input) [][]criterion {
	var flags [][]criterion
	add := func(values []string, criterionOf func(string, Input) criterion) {
		var alternatives []criterion
		for _, value := range values {
			alternatives = append(alternatives, criterionOf(value, in))
		}
		if len(alternatives) > 0 {
			flags = append(flags, alternatives)
		}
	}
	add(f.Applications, byName)
	add(f.Projects, byProject)
	if f.Selector != "" {
		add([]string{f.Selector}, byLabels)
	}
	add(f.Paths, byPath)
	return flags
}

// byName takes the name of an ApplicationSet for all that it generates, unless an Application has that name too.
func byName(pattern string, in Input) criterion {
	namesApplication := slices.ContainsFunc(in.apps(), func(app *fleet.App) bool {
		return !app.IsSet && app.Name() == pattern
	})
	return criterion{
		matches: func(app *fleet.App) bool {
			isOfNamedSet := !namesApplication && app.Set() != nil && app.Set().Name() == pattern
			return isOfNamedSet || wildcard.Match(pattern, app.Name())
		},
		mayGenerate: func(template manifest.Map) bool {
			return !namesApplication && mayMatch(pattern, manifest.String(template, "metadata", "name"))
		},
		complaint: func() string {
			names := valuesOf(in, func(app *fleet.App) []string { return []string{app.Name()} })
			hint := cmp.Or(nearNames(pattern, names), "; synclint apps lists them")
			return fmt.Sprintf("no Application is named %q%s", pattern, hint)
		},
	}
}

func byProject(pattern string, in Input) criterion {
	matches := func(project string) bool { return wildcard.Match(pattern, project) }
	return criterion{
		matches: func(app *fleet.App) bool { return slices.ContainsFunc(projectsOf(app), matches) },
		mayGenerate: func(template manifest.Map) bool {
			return mayMatch(pattern, manifest.String(template, "spec", "project"))
		},
		complaint: func() string {
			projects := valuesOf(in, projectsOf)
			hint := cmp.Or(nearNames(pattern, projects), listing("the projects are", projects))
			return fmt.Sprintf("no Application is in the project %q%s", pattern, hint)
		},
	}
}

// projectsOf returns an Application's project, or those of what an ApplicationSet generates.
func projectsOf(app *fleet.App) []string {
	switch {
	case app.IsUnreached():
		return nil
	case !app.IsSet:
		return []string{app.Project()}
	}
	var projects []string
	if project := manifest.String(templateOf(app), "spec", "project"); project != "" && !isTemplated(project) {
		projects = append(projects, project)
	}
	for _, child := range app.Children {
		projects = append(projects, child.Project())
	}
	return projects
}

func byLabels(text string, in Input) criterion {
	selector, _ := labels.Parse(text) // The filter is valid.
	requirements, _ := selector.Requirements()
	matches := func(app *fleet.App) bool { return !app.IsUnreached() && selector.Matches(labelsOf(app.Object)) }
	return criterion{
		matches: func(app *fleet.App) bool {
			return matches(app) || app.IsSet && slices.ContainsFunc(app.Children, matches)
		},
		mayGenerate: func(template manifest.Map) bool {
			given := labelsOf(template)
			rulesOut := func(r labels.Requirement) bool { return !isTemplated(given[r.Key()]) && !r.Matches(given) }
			return !slices.ContainsFunc(requirements, rulesOut)
		},
		complaint: func() string {
			return fmt.Sprintf("no Application has labels that match %q%s", text, labelHint(requirements, in))
		},
	}
}

func labelsOf(object manifest.Map) labels.Set {
	return manifest.StringMap(object, "metadata", "labels")
}

// labelHint is about the first requirement that no Application meets.
func labelHint(requirements labels.Requirements, in Input) string {
	for _, requirement := range requirements {
		isMet := func(app *fleet.App) bool { return requirement.Matches(labelsOf(app.Object)) }
		if slices.ContainsFunc(in.apps(), isMet) {
			continue
		}
		key := requirement.Key()
		values := valuesOf(in, func(app *fleet.App) []string { return []string{labelsOf(app.Object)[key]} })
		if len(values) > 0 {
			return listing("the values of "+key+" are", values)
		}
		keys := valuesOf(in, func(app *fleet.App) []string { return manifest.SortedKeys(labelsOf(app.Object)) })
		return cmp.Or(nearNames(key, keys), listing("their labels are", keys), "; none has a label")
	}
	return ""
}

func templateOf(set *fleet.App) manifest.Map { return manifest.MapAt(set.Object, "spec", "template") }

func isTemplated(text string) bool { return strings.Contains(text, "{{") }

// mayMatch reports whether a field of a template could come to match a glob. It goes by how each of them starts.
func mayMatch(pattern, field string) bool {
	start, _, hasAction := strings.Cut(field, "{{")
	if !hasAction {
		return field == "" || wildcard.Match(pattern, field)
	}
	wanted := literalStart(pattern)
	return strings.HasPrefix(wanted, start) || wanted != pattern && strings.HasPrefix(start, wanted)
}

const wildcards = `*?[{\`

func literalStart(pattern string) string {
	if end := strings.IndexAny(pattern, wildcards); end >= 0 {
		return pattern[:end]
	}
	return pattern
}

// valuesOf gathers what the Applications have, in order and without repeats.
func valuesOf(in Input, of func(*fleet.App) []string) []string {
	var values []string
	for _, app := range in.apps() {
		values = append(values, of(app)...)
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" })
}

// nearNames offers the name that a pattern is a misspelling of, or else those that it is a part of.
func nearNames(pattern string, names []string) string {
	word := strings.Trim(pattern, wildcards)
	holders := only(names, func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(word)) })
	if len(holders) > 1 {
		return listing("near it are", holders)
	}
	if len(holders) == 1 {
		word = holders[0]
	}
	return suggest.Hint(word, names)
}

func listing(lead string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return "; " + lead + " " + phrase.Few(values, maxListed)
}

// hidingPlaces names what may hold Applications that were not found. It returns nil if nothing does.
func hidingPlaces(f *fleet.Fleet) error {
	places := unreadFiles(f)
	for _, app := range f.Apps {
		hasChildren := app.IsSet || len(app.Children) > 0 || app.IsRoot()
		if hasChildren && coverage.Of(app) != coverage.Full {
			places = append(places, app.Name())
		}
	}
	if len(places) == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be read in full, and may hold more Applications; synclint check says why",
		phrase.Few(phrase.Distinct(places), 3))
}
