package edit

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

var scalars = []any{nil, true, 0, 12, 1.5, "", "word", "two words", "naïve ☃", "a: b", "# no comment", "it's", `"quoted"`, "on", "1", "[x]", "- x", "a\nb\n"}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(4); {
	case depth > 0 && kind < 2:
		return randomMap(random, depth)
	case depth > 0 && kind == 2:
		items := []any{}
		for range random.IntN(4) {
			items = append(items, randomValue(random, depth-1))
		}
		return items
	}
	return scalars[random.IntN(len(scalars))]
}

func randomMap(random *rand.Rand, depth int) manifest.Map {
	entries := manifest.Map{}
	for range 1 + random.IntN(3) {
		entries[[]string{"a", "b", "c/d", "é"}[random.IntN(4)]] = randomValue(random, depth-1)
	}
	return entries
}

// randomText writes a value with the YAML library, in a mix of styles and with a comment above some keys.
func randomText(t *testing.T, random *rand.Rand, value any) string {
	if random.IntN(5) == 0 {
		return toJSON(value, []string{"", "  ", "\t"}[random.IntN(3)]) + "\n"
	}
	var root yaml.Node
	if err := root.Encode(value); err != nil {
		t.Fatal(err)
	}
	var vary func(*yaml.Node)
	vary = func(node *yaml.Node) {
		if len(node.Content) > 0 && random.IntN(5) == 0 {
			node.Style = yaml.FlowStyle
			return
		}
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 0 && random.IntN(4) == 0 {
				child.HeadComment = fmt.Sprintf("# note %d.", random.Int())
			}
			vary(child)
		}
	}
	vary(&root)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2 + random.IntN(3))
	if random.IntN(2) == 0 {
		encoder.CompactSeqIndent()
	}
	if err := encoder.Encode(&root); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// randomKeys returns the way to some value within root.
func randomKeys(random *rand.Rand, root any) (keys []string) {
	for size(root) > 0 && (len(keys) == 0 || random.IntN(3) > 0) {
		key := fmt.Sprint(random.IntN(size(root)))
		if entries, isMap := root.(manifest.Map); isMap {
			key = manifest.SortedKeys(entries)[random.IntN(len(entries))]
		}
		keys = append(keys, key)
		root, _ = manifest.Child(root, key)
	}
	return keys
}

// randomChange returns a change that makes sense, and the value after it.
func randomChange(random *rand.Rand, root any) (Change, any) {
	keys, value := randomKeys(random, root), randomValue(random, 2)
	old, _ := lookup(root, keys)
	items, isList := old.([]any)
	if _, isMap := old.(manifest.Map); isMap && random.IntN(2) == 0 {
		keys = append(keys, "new", "er")
	} else if isList && random.IntN(2) == 0 {
		value = manifest.Map{"new": value}
		return add(manifest.Pointer(keys...), value), with(root, keys, append(items[:len(items):len(items)], value))
	} else if random.IntN(2) == 0 {
		return del(manifest.Pointer(keys...)), without(root, (&document{value: root}).outermostEmptied(keys))
	}
	return set(manifest.Pointer(keys...), value), with(root, keys, value)
}

func TestRandomEditsGiveTheValueAndKeepCommentsAndLineEnds(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		value := randomMap(random, 4)
		before, newline := randomText(t, random, value), []string{"\n", "\r\n"}[random.IntN(2)]
		before = strings.ReplaceAll(before, "\n", newline)
		change, want := randomChange(random, value)
		after, err := Apply(before, []Change{change})
		got, _ := manifest.Parse([]byte(after))
		fail := func(problem string) {
			t.Fatalf("seed %d: %s\n%v\nbefore:\n%s\nafter:\n%s", seed, problem, change, before, after)
		}
		if err != nil || !manifest.Equal(got, want) {
			fail("refused, or the wrong value")
		}
		if strings.Count(after, newline) != strings.Count(after, "\n") {
			fail("the line ends are mixed")
		}
		for line := range strings.Lines(before) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "# note") && !strings.Contains(after, line) {
				fail("a comment is lost")
			}
		}
		if again, _ := Apply(after, []Change{change}); change.Action != Delete && again != after {
			fail("making the change again changes more")
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add("a:\n  b: [1, {c: 'd'}] # e\n  f: |\n    g: 1\n", "/a/f/g", "{h: [i]}", uint8(0))
	f.Add("- &a !!map {b: , c}\n- *a\n- ? d\n  : e\n", "/0/b", "x", uint8(2))
	f.Add("{\"a\": [1,\r\n2]}", "/a", "3", uint8(1))
	f.Add("a: {{ .b }}\n{{- if .c }}\nd:\n  e: f\n{{- end }}\n", "/d/e", "g", uint8(7))
	f.Fuzz(func(t *testing.T, text, pointer, valueText string, mode uint8) {
		value, _ := manifest.Parse([]byte(valueText))
		change := Change{[]Action{Set, Append, Delete, Rename}[mode%4], pointer, value}
		if mode&4 != 0 {
			PointerInTemplate(text, int(mode>>3), valueText)
			after, err := ApplyToTemplate(text, []Change{change})
			if actions := func(text string) string { return strings.Join(anyAction.FindAllString(text, -1), "") }; err == nil && actions(after) != actions(text) {
				t.Fatalf("the actions changed: %q", after)
			}
			return
		}
		if after, err := Apply(text, []Change{change}); err == nil {
			if _, err := manifest.Parse([]byte(after)); err != nil {
				t.Fatalf("%q does not parse: %v", after, err)
			}
		}
	})
}
