package manifest

import (
	"fmt"
	"strings"
	"testing"
)

// In each text, ‸ stands before what the pointer should find.
var positions = []struct {
	name, text, pointer string
	want                Match
}{
	{name: "key", text: "a:\n  b: 1\n  ‸c: 2\n", pointer: "/a/c"},
	{name: "item", text: "a:\n- x\n- ‸y: 1\n", pointer: "/a/1"},
	{name: "escaped key", text: "a:\n  ‸\"b/c~\": 1\n", pointer: "/a/b~1c~0"},
	{name: "missing", text: "a:\n  ‸b: {}\n", pointer: "/a/b/c/d", want: Match{Missing: 2}},
	{name: "past the end", text: "‸a: [1]\n", pointer: "/a/1", want: Match{Missing: 1}},
	{name: "later document", text: "a: 1\n---\n---\n# note\nb: 1\n‸a: 2\n", pointer: "/a"},
	{name: "flow after wide text", text: "a: {é😀: 日本, ‸b: 1}\n", pointer: "/a/b"},
	{name: "CRLF", text: "a: |\r\n  x\r\n\r\nb:\r\n  ‸c: 1\r\n", pointer: "/b/c"},
	{name: "CRLF converted twice", text: "a: 1\r\r\nb:\r\r\n  ‸c: 1\r\r\n", pointer: "/b/c"},
	{name: "line separator in a string", text: "a: \"x\u2028 y\u0085 z\"\n‸b: 1\n", pointer: "/b"},
	{name: "Latin-1", text: "# caf\xe9\na: {x: \xe9\xe9, ‸b: 1}\n", pointer: "/a/b"},
	{name: "JSON with tabs", text: "{\n\t\"a\": {\n\t\t‸\"b\":1\n\t}\n}", pointer: "/a/b"},
	{name: "JSON after a tab", text: "\t{\"x\": 1,\n‸\"b\":1}\n\t\n", pointer: "/b"},
	{name: "JSON with escapes", text: `{"a":"\ud83d\ude00\/",‸"b\/c":1}`, pointer: "/b~1c"},
	{name: "JSON stream", text: "{\"a\": 1}\n{\n  ‸\"a\": 2\n}\n", pointer: "/a"},
	{name: "repeated key", text: "a: 1\n‸a: 2\n", pointer: "/a"},
	{name: "boolean key", text: "a: 1\n‸on: 2\n", pointer: "/true"},
	{name: "alias", text: "a: &a\n  ‸x: 1\nb: *a\n", pointer: "/b/x", want: Match{Shared: true}},
	{name: "merged", text: "a: &a\n  ‸x: 1\nb:\n  <<: *a\n", pointer: "/b/x", want: Match{Shared: true}},
	{name: "over a merge", text: "a: &a {x: 1}\nb:\n  <<: *a\n  ‸x: 2\n", pointer: "/b/x"},
	{name: "under a merge", text: "a: &a {‸x: 1}\nb:\n  x: 2\n  <<: *a\n", pointer: "/b/x", want: Match{Shared: true}},
	{name: "first of two merged", text: "a: &a {‸x: 1}\nb: &b {x: 2}\nc: {<<: [*a, *b]}\n", pointer: "/c/x", want: Match{Shared: true}},
	{name: "YAML in a string", text: "v: |\n\n    a:\n      ‸b: 1\n", pointer: "/v/a/b", want: Match{Embedded: true}},
	{name: "YAML in a string with CRLF", text: "v: |\r\n  a:\r\n\r\n    ‸b: 1\r\n", pointer: "/v/a/b", want: Match{Embedded: true}},
	{name: "broken", text: "# note\n‸a: [\n", pointer: "/a", want: Match{Missing: 1}},
}

func caret(marked string) (text string, at Position) {
	before, after, _ := strings.Cut(marked, "‸")
	return before + after, Position{strings.Count(before, "\n") + 1, len([]rune(before[strings.LastIndex(before, "\n")+1:])) + 1}
}

func TestFind(t *testing.T) {
	for _, c := range positions {
		text, at := caret(c.text)
		c.want.Position = at
		if got := NewFile([]byte(text)).At(at.Line).Find(c.pointer); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestCarriageReturnsAloneEndLines(t *testing.T) {
	file := NewFile([]byte("a:\r  b: 1\r"))
	if at, end := file.Clamp(file.At(0).Find("/a/b").Position); at != (Position{2, 3}) || end != 7 {
		t.Errorf("got %v to %d", at, end)
	}
}

func TestAt(t *testing.T) {
	file := NewFile([]byte("---\n# empty\n---\na: 1\nb: 1\n---\nc: 1\n"))
	for line, want := range map[int]int{0: 4, 2: 2, 4: 4, 6: 4, 7: 7, 99: 7} {
		if got := file.At(line).Line; got != want {
			t.Errorf("line %d is in the document at %d, want %d", line, got, want)
		}
	}
	if file.At(1) != nil || NewFile(nil).At(0) != nil {
		t.Error("found a document where there is none")
	}
}

func TestMergesOfMergesAreListedOnce(t *testing.T) {
	text := "k0: &k0 {x: 1}\n"
	for i := range 30 {
		text += fmt.Sprintf("k%d: &k%[1]d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*k%d, ", i), 30))
	}
	root := parseNodes([]byte(text + "loop: &loop {y: 1, <<: *loop}\n"))
	for _, key := range []string{"k30", "loop"} {
		if _, node, _ := new(Located).step(root, key); len(Entries(node)) != 1 {
			t.Errorf("%s has %d entries", key, len(Entries(node)))
		}
	}
}

func TestClampEndsWithTheEntry(t *testing.T) {
	for marked, want := range map[string]string{
		"  ‸a: false\t # why\r\n":       "a: false",
		"‸a: 'x # y'":                   "a: 'x # y'",
		"x: {é: 1, ‸a: [1, 2], b: 3}":   "a: [1, 2]",
		"x: {‸a: \"}\"}":                "a: \"}\"",
		"  ‸\"a\": false,":              "\"a\": false",
		"- ‸url: http://x/#top, really": "url: http://x/#top, really",
	} {
		text, at := caret(marked)
		file := NewFile([]byte(text))
		if at, end := file.Clamp(at); string([]rune(file.Lines[0])[at.Column-1:end-1]) != want {
			t.Errorf("%q: got columns %d to %d, want %q", marked, at.Column, end, want)
		}
	}
	if at, _ := NewFile([]byte("a:\n  b: 1\n")).Clamp(Position{9, 0}); at != (Position{2, 3}) {
		t.Errorf("past the end: %v", at)
	}
}

func TestOutlineFollowsATemplate(t *testing.T) {
	lines := Lines([]byte(`kind: Service
---
kind: Deployment
spec:
  {{- if .Values.x }}
  replicas: {{ .Values.n }}
  {{- end }}
  note: |
    paused: true
  containers:
  - name: {{ .Release.Name }}-a
    tty: false
  - name: b
    tty: false
`))
	rendered := Map{"kind": "Deployment", "spec": Map{"replicas": 2, "paused": true, "containers": []any{Map{"name": "b", "tty": false}}}}
	documents := Outline(lines)
	if len(documents) != 2 || documents[0].Resemblance(rendered, 2) >= documents[1].Resemblance(rendered, 2) {
		t.Fatalf("the Deployment is not told from the Service: %+v", documents)
	}
	for pointer, want := range map[string]Position{"/spec/replicas": {6, 3}, "/spec/paused": {4, 1}, "/spec/containers/0/tty": {14, 5}} {
		if found, _ := documents[1].Follow(rendered, Keys(pointer)); found.Position != want {
			t.Errorf("%s: got %v, want %v", pointer, found.Position, want)
		}
	}
}

func FuzzPositions(f *testing.F) {
	for _, c := range positions {
		text, _ := caret(c.text)
		f.Add([]byte(text), c.pointer)
	}
	f.Fuzz(func(t *testing.T, data []byte, pointer string) {
		text, _ := DecodeText(data)
		file := NewFile(text)
		check := func(found Position) {
			at, end := file.Clamp(found)
			if width := len([]rune(file.Lines[at.Line-1])); at.Column < 1 || end <= at.Column || end > max(width, 1)+1 {
				t.Fatalf("%v to %d is not on a line of %d characters", at, end, width)
			}
		}
		for _, document := range file.Documents {
			match := document.Find(pointer)
			if check(match.Position); match.Missing < 0 || match.Line < document.Line {
				t.Fatalf("%+v is not in the document at %d", match, document.Line)
			}
			for _, sketch := range Outline(file.Lines) {
				found, _ := sketch.Follow(document.Value(), Keys(pointer))
				check(found.Position)
			}
		}
	})
}
