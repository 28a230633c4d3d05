package appset

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// templater fills in strings in one of the two dialects.
type templater struct {
	goTemplate bool
	base       *template.Template
	parsed     map[string]*template.Template
}

func newTemplater(goTemplate bool, options []string) templater {
	t := templater{goTemplate: goTemplate, parsed: map[string]*template.Template{}}
	if goTemplate {
		t.base = template.New("").Funcs(functions())
		for _, option := range options {
			if slices.Contains([]string{"missingkey=error", "missingkey=zero", "missingkey=invalid", "missingkey=default"}, option) {
				t.base.Option(option)
			}
		}
	}
	return t
}

// failingOnMissing returns a templater of the same dialect with missingkey=error.
func (t templater) failingOnMissing() templater {
	return newTemplater(t.goTemplate, []string{"missingkey=error"})
}

func functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	all["normalize"], all["slugify"] = normalize, slugify
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	all["fromYaml"] = func(text string) (manifest.Map, error) {
		values, err := manifest.ParseMap([]byte(text))
		return decoded(values), err
	}
	all["fromYamlArray"] = func(text string) ([]any, error) {
		value, err := manifest.Parse([]byte(text))
		list, _ := manifest.Transform(value, asFloat).([]any)
		return list, err
	}
	// Output has to be the same from run to run.
	all["now"] = func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }
	all["uuidv4"] = func() string { return "00000000-0000-4000-8000-000000000001" }
	for name, character := range map[string]string{"randAlphaNum": "a", "randAlpha": "a", "randAscii": "a", "randNumeric": "1"} {
		all[name] = func(length int) string { return strings.Repeat(character, length) }
	}
	return all
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9.-]`)

func normalize(name string) string {
	name = unsafeInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugify takes [maxLength] [smartTruncate] text.
func slugify(arguments ...any) string {
	limit, atWord, text := 50, true, ""
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case int:
			limit = argument
		case bool:
			atWord = argument
		case string:
			text = argument
		}
	}
	text = slug.Make(normalize(text))
	if limit <= 0 || len(text) <= limit {
		return text
	}
	if end := strings.LastIndexByte(text[:limit+1], '-'); atWord && end > 0 {
		limit = end
	}
	return strings.Trim(text[:limit], "-")
}

var parameterTag = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)

func (t templater) render(text string, parameters manifest.Map) (string, error) {
	if len(parameters) == 0 || !strings.Contains(text, "{{") {
		return text, nil
	}
	if !t.goTemplate {
		return parameterTag.ReplaceAllStringFunc(text, func(tag string) string {
			if value, ok := parameters[strings.TrimSpace(tag[2:len(tag)-2])].(string); ok {
				return value
			}
			return tag
		}), nil
	}
	if t.parsed[text] == nil {
		fresh, err := t.base.Clone()
		if err == nil {
			t.parsed[text], err = fresh.Parse(text)
		}
		if err != nil {
			return "", plainError(err)
		}
	}
	var rendered strings.Builder
	if err := t.parsed[text].Execute(&rendered, parameters); err != nil {
		return "", plainError(err)
	}
	return rendered.String(), nil
}

var errorPrefix = regexp.MustCompile(`^template: :[\d:]+ (executing "" )?`)

func plainError(err error) error { return errors.New(errorPrefix.ReplaceAllString(err.Error(), "")) }

// renderMap renders every key and string. at points at the map in the ApplicationSet.
func (t templater) renderMap(entries, parameters manifest.Map, at string) (manifest.Map, error) {
	rendered := make(manifest.Map, len(entries))
	for _, key := range manifest.SortedKeys(entries) {
		if entries[key] == nil { // Argo CD's copy leaves nulls out, even in valuesObject.
			continue
		}
		field := at + manifest.Pointer(key)
		newKey, err := t.renderValue(key, parameters, field)
		if err != nil {
			return nil, err
		}
		if rendered[manifest.Text(newKey)], err = t.renderValue(entries[key], parameters, field); err != nil {
			return nil, err
		}
	}
	return rendered, nil
}

func (t templater) renderValue(value any, parameters manifest.Map, at string) (_ any, err error) {
	switch value := value.(type) {
	case manifest.Map:
		return t.renderMap(value, parameters, at)
	case []any:
		rendered := make([]any, len(value))
		for i, item := range value {
			if rendered[i], err = t.renderValue(item, parameters, manifest.Index(at, i)); err != nil {
				return nil, err
			}
		}
		return rendered, nil
	case string:
		text, err := t.render(value, parameters)
		if err != nil {
			kind := cause.TemplateFails
			if strings.Contains(err.Error(), "not defined") { // text/template has no type for this error.
				kind = cause.TemplateLacksDot
			}
			return nil, output.ProblemAt(at, kind, err.Error())
		}
		return text, nil
	}
	return value, nil
}
