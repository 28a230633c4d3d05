package export_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/export"
	"github.com/synclint/synclint/lint/internal/manifest"
)

const (
	yamlA    = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    apiVersion: v1\n    é\n"
	yamlB    = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n"
	jsonA    = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"text": "apiVersion: v1\né\n"}}`
	jsonB    = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}`
	jsonList = `{"apiVersion": "v1", "kind": "List", "items": [` + "\n" + jsonA + ",\n" + jsonB + "]}\n"
)

func yamlList(items ...string) string {
	return "apiVersion: v1\nitems:\n- " + strings.Join(items, "\n- ") + "\nkind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

// forms holds the same two objects in each way that people save them.
var forms = map[string]string{
	"documents":        "---\n" + yamlA + "---\n# nothing\n---\n" + yamlB,
	"a list":           yamlList(jsonA, jsonB),
	"appended objects": yamlA + yamlB,
	"appended lists":   yamlList(jsonA) + "apiVersion: v1\nitems: []\nkind: List\n" + yamlList(jsonB),
	"joined with cat":  yamlA + "\ufeff" + yamlB,
	"a JSON list":      jsonList,
	"a JSON stream":    jsonA + "\n" + jsonB + "\n",
	"a bare JSON list": "[" + jsonA + "," + jsonB + "]",
	"the API's list":   strings.ReplaceAll(strings.Replace(jsonList, `"List"`, `"ConfigMapList"`, 1), `"kind": "ConfigMap", `, ""),
}

func TestEveryFormInEveryEncodingGivesTheSameObjects(t *testing.T) {
	want, _ := manifest.Parse([]byte("[" + jsonA + "," + jsonB + "]"))
	for name, text := range forms {
		for _, encoding := range []manifest.Encoding{manifest.UTF8, manifest.UTF8WithBOM, manifest.UTF16LE, manifest.UTF16BE} {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				got, err := export.Parse(encoding.Encode([]byte(strings.ReplaceAll(text, "\n", lineEnd))))
				if err != nil || string(manifest.JSON(got)) != string(manifest.JSON(want)) {
					t.Errorf("%s in encoding %d with %q gives %v, %v", name, encoding, lineEnd, got, err)
				}
			}
		}
	}
}

func TestBadInputIsNamedByFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"NAME   READY\nweb    1/1\n":                                "standard input:1: this is not what kubectl get -o yaml",
		yamlB + "---\nkind: ConfigMap\nmetadata: {name: c}\n":       "standard input:6: an object needs apiVersion",
		yamlB + "apiVersion: v1\nkind: Secret\ndata: hunter2: x\n":  "standard input:7: mapping values are not allowed",
		`{"apiVersion": "v1", "kind": "List", "items": [{"kind": "`: "standard input:1: ",
		strings.Repeat("[", 600) + strings.Repeat("]", 600):         "nesting limit",
	} {
		_, err := export.Read(strings.NewReader(text), []string{export.Stdin})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAFolderGivesItsYAMLAndJSONFiles(t *testing.T) {
	folder := t.TempDir()
	if _, err := export.Read(nil, []string{folder}); err == nil || !strings.Contains(err.Error(), "has no .yaml") {
		t.Errorf("an empty folder gives %v", err)
	}
	for name, text := range map[string]string{"a.YAML": yamlA, "below/b.json": jsonB, "logs.txt": ": :", ".git/c.yaml": ": :"} {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := export.Read(nil, []string{folder})
	var got []string
	for _, file := range files {
		got = append(got, filepath.Base(file.Name)+" "+file.Objects[0].Name())
	}
	if err != nil || !slices.Equal(got, []string{"a.YAML a", "b.json b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

// endless never ends, and counts what it has given.
type endless struct{ given int }

func (e *endless) Read(buffer []byte) (int, error) {
	e.given += len(buffer)
	return len(buffer), nil
}

func TestTooLargeAnExportIsRefusedBeforeAnythingIsParsed(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "broken.yaml")
	if err := os.WriteFile(broken, []byte("a: b: c"), 0o600); err != nil {
		t.Fatal(err)
	}
	stdin := &endless{}
	_, err := export.Read(stdin, []string{broken, export.Stdin})
	if err == nil || !strings.Contains(err.Error(), "over the limit of 64 MiB") || stdin.given > export.MaxSize {
		t.Errorf("after %d bytes: %v", stdin.given, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range forms {
		f.Add([]byte(text))
		f.Add(manifest.UTF16LE.Encode([]byte(text)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		objects, err := export.Parse(data)
		if err != nil {
			if err.Line < 1 || err.Message == "" || objects != nil {
				t.Fatalf("the error is %+v, beside %v", err, objects)
			}
			return
		}
		for _, object := range objects {
			if object.APIVersion() == "" || object.Kind() == "" || object.Name() == "" {
				t.Fatalf("%v has no identity", object)
			}
		}
		again, err := export.Parse(manifest.JSON(objects))
		if err != nil || len(again) != len(objects) {
			t.Fatalf("%d objects come back from JSON as %d, %v", len(objects), len(again), err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		text := yamlList(slices.Repeat([]string{jsonA}, count)...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := export.Read(strings.NewReader(text), []string{export.Stdin}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
