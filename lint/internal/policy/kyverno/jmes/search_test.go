package jmes

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

func document() manifest.Map {
	return manifest.Map{
		"n":      3,
		"labels": manifest.Map{"b": "2", "a": "1", "hash": value.Unknown{}},
		"user":   value.Unknown{Opaque: true},
		"pods":   []any{manifest.Map{"name": "x", "cpu": 2, "ports": []any{1, 2}}, manifest.Map{"name": "y", "cpu": 1}},
	}
}

// search gives the result as JSON, or "unknown", "spent" or "error".
func search(query string, in manifest.Map) string {
	s := Searcher{Cache: NewCache(), Budget: new(value.Budget), Registry: Registry{Default: "docker.io"}}
	result, err := s.Search(query, in)
	if err == nil {
		err = s.Budget.Known(result)
	}
	missing, isUnknown := value.MissingIn(err)
	switch {
	case missing == value.ErrSpent.Missing:
		return "spent"
	case isUnknown:
		return "unknown"
	case err != nil:
		return "error"
	}
	return string(manifest.JSON(result))
}

var answers = map[string]string{
	"nothing":                       "error",
	"nothing || 'a'":                `"a"`,
	"nothing[]":                     "null",
	"n > `2` && n == `3`":           "true",
	"pods[?cpu < `2`].name | [0]":   `"y"`,
	"pods[].ports[]":                "[1,2]",
	"pods[::-1].{a: name, b: no}":   `[{"a":"y","b":null},{"a":"x","b":null}]`,
	"sort_by(pods, &cpu)[].name":    `["y","x"]`,
	"max_by(pods, &cpu).name":       `"x"`,
	"map(&length(name), pods)":      "[1,1]",
	"max(pods[].cpu)":               "2",
	"contains(pods[0].ports, `2`)":  "true",
	"length(nothing)":               "error",
	"merge(n)":                      "unknown",
	"a[":                            "error",
	"keys(labels)":                  `["a","b","hash"]`,
	"items(labels, 'k', 'v')[0]":    `{"k":"a","v":"1"}`,
	"labels.hash || 'a'":            "unknown",
	"to_string(labels)":             "unknown",
	"user.groups[?@ == 'a']":        "unknown",
	"n || user":                     "3",
	"x509_decode('a')":              "unknown",
	"is_external_url('http://a.b')": "unknown",

	"replace('aaa', 'a', 'b', `2`)":                     `"bba"`,
	"join('-', split('a.b', '.'))":                      `"a-b"`,
	"truncate('héllo', `2`)":                            `"hé"`,
	"regex_replace_all('(a)b', 'abab', '${1}')":         `"aa"`,
	"regex_replace_all_literal('a', 'ab', '$1')":        `"$1b"`,
	"regex_match('^[0-9]+$', n)":                        "true",
	"pattern_match('a?c*', 'abcd')":                     "true",
	"label_match(`{\"a\": 1}`, `{\"a\": 1, \"b\": 2}`)": "true",
	"semver_compare('1.2.3', '>=1.0.0 <2.0.0')":         "true",
	"parse_yaml('a: [1]').a":                            "[1]",
	"base64_decode(base64_encode('a'))":                 `"a"`,
	"lookup(pods, `1`).name":                            `"y"`,
	"object_from_lists(pods[].name, pods[].cpu)":        `{"x":2,"y":1}`,
	"image_normalize('nginx')":                          `"docker.io/nginx:latest"`,

	"add('1Gi', '512Mi')":    `"1536Mi"`,
	"subtract('1h', '30s')":  `"59m30s"`,
	"multiply(`2`, '100m')":  `"200m"`,
	"divide('1Gi', '512Mi')": "2",
	"divide(n, `0`)":         "error",
	"modulo(n, `2`)":         "1",
	"add('1Gi', n)":          "error",
	"sum(pods[].cpu)":        "3",
	"round(`1.256`, `2`)":    "1.26",

	"time_add('2026-01-01T00:00:00Z', '36h')":                   `"2026-01-02T12:00:00Z"`,
	"time_diff('2026-01-01T00:00:00Z', '2026-01-01T01:00:00Z')": `"1h0m0s"`,
	"time_to_cron('2026-01-02T03:04:00Z')":                      `"4 3 2 1 5"`,
	"time_since('', '2026-01-01T00:00:00Z', '')":                "unknown",
}

func TestSearch(t *testing.T) {
	for query, want := range answers {
		if got := search(query, document()); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestCostlyQueriesStop(t *testing.T) {
	for _, query := range []string{
		"n" + strings.Repeat(" | [@, @]", 100),
		"[n]" + strings.Repeat(" | [@, @][]", 100),
		"'ab'" + strings.Repeat(" | replace_all(@, '', @)", 10),
		"'ab'" + strings.Repeat(" | regex_replace_all('', @, @)", 10),
		"'ab'" + strings.Repeat(" | join(@, split(@, ''))", 10),
		"'ab'" + strings.Repeat(" | base64_encode(@)", 200),
		"regex_match('" + strings.Repeat("a{1000}", 100) + "', 'a')",
		strings.Repeat("(", 100_000),
	} {
		if got := search(query, document()); got != "spent" {
			t.Errorf("%.60s: got %.60s", query, got)
		}
	}
}

func FuzzSearch(f *testing.F) {
	for query := range answers {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		in := document()
		if first, second := search(query, in), search(query, in); first != second {
			t.Errorf("first %s, then %s", first, second)
		}
		if !value.Equal(in, document()) {
			t.Error("the document was changed in place")
		}
	})
}
