// Package reads works out from the syntax of a chart's templates which values they can read. It may take a value for
// read that is not, but not the reverse.
package reads

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Chart is a chart or subchart, whether or not it is enabled.
type Chart struct {
	// Prefix points at the chart's part of the values.
	Prefix string
	// Templates holds its templates by the names that Helm gives them, and Files the content of its other files.
	Templates map[string][]byte
	Files     [][]byte
	Defaults  manifest.Map
	// Switches points at the values that Helm itself reads to enable subcharts.
	Switches []string
	// Absent is set for a chart that is not at hand.
	Absent bool
}

// Reads is what the templates of some charts read. It is safe for concurrent use.
type Reads struct {
	library   *library
	keys      *keyTree
	tplScopes value
}

// library holds the parsed templates and helpers.
type library struct {
	// trees holds every definition of a name. Which one wins depends on the subcharts that are enabled.
	trees map[string][]*parse.Tree
	names []string
	// files holds the names that are of files, and not of helpers.
	files map[string]bool
	// incomplete is set if a chart is not at hand, or a template does not parse.
	incomplete bool
}

// Analyse follows the templates of a chart and of all its subcharts.
func Analyse(charts []Chart) *Reads {
	templates := &library{trees: map[string][]*parse.Tree{}, files: map[string]bool{}}
	a := newAnalysis(templates)
	for _, chart := range charts {
		if !templates.add(chart) {
			templates.incomplete = true
			a.keys.mark(chart.Prefix, whole)
		}
		// Helm copies globals from chart to chart.
		a.keys.mark(chart.Prefix+"/global", whole)
		for _, pointer := range chart.Switches {
			a.keys.mark(pointer, tested)
		}
	}
	templates.names = manifest.SortedKeys(templates.trees)
	for _, chart := range charts {
		for _, name := range manifest.SortedKeys(chart.Templates) {
			if !strings.HasPrefix(path.Base(name), "_") {
				a.follow(name, value{{kind: scopeTerm, text: chart.Prefix}})
			}
		}
	}
	if len(a.tplScopes) > 0 {
		a.followOwnTexts(charts)
	}
	return &Reads{library: templates, keys: a.keys, tplScopes: a.tplScopes}
}

// add parses a chart's templates, and reports whether that is all of them.
func (l *library) add(chart Chart) (complete bool) {
	complete = !chart.Absent
	for _, name := range manifest.SortedKeys(chart.Templates) {
		trees, ok := parsed(name, string(chart.Templates[name]))
		complete = complete && ok
		l.files[name] = true
		for defined, tree := range trees {
			l.trees[defined] = append(l.trees[defined], tree)
		}
	}
	return complete
}

func parsed(name, text string) (map[string]*parse.Tree, bool) {
	trees := map[string]*parse.Tree{}
	tree := parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	_, err := tree.Parse(text, "", "", trees)
	return trees, err == nil
}

// followOwnTexts follows what a chart itself could pass to tpl: its defaults, its files, and the strings in its templates.
func (a *analysis) followOwnTexts(charts []Chart) {
	for _, chart := range charts {
		a.followTexts(chart.Defaults)
		for _, file := range chart.Files {
			if bytes.Contains(file, []byte("{{")) {
				a.followText(string(file))
			}
		}
	}
	for i := 0; i < len(a.literals); i++ { //nolint:intrange // A text can hold more, so the list grows.
		a.followText(a.literals[i])
	}
}

var (
	// reachesValues tells Helm's templates from those of the many programs whose settings use the same braces.
	reachesValues = regexp.MustCompile(`Values|\b(include|template|tpl)\s`)
	valuesPath    = regexp.MustCompile(`\.Values((?:\.\w+)*)`)
	helperName    = regexp.MustCompile(`\b(?:include|template)\s+\\?"([^"\\]+)`)
)

// followText follows a text that may go through tpl.
func (a *analysis) followText(text string) {
	if !strings.Contains(text, "{{") || !reachesValues.MatchString(text) {
		return
	}
	trees, ok := parsed("", text)
	if ok {
		for _, name := range manifest.SortedKeys(trees) {
			a.run(trees[name], a.tplScopes)
		}
		return
	}
	// It may be a piece of a template, or the format for one.
	for _, match := range valuesPath.FindAllStringSubmatch(text, -1) {
		a.escape(a.lookup(a.field(a.tplScopes, "Values"), literals(strings.Split(match[1], ".")[1:])))
	}
	for _, match := range helperName.FindAllStringSubmatch(text, -1) {
		a.include(literal(match[1]), a.tplScopes)
	}
}

func literals(texts []string) []value {
	values := make([]value, len(texts))
	for i, text := range texts {
		values[i] = literal(text)
	}
	return values
}

// With returns what the charts can read when they are given these values, whose own text may go through tpl.
func (r *Reads) With(values manifest.Map) Keys {
	if len(r.tplScopes) == 0 {
		return Keys{r.keys}
	}
	a := newAnalysis(r.library)
	a.tplScopes = slices.Clone(r.tplScopes)
	a.followTexts(values)
	return Keys{r.keys, a.keys}
}

func (a *analysis) followTexts(values any) {
	switch values := values.(type) {
	case string:
		a.followText(values)
	case []any:
		for _, item := range values {
			a.followTexts(item)
		}
	case manifest.Map:
		for _, key := range manifest.SortedKeys(values) {
			a.followText(key)
			a.followTexts(values[key])
		}
	}
}
