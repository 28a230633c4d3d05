package manifest

import (
	"bytes"
	"testing"
)

var repeatable = map[string]string{
	"YAML": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n",
	"JSON": `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}` + "\n",
}

func TestTooManyDocumentsAreRefusedBeforeAnyIsParsed(t *testing.T) {
	for name, document := range repeatable {
		if got := Split(bytes.Repeat([]byte(document), maxDocuments)); len(got) != maxDocuments {
			t.Errorf("%s at the limit: %d documents", name, len(got))
		}
		got := Split(bytes.Repeat([]byte(document), maxDocuments+1))
		if _, err := got[0].Parse(); len(got) != 1 || err == nil || !err.Limit {
			t.Errorf("%s over the limit: %d documents, and the first gives %v", name, len(got), err)
		}
	}
}

func BenchmarkRefuseTooManyDocuments(b *testing.B) {
	for name, document := range repeatable {
		text := bytes.Repeat([]byte(document), maxDocuments+1)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, part := range Split(text) {
					_, _ = part.Parse()
				}
			}
		})
	}
}
