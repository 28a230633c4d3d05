package manifest

import (
	"slices"
	"testing"
	"unicode/utf8"
)

var values = []string{
	sampleJSON, `{}`, `{"":[],"m":{},"n":[[],{}]}`, `{"i":-9223372036854775808,"f":1.5e-9,"big":1e30,"t":true}`,
	`{"<é>":"a\"\\\n\u2028&\u007f😀"}`, `{"a":"yes","b":"0644","c":"- x","d":"~","e":"-","f":"a\u0085b"}`,
}

func TestMergeAndMergePatch(t *testing.T) {
	base, patch := Map{"a": Map{"x": 1, "y": 2}, "l": []any{1}}, Map{"a": Map{"x": nil}, "l": []any{2}}
	if got := string(JSON(Merge(base, patch))); got != `{"a":{"x":null,"y":2},"l":[2]}` {
		t.Errorf("Merge: %s", got)
	}
	if got := string(JSON(MergePatch(base, patch))); got != `{"a":{"y":2},"l":[2]}` || Get(base, "a", "x") != 1 {
		t.Errorf("MergePatch: %s, from %v", got, base)
	}
}

func TestDifferences(t *testing.T) {
	other := Map{"a": Map{"b/c": 2}, "list": []any{Map{"x": 1}}, "new": Map{"x": 1}}
	if got, want := Differences(sample(), other), []string{"/a/b~1c", "/a/null", "/list/1", "/new"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCodecRefusesWhatIsNotWhole(t *testing.T) {
	data, _ := Object(sample()).MarshalBinary()
	for length := range data {
		if new(Object).UnmarshalBinary(data[:length]) == nil {
			t.Errorf("%d of %d bytes decode", length, len(data))
		}
	}
	if new(Object).UnmarshalBinary(append(data, 0)) == nil {
		t.Error("a byte too many goes unnoticed")
	}
	if _, err := (Object{"a": int64(1)}).MarshalBinary(); err == nil {
		t.Error("an int64 is written")
	}
}

// FuzzValue checks JSONSize, the codec and Inline against the value that they stand for.
func FuzzValue(f *testing.F) {
	for _, text := range values {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := ParseMap([]byte(text))
		if err != nil || value == nil {
			return
		}
		if size := JSONSize(value); size != len(JSON(value)) {
			t.Errorf("JSONSize is %d for %s", size, JSON(value))
		}
		var decoded Object
		if data, err := Object(value).MarshalBinary(); err != nil || decoded.UnmarshalBinary(data) != nil || !Equal(Map(decoded), value) {
			t.Errorf("the codec turns %#v into %#v, %v", value, decoded, err)
		}
		for _, item := range value {
			if text, isText := item.(string); isText && utf8.ValidString(text) {
				if read, err := Parse([]byte("- " + Inline(text))); err != nil || !Equal(read, []any{text}) {
					t.Errorf("%q is written as %s, which reads as %#v, %v", text, Inline(text), read, err)
				}
			}
		}
	})
}

func FuzzCodec(f *testing.F) {
	for _, text := range values {
		value, _ := ParseMap([]byte(text))
		data, _ := Object(value).MarshalBinary()
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var object, again Object
		if object.UnmarshalBinary(data) != nil {
			return
		}
		first, _ := object.MarshalBinary()
		err := again.UnmarshalBinary(first)
		if second, _ := again.MarshalBinary(); err != nil || !slices.Equal(first, second) {
			t.Fatalf("%v does not survive a second trip: %v", object, err)
		}
	})
}
