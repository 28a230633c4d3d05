package edit

import (
	"errors"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func set(pointer string, value any) Change { return Change{Set, pointer, value} }
func add(pointer string, value any) Change { return Change{Append, pointer, value} }
func del(pointer string) Change            { return Change{Action: Delete, Pointer: pointer} }

// refused stands for the text after a change that must not be made.
const refused = "(refused)"

type example struct {
	name, before, after string
	changes             []Change
}

func one(name, before, after string, changes ...Change) example {
	return example{name, before, after, changes}
}

func check(t *testing.T, apply func(string, []Change) (string, error), examples ...example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			for _, newline := range []string{"\n", "\r\n"} {
				got, err := apply(strings.ReplaceAll(e.before, "\n", newline), e.changes)
				if errors.Is(err, ErrRefused) {
					got = refused
				}
				if want := strings.ReplaceAll(e.after, "\n", newline); got != want {
					t.Errorf("got\n%q\nwant\n%q", got, want)
				}
			}
		})
	}
}

func TestDelete(t *testing.T) {
	check(t, Apply,
		one("with the block that it empties", "source:\n  path: é # here\n  directory:\n    recurse: false # no\n\nz: 1\n", "source:\n  path: é # here\n\nz: 1\n", del("/source/directory/recurse")),
		one("a comment with its own line stays", "a: 1\nb:\n  # why\n  c: 0\nd: 1\n", "a: 1\n# why\nd: 1\n", del("/b/c")),
		one("text that looks like a comment goes", "a: 1\nb: |\n  # text\n", "a: 1\n", del("/b")),
		one("automated stays", "automated: # on\n  prune: false\nz: 1\n", "automated: {} # on\nz: 1\n", del("/automated/prune")),
		one("a selector stays", "podSelector:\n  matchLabels: {}\n", "podSelector: {}\n", del("/podSelector/matchLabels")),
		one("an item stays", "l:\n- a: 0\n- b: 1\n", "l:\n- {}\n- b: 1\n", del("/l/0/a")),
		one("the first key of an item", "l:\n  - group: \"\"\n    kind: A\n", "l:\n  - kind: A\n", del("/l/0/group")),
		one("the first key, before a comment", "- a: 0\n  # b\n  b: 1\n", "-\n  # b\n  b: 1\n", del("/0/a")),
		one("two items, one of them twice", "l: [a, b, c, d]\n", "l: [b, d]\n", del("/l/0"), del("/l/2"), del("/l/0")),
		one("two keys of one block", "a: 1\nb:\n  c: 0\n  d: {}\n", "a: 1\n", del("/b/c"), del("/b/d")),
		one("without a final line break", "a: 1\nb: 0", "a: 1", del("/b")),
		one("flow", "s: {é: 'x, y', d: {r: false}, z: 1} # c\n", "s: {é: 'x, y', z: 1} # c\n", del("/s/d/r")),
		one("flow with comments", "s: {\n  a: 1, # one\n  b: 0 # two\n}\n", "s: {\n  a: 1, # one\n}\n", del("/s/b")),
		one("JSON", "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": false\n\t}\n}\n", "{\n\t\"a\": 1\n}\n", del("/b/c")),
		one("the last value of a file", "# top\na:\n  b: 0\n", "# top\n{}\n", del("/a/b")),
		one("in a literal block", "v: |\n    a:\n      b: 0\n    c: 1 # c\nz: 1\n", "v: |\n    c: 1 # c\nz: 1\n", del("/v/a/b")),
		one("all of a literal block", "helm:\n  values: |\n    a: 0\nz: 1\n", "z: 1\n", del("/helm/values/a")),
		one("all of a JSON patch", "z: 1\npatches:\n- target: {kind: A}\n  patch: |-\n    - op: add\n      path: /d\n      value: {r: false}\n", "z: 1\n", del("/patches/0/patch/0/value/r")),
		one("a replacement keeps its value", "- op: replace\n  value: {r: false}\n", "- op: replace\n  value: {}\n", del("/0/value/r")),
		one("in an anchor that is used", "a: &x {b: 0, c: 1}\nd: *x\n", refused, del("/a/b")),
		one("through an alias", "a: &x {b: 0, c: 1}\nd: *x\n", refused, del("/d/b")),
		one("through a merge key", "a: &x {b: 0}\nd:\n  <<: *x\n  c: 1\n", refused, del("/d/b")),
		one("in an anchor that is not used", "a: &x\n  b: 0\n  c: 1\n", "a: &x\n  c: 1\n", del("/a/b")),
		one("a repeated key", "a: 1\na: 0\nb: 1\n", refused, del("/a")),
	)
}

func TestSetAndAppend(t *testing.T) {
	entry := manifest.Map{"jsonPointers": []any{"/spec/replicas"}, "kind": "Deployment", "group": "apps"}
	check(t, Apply,
		one("quotes stay", "a: 'x'  # c\nb: \"y\"\nc: z\n", "a: 'it''s'  # c\nb: \"v\"\nc: w\n", set("/a", "it's"), set("/b", "v"), set("/c", "w")),
		one("strings stay strings", "a: 1\n", "a: \"1\"\nb: \"on\"\nc: \"\"\n", set("/a", "1"), set("/b", "on"), set("/c", "")),
		one("one missing parent", "m:\n    n: x\nz: 1\n", "m:\n    n: x\n    a:\n        b/c: d\n        e: 1\nz: 1\n", set("/m/a/b~1c", "d"), set("/m/a/e", 1)),
		one("over null", "a: # c\nb:\n", "a: 1 # c\nb:\n  c: 2\n", set("/a", 1), set("/b/c", 2)),
		one("over an empty map", "a: {} # c\n", "a: # c\n  b: 1\n", set("/a/b", 1)),
		one("after a block of text", "a: |\n  x\n\n# next\n", "a: |\n  x\nb: 1\n\n# next\n", set("/b", 1)),
		one("before text that keeps its breaks", "a: 1\nb: |+\n  x\n\n", "a: 1\nc: 1\nb: |+\n  x\n\n", set("/c", 1)),
		one("only what differs", "l:\n- a: 1 # one\n  x: 0\n", "l:\n- a: 1 # one\n  b: 2\n- c\n", set("/l", []any{manifest.Map{"a": 1, "b": 2}, "c"})),
		one("a list like the others", "s:\n  l:\n  - a\n", "s:\n  l:\n  - a\n  i:\n  - group: apps\n    kind: Deployment\n    jsonPointers:\n    - /spec/replicas\n", add("/s/i", entry), add("/s/i", entry)),
		one("an item like the others", "l:\n  - 'a' # c\nf: [x]\n", "l:\n  - 'a' # c\n  - 'b'\nf: [x, B=true]\n", add("/l", "b"), add("/f", "B=true"), add("/f", "x")),
		one("flow", "m: {a: 1}\n", "m: {a: 1, b: {c: \"x, y\"}}\n", set("/m/b/c", "x, y")),
		one("flow with comments", "m: [\n  a # one\n]\n", "m: [\n  a, # one\n  b\n]\n", add("/m", "b")),
		one("JSON", "{\n    \"a\": 1\n}\n", "{\n    \"a\": 1,\n    \"b\": {\n        \"c\": \"<d>\"\n    }\n}\n", set("/b/c", "<d>")),
		one("compact JSON", "{\"a\":1}\n", "{\"a\":1,\"b\":[\"c\"]}\n", add("/b", "c")),
		one("in a literal block", "v: |-\n  a:\n    b: 1\nz: 1\n", "v: |-\n  a:\n    b: 1\n    c: 2\nz: 1\n", set("/v/a/c", 2)),
		one("below a scalar", "a: x\n", refused, set("/a/b", 1)),
		one("past the end of a list", "l: [a]\n", refused, set("/l/3", 1)),
		one("an anchor that is used", "a: &x 1\nb: *x\n", refused, set("/a", 2)),
		one("through an alias", "a: &x [1]\nb: *x\n", refused, add("/b", 2)),
	)
}

func TestRename(t *testing.T) {
	check(t, Apply,
		one("after edits below it", "'a': # c\n  b: 1\n", "'z': # c\n  b: 2\n", Change{Rename, "/a", "z"}, set("/a/b", 2)),
		one("onto another key", "a: 1\nb: 2\n", refused, Change{Rename, "/a", "b"}),
	)
}

func TestTemplates(t *testing.T) {
	const head = "{{- range .Values.apps }}\nname: {{ .name | quote }}\n"
	check(t, ApplyToTemplate,
		one("plain lines", head+"d:\n  r: false\n{{- end }}\n", head+"{{- end }}\n", del("/d/r")),
		one("a line with an action", head+"r: {{ .r }}\n{{- end }}\n", refused, del("/r")),
		one("a block with a condition", "a: 1\nd:\n  {{- if .r }}\n  r: false\n  {{- end }}\n", refused, del("/d/r")),
		one("a block that an action adds to", "a: 1\nd:\n  r: false\n  {{- toYaml .d | nindent 2 }}\n", refused, del("/d/r")),
		one("outside a condition", "m:\n  a: {{ .a }}\n  {{- if .b }}\n  b: 1\n  {{- end }}\n", "m:\n  a: {{ .a }}\n  c: 2\n  {{- if .b }}\n  b: 1\n  {{- end }}\n", set("/m/c", 2)),
		one("not between a key and its output", "m:\n  l:\n    {{- toYaml .l | nindent 4 }}\n", "m:\n  c: 2\n  l:\n    {{- toYaml .l | nindent 4 }}\n", set("/m/c", 2)),
		one("a map that is all output", "l:\n  {{- toYaml .l | nindent 2 }}\n", refused, set("/l/c", 2)),
		one("no new action", "a: 1\n", refused, set("/a", "{{ .a }}")),
	)
}

func TestPointerInTemplate(t *testing.T) {
	const text = "l:\n{{- /* a\n  comment */}}\n- a: {{ .a }}\n{{- if .x }}\nb: 1\n{{- else }}\nb: 2\n{{- end }}\n"
	for _, want := range []struct {
		line         int
		key, pointer string
	}{{4, "-", "/l/0"}, {4, "a", "/l/0/a"}, {6, "b", ""}, {8, "b", "/b"}, {99, "b", ""}} {
		if got, ok := PointerInTemplate(text, want.line, want.key); got != want.pointer || ok != (got != "") {
			t.Errorf("line %d, %s: got %q, %t; want %q", want.line, want.key, got, ok, want.pointer)
		}
	}
}
