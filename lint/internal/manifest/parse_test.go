package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// readStream returns the documents of a stream that are not empty, up to the first error.
func readStream(text string) ([]any, *SyntaxError) {
	values := []any{}
	for _, document := range Split([]byte(text)) {
		value, err := document.Parse()
		if err != nil {
			return values, err
		}
		if value != nil {
			values = append(values, value)
		}
	}
	return values, nil
}

// readAsKubernetes is readStream with the decoder that Argo CD uses.
func readAsKubernetes(text string) ([]any, error) {
	values := []any{}
	for decoder := kubeyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		if value, _ := FromJSON(raw); value != nil {
			values = append(values, value)
		}
	}
}

var streams = []struct{ name, text, want string }{
	{"booleans", "a: yes\nb: Off\nc: 'no'\non: n\n", `[{"a":true,"b":false,"c":"no","true":false}]`},
	{"numbers", "a: 0644\nb: 1e3\nc: 1.10\nd: 0x1F\ne: 1_000\nf: 1:30\n", `[{"a":420,"b":1000,"c":1.1,"d":31,"e":1000,"f":"1:30"}]`},
	{"number keys", "8080: a\n1.50: b\n3.14159265358979: c\n", `[{"1.5":"b","3.1415927":"c","8080":"a"}]`},
	{"dates", "a: 2026-01-02\nb: !!timestamp 2026-01-02\n", `[{"a":"2026-01-02","b":"2026-01-02"}]`},
	{"repeated key", "a: {b: 1}\na: {c: 2}\n", `[{"a":{"c":2}}]`},
	{"merge key first", "a: &a {x: 1, z: 1}\nb: {<<: *a, x: 2}\n", `[{"a":{"x":1,"z":1},"b":{"x":2,"z":1}}]`},
	{"merge key last", "a: &a {x: 1}\nb: {x: 2, <<: *a}\n", `[{"a":{"x":1},"b":{"x":1}}]`},
	{"empty documents", "---\n# nothing\n--- # next\na: 1\n---\n---\nnull\n---", `[{"a":1}]`},
	{"CRLF", "a: |\r\n  one\r\n---\r\nb: 2\r\n", `[{"a":"one\n"},{"b":2}]`},
	{"tabs after values", "a: false\t\nb:\tc\t# d\n---\t\ne: 1\n", `[{"a":false,"b":"c"},{"e":1}]`},
	{"text without a last line end", "a: |\n  one", `[{"a":"one\n"}]`},
	{"separator in a block of text", "a: |\n  ---\n  b\n", `[{"a":"---\nb\n"}]`},
	{"end marker", "a: 1\n...\n---\nb: 2\n", `[{"a":1},{"b":2}]`},
	{"JSON", "\t{\n\t\"a\": \"\\/\\ud83d\\ude00\",\n\t\"b\": 1.0\n}", `[{"a":"/😀","b":1}]`},
	{"JSON stream", "{\"a\": 1}\n{\n\"b\": 2\n}\n\n{\"c\": 3}", `[{"a":1},{"b":2},{"c":3}]`},
	{"JSON among YAML", "{\"a\": 1}\n---\n{b: 2}\n", `[{"a":1},{"b":2}]`},
}

func TestStreamsReadAsInKubernetes(t *testing.T) {
	for _, c := range streams {
		got, err := readStream(c.text)
		if err != nil || string(JSON(got)) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, JSON(got), err, c.want)
		}
		if theirs, err := readAsKubernetes(c.text); err != nil || !Equal(got, theirs) {
			t.Errorf("%s: Kubernetes reads %s, %v", c.name, JSON(theirs), err)
		}
	}
}

func TestSyntaxErrorsNameTheLineAndQuoteNothing(t *testing.T) {
	for _, c := range []struct {
		text    string
		line    int
		message string
	}{
		{"a: 1\n---\nb: 1\n\tc: hunter2\n", 4, "tab character"},
		{"a: 1\nb: hunter2: c\n", 2, "mapping values are not allowed"},
		{"a:\n  b: 1\n c: hunter2\n", 3, "did not find expected key"},
		{"a: 1\nb: {{ hunter2 }}\n", 2, "quote a value that starts with {{"},
		{"a: 1\nb: *hunter2\n", 2, "quote a value that starts with *"},
		{"a: 1\nb: \"hunter2\n", 2, "end of stream"},
		{"a: !!int x`hunter2\n", 1, "does not fit"},
		{"a: 1\nb: \x1b[0mhunter2\nc: 1\n", 2, "control characters"},
		{"a:\u00a0hunter2\nb: 1\n", 2, "no-break space"},
		{"a: .inf\n", 1, "no .nan or .inf"},
		{"a: 1\n---\nb: 1\n--- hunter2\nc: 1\n", 4, "only a comment may follow"},
		{"a: 1\n----\nb: 1\n", 2, "only a comment may follow"},
	} {
		_, err := readStream(c.text)
		if err == nil || err.Line != c.line || err.Limit || !strings.Contains(err.Message, c.message) || strings.Contains(err.Message, "hunter2") {
			t.Errorf("%q: got %#v, want %q on line %d", c.text, err, c.message, c.line)
		}
		if _, err := readAsKubernetes(c.text); err == nil {
			t.Errorf("%q: Kubernetes reads it", c.text)
		}
	}
}

func TestLatin1IsReadInAManifestButNotInValues(t *testing.T) {
	const text = "a: 1\nb: caf\xe9\xe9 # \xfc\n"
	if got, err := readStream(text); err != nil || !Equal(got[0], Map{"a": 1, "b": "caf\uFFFD\uFFFD"}) {
		t.Errorf("as a stream: %v, %v", got, err)
	}
	if _, err := Parse([]byte(text)); err == nil || LineOfError(err) != 2 || !strings.Contains(err.Error(), "not UTF-8") {
		t.Errorf("as one document: %#v", err)
	}
}

func TestKeysThatMeetGiveOneResult(t *testing.T) {
	for range 50 {
		if got, _ := Parse([]byte(`{on: a, "true": b}`)); !Equal(got, Map{"true": "b"}) {
			t.Fatal(got)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	if _, err := Parse([]byte(nested(MaxDepth))); err != nil {
		t.Errorf("at the nesting limit: %v", err)
	}
	doubling := "k0: &k0 [x, x]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
	}
	for name, c := range map[string]struct{ text, limit string }{
		"YAML":                {nested(MaxDepth + 1), "nesting limit of 500"},
		"JSON":                {`{"a":` + nested(MaxDepth) + "}", "nesting limit of 500"},
		"beyond the library":  {nested(20_000), "nesting limit of 500"},
		"values":              {"[" + strings.Repeat("a,", maxValues) + "]", "limit of 2 million values"},
		"documents":           {strings.Repeat("{}\n---\n", maxDocuments) + "{}", "limit of 100000 documents"},
		"JSON documents":      {strings.Repeat("{}\n", maxDocuments+1), "limit of 100000 documents"},
		"aliases of aliases":  {doubling, "alias expansion limit"},
		"aliases of a string": {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 50) + "]", "alias expansion limit of 32 MiB"},
	} {
		if _, err := readStream(c.text); err == nil || !err.Limit || !strings.Contains(err.Message, c.limit) {
			t.Errorf("%s: got %#v", name, err)
		}
	}
}

func TestParseMap(t *testing.T) {
	if m, err := ParseMap([]byte("# nothing\n")); m != nil || err != nil {
		t.Errorf("an empty document: %v, %v", m, err)
	}
	if _, err := ParseMap([]byte("- a\n")); err == nil {
		t.Error("a list passes for a map")
	}
}

func TestEncodingsRoundTrip(t *testing.T) {
	const text = "é: 😀\r\n"
	for encoding, data := range map[Encoding]string{
		UTF8: text, UTF8WithBOM: "\xEF\xBB\xBF" + text,
		UTF16LE: "\xFF\xFE\xE9\x00:\x00 \x00\x3D\xD8\x00\xDE\r\x00\n\x00", UTF16BE: "\xFE\xFF\x00\xE9\x00:\x00 \xD8\x3D\xDE\x00\x00\r\x00\n",
	} {
		if got, found := DecodeText([]byte(data)); string(got) != text || found != encoding || string(found.Encode(got)) != data {
			t.Errorf("encoding %d: got %q as %d", encoding, got, found)
		}
	}
}

// exotic matches what the two readers may see differently: tags, odd line breaks, and numbers that JSON rounds.
var exotic = regexp.MustCompile(`[!\r\x{85}\x{2028}\x{2029}\x{FEFF}]|\d{16}|(?i)\.(inf|nan)|\d[eE]\+?\d\d`)

func FuzzStream(f *testing.F) {
	for _, c := range streams {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, document := range Split([]byte(text)) {
			lines := bytes.SplitAfterN([]byte(text), []byte("\n"), document.Line)
			if !bytes.HasPrefix(lines[len(lines)-1], document.Text) {
				t.Fatalf("line %d does not start %q", document.Line, document.Text)
			}
		}
		ours, err := readStream(text)
		if err != nil && (err.Line < 1 || err.Line > strings.Count(text, "\n")+1) {
			t.Fatalf("line %d is not in the text", err.Line)
		}
		if _, failure := (Object{"all": ours}).MarshalBinary(); failure != nil {
			t.Fatal(failure)
		}
		if !utf8.ValidString(text) || exotic.MatchString(text) || !strings.HasPrefix(text, "a:") {
			return
		}
		theirs, failure := readAsKubernetes(text)
		if failure == nil && err != nil && !err.Limit || failure == nil && err == nil && len(ours) != len(theirs) {
			t.Fatalf("got %s, %v; Kubernetes reads %s", JSON(ours), err, JSON(theirs))
		}
	})
}
