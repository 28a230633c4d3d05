package locate

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// testRepository is a tree of files, in which each line that a test expects ends in a comment "# at NAME".
type testRepository struct {
	*testing.T
	*Locator
	texts map[string]string
}

func newTestRepository(t *testing.T, texts map[string]string) testRepository {
	files := map[string][]byte{}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	return testRepository{t, New(source.InMemory(files), &Files{}), texts}
}

// rendered returns an object as a render would give it.
func (r testRepository) rendered(text string, origin output.Origin, layers ...output.Layer) *fleet.Object {
	r.Helper()
	body, err := manifest.ParseMap([]byte(text))
	if err != nil {
		r.Fatal(err)
	}
	return &fleet.Object{
		Object: output.Object{Body: body, Origin: origin},
		Render: &fleet.Render{Result: &output.Result{Layers: layers}},
	}
}

// plain returns the only object of a file, as it is written.
func (r testRepository) plain(name string) *fleet.Object {
	r.Helper()
	object := r.rendered(r.texts[name], output.Origin{Path: name, Line: 1})
	object.Render = nil
	return object
}

// expect checks that a field is found on the line with a mark, and returns its spot.
func (r testRepository) expect(object *fleet.Object, pointer, mark string) Spot {
	r.Helper()
	spot := r.Field(object, pointer)
	at := spot.Beginning()
	lines := strings.Split(r.texts[at.Path], "\n")
	if line := lines[at.Line-1]; !strings.HasSuffix(line, "# at "+mark) {
		r.Errorf("%s is at %s:%d, %q; want the mark %s", pointer, at.Path, at.Line, line, mark)
	}
	return spot
}

func layerOf(kind output.LayerKind, name string, files ...string) output.Layer {
	return output.Layer{Kind: kind, Place: output.Place{Path: name}, Files: files}
}
