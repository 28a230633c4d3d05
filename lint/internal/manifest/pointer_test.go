package manifest

import (
	"slices"
	"testing"
)

const sampleJSON = `{"a":{"b/c":1,"null":null},"list":[{"x":1},2]}`

func sample() Map {
	value, _ := ParseMap([]byte(sampleJSON))
	return value
}

func TestLookup(t *testing.T) {
	for pointer, want := range map[string]string{"": sampleJSON, "/a/b~1c": "1", "/a/null": "null", "/list/0/x": "1", "ignored/list/1": "2"} {
		if value, ok := Lookup(sample(), pointer); !ok || string(JSON(value)) != want {
			t.Errorf("%q: got %v, %t", pointer, value, ok)
		}
	}
	for _, pointer := range []string{"/", "/a/b/c", "/list/2", "/list/-1", "/list/x", "/list/1/x", "/a/null/x"} {
		if Has(sample(), pointer) {
			t.Errorf("%q is found", pointer)
		}
	}
}

func TestSetAndRemoveCopy(t *testing.T) {
	root := sample()
	for want, got := range map[string]Map{
		`{"a":{"b/c":1,"null":{"n":5}},"list":[{"x":1},2]}`: Set(root, "/a/null/n", 5),
		`{"a":{"b/c":1,"null":null},"list":[{"x":5},2]}`:    Set(root, "/list/0/x", 5),
		`{"a":{"b/c":1,"null":null},"list":[{"x":1},2,5]}`:  Set(root, "/list/-", 5),
		`{"a":{"b/c":1,"null":null},"list":[2]}`:            Remove(root, "/list/0"),
		`{"a":{"null":null},"list":[{"x":1},2]}`:            Remove(root, "/a/b~1c"),
		sampleJSON:                                          Remove(root, "/a/gone"),
	} {
		if string(JSON(got)) != want {
			t.Errorf("got %s, want %s", JSON(got), want)
		}
	}
	if string(JSON(root)) != sampleJSON {
		t.Errorf("the input became %s", JSON(root))
	}
}

func TestWithinGoesByWholeKeys(t *testing.T) {
	if !Within("/a/b", "/a") || !Within("/a", "/a") || !Within("/a", "") || Within("/ab", "/a") || Within("/a", "/a/b") || !Overlap("/a", "/a/b") {
		t.Error("wrong")
	}
}

func FuzzPointer(f *testing.F) {
	f.Add("a", "b/c")
	f.Add("~01", "")
	f.Add("list", "0")
	f.Fuzz(func(t *testing.T, first, second string) {
		pointer, root := Pointer(first, second), sample()
		if !slices.Equal(Keys(pointer), []string{first, second}) || Parent(pointer) != Pointer(first) {
			t.Fatalf("%q splits into %q", pointer, Keys(pointer))
		}
		changed := Set(root, pointer, "new")
		if value, _ := Lookup(changed, pointer); value != "new" && first != "list" {
			t.Fatalf("%q is not set in %s", pointer, JSON(changed))
		}
		if value, _ := Lookup(Remove(changed, pointer), pointer); value == "new" || !Equal(root, sample()) {
			t.Fatalf("%q is not removed, or the input changed", pointer)
		}
	})
}
